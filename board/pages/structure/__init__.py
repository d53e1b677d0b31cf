"""The tools of the Structure page."""
