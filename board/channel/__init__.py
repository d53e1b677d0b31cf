"""Messages from a browser tab, and the payloads that answer them."""
