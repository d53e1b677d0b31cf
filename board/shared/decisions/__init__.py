"""How decisions and utilities show on every page."""
