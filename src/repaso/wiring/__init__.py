"""Connects each agent to the memory, keeps that current, and takes it back."""
