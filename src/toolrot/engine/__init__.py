"""Runs the checks: gathers their inputs and turns their findings into a report."""
