"""What an agent reads as it starts, and what is worked out ahead for that."""
