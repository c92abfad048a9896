"""The scheduler. It only decides when: all work is done by `repaso run` in a child process, so that it stays small."""

from repaso.daemon.process import serve

__all__ = ["serve"]
