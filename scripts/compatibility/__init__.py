"""Checks this tree against the last release."""
