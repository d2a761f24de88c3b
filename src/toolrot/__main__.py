"""`python -m toolrot`."""

from toolrot.cli.main import run

run()
