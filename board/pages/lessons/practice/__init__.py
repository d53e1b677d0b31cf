"""Practice: questions that mark themselves, and worksheets of them."""
