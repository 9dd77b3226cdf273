"""Looks for the leaks that are already in a file, which no way of splitting it can undo."""
