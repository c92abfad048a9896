"""repaso keeps AI agents' Markdown memory true and small. Its public interface is the command line."""
