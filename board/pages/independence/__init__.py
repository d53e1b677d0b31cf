"""The tools of the Independence page."""
