"""Gives the memory back: what an agent reads as it starts, and context for a question."""
