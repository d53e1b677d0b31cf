"""What several pages need: operations, drawings and sentences."""

from . import edits, findings, operations
