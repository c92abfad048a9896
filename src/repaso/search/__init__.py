"""Finding the notes and the typed words that bear on a text."""
