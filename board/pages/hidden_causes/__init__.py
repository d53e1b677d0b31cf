"""The Hidden causes page, and the Do tool of the Evidence page."""
