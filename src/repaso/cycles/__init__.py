"""Reflect, daily, weekly and monthly. Each reads, asks the model, and returns a proposal; none writes a file."""
