"""`backup` and `restore`: one tar archive, compressed with gzip and encrypted with age."""
