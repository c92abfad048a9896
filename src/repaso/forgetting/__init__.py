"""Removing text for good: on request, and when it has grown old."""
