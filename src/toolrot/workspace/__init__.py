"""The only code that reads the disk, the home directory and git."""
