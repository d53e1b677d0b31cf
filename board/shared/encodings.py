"""The picker for a file in a legacy code page, which a few names are too little to tell."""

import codecs

from board.view import Op, inputs

_CODE_PAGES = {
    "Windows-1252": "Western European",
    "Windows-1250": "Central European",
    "Windows-1251": "Cyrillic",
    "Windows-1253": "Greek",
    "Windows-1254": "Turkish",
    "Windows-1255": "Hebrew",
    "Windows-1256": "Arabic",
    "Windows-1257": "Baltic",
    "Windows-1258": "Vietnamese",
    "GB18030": "Simplified Chinese, GBK",
    "Big5": "Traditional Chinese",
    "CP932": "Japanese, Shift JIS",
    "CP949": "Korean",
    "CP874": "Thai",
    "ISO-8859-2": "Central European",
    "KOI8-R": "Cyrillic",
    "MacRoman": "Western European, old Mac",
    "CP850": "Western European, DOS",
    "UTF-8": "Unicode",
}


def picker(key: str, label: str, current: str, op: Op) -> str:
    """It adds `encoding` to the operation."""
    same = (name for name in _CODE_PAGES if codecs.lookup(name) is codecs.lookup(current))
    current = next(same, current)
    options = {name: f"{name} ({script})" for name, script in _CODE_PAGES.items()}
    options.setdefault(current, current)
    return inputs.picker(key, label, options, current, op | {"encoding": inputs.typed(key)})
