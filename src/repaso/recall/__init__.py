"""Context for a question, within a budget."""
