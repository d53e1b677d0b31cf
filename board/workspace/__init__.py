"""One visitor's work: history, operations, autosave and links."""
