"""Answers to the person's questions, as plain data. Nothing here changes memory."""
