"""Practice: questions on the canvas, and the same questions on paper."""
