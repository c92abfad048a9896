"""Finding the messages, notes and project files that bear on a text. `finder.py` is the place to start reading."""
