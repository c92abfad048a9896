"""The one road into memory: an item is verified, then applied or queued, and can be undone."""
