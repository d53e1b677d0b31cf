"""Reading and writing files, one module a format. docs/formats.md is the manual."""

from .catalogue import FORMATS, Format
from .common.parent_order import ParentOrder
from .common.text import code_page
from .common.writing import UnwritableFile
from .files import load, read, read_bytes, reading, reading_work, save, write_text

__all__ = [
    "FORMATS",
    "Format",
    "ParentOrder",
    "UnwritableFile",
    "code_page",
    "load",
    "read",
    "read_bytes",
    "reading",
    "reading_work",
    "save",
    "write_text",
]
