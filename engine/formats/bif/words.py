"""Lists of names in BIF, where quotes, commas and the bar are all optional."""

from ..common.scanner import C_SYNTAX, STRING, bounded, pattern, unquoted

_WORD = pattern(rf'{STRING}|[^\s,|"]++')
# A comma inside brackets parts nothing, as in the interval (0.0, 40.0].
_PHRASE = pattern(rf"(?:^|[,|])((?:{STRING}|[(\[][^()\[\]]*+[)\]]|[^,|])*+)")
_BRACKETED_WORD = pattern(rf'{STRING}|(?:[(\[][^()\[\]]*+[)\]]|[^\s,|"])++')


def single(text: str) -> str:
    """One name, which may hold blanks even when it is not quoted."""
    text = text.strip()
    return unquoted(text) if text.endswith('"') else text


def words(text: str) -> list[str]:
    text = C_SYNTAX.without_comments(bounded(text))
    if '"' not in text:
        return text.replace(",", " ").replace("|", " ").split()
    return [unquoted(word) for word in _WORD.findall(text)]


def phrases(text: str) -> list[str]:
    """The names in a list that only commas and bars part, so that a name may hold blanks."""
    return [single(part) for part in _PHRASE.findall(C_SYNTAX.without_comments(text))]


def names(text: str, count: int) -> list[str]:
    """The names in a list that should have `count`."""
    found = words(text)
    if len(found) <= count:
        return found
    if len(spaced := phrases(text)) == count and all(spaced):
        return spaced
    return [unquoted(word) for word in _BRACKETED_WORD.findall(C_SYNTAX.without_comments(text))]
