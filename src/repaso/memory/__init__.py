"""The Markdown files: what each path is for, exact edits, links, and the Git repository around them."""
