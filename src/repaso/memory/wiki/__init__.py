"""A project's own files for agents: its instruction file and its decision records."""
