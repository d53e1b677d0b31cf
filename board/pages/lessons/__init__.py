"""Lessons: sequences of Scenes that play on the live pages."""
