"""Each host carries messages between a board and a browser, and little else."""
