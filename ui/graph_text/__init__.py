"""The graph as text that the user edits."""
