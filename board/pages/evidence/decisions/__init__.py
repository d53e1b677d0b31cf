"""Decisions on every page, and the Evidence page's tools for deciding, asking and varying."""
