"""The tools of the Sampling page."""
