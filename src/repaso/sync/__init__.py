"""Keeps the memory home the same on several machines, through a Git remote. `runner/syncing.py` leads through it."""
