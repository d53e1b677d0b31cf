"""The tools for deciding, asking and varying."""

from . import operations as operations
