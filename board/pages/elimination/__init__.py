"""The Elimination page."""
