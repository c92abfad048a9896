"""The scheduler. It only decides when: all work is done by `repaso run` in a child process, so that it stays small."""
