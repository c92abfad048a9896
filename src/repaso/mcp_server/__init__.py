"""The MCP server: a thin caller of search, recall and the one road. Nothing here approves."""
