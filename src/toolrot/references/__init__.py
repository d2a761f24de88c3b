"""Retirements, and the mentions that they make stale."""
