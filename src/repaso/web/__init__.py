"""`repaso web`: review, log, memory and health in a browser. It shows what `reports` finds, and acts by `runner`."""
