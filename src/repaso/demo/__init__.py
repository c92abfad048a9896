"""Three made-up months, lived through the real readers and cycles in a scratch home."""
