"""What the agents saved: one reader per agent, and the archive that outlives their files."""
