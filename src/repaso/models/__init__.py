"""Asking a model: one backend per file, the daily budget, and the replies already paid for."""
