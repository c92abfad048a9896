"""Getting repaso onto a machine and off it again: the guided set-up, the service, and the doctor."""
