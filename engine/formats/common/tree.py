"""A tree of elements that know their lines, read from XML or from nested `{ field = value; }`."""

import re
from collections.abc import Collection, Iterator, Mapping
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ErrorString

import msgspec
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from ...limits import check_variable_count
from ...work import Effort
from .scanner import PART_COST, Scanner, Syntax, bounded, check_parts, fault, pattern

MAX_DEPTH = 100
_AT_ONCE = 2**15

# Old JavaBayes wrote <?XML VERSION="1.0"?>, which is not well-formed.
_DECLARATION = re.compile(r"\s*+<\?xml\s[^>]*+>", re.IGNORECASE)
_HEAD = pattern(r"(\w*+)\s*+(=\s*+)?")


class Element(msgspec.Struct):
    tag: str
    """In lower case, without any namespace."""
    line: int
    text: str = ""
    attributes: Mapping[str, str] = msgspec.field(default_factory=dict)
    children: list["Element"] = msgspec.field(default_factory=list)

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]

    def first(self, tag: str) -> "Element | None":
        for child in self.children:
            if child.tag == tag:
                return child
        return None

    def need(self, tag: str) -> "Element":
        if child := self.first(tag):
            return child
        raise fault(self.line, f"this {self.tag} has no {tag}")

    def text_of(self, tag: str) -> str:
        child = self.first(tag)
        return bounded(child.text).strip() if child else ""

    def descendants(self) -> Iterator["Element"]:
        for child in self.children:
            yield child
            if child.children:
                yield from child.descendants()


class _Builder:
    """Checks the limits as the tree grows, so that a file past them is not read to its end."""

    def __init__(self, variable_tags: Collection[str]) -> None:
        self.path = [Element("file", 1)]
        self._variable_tags = variable_tags
        self._variables = 0

    def add(self, element: Element) -> None:
        self.path[-1].children.append(element)

    def enter(self, element: Element) -> None:
        if len(self.path) > MAX_DEPTH:
            raise fault(element.line, f"the file is nested more than {MAX_DEPTH} deep")
        if element.tag in self._variable_tags:
            self._variables += 1
            check_variable_count(self._variables)
        self.path[-1].children.append(element)
        self.path.append(element)


class _XmlTarget(_Builder):
    def __init__(self, variable_tags: Collection[str]) -> None:
        super().__init__(variable_tags)
        self._texts: list[str] = []
        """The pieces of text of all open elements."""
        self._text_starts: list[int] = []
        self.data = self._texts.append
        self.parser = DefusedXMLParser(target=self)
        self._expat = expat = self.parser.parser
        # A DTD could otherwise copy a long default into every element.
        expat.specified_attributes = True
        # Straight from expat: ElementTree's own handlers would only respell each name.
        expat.ordered_attributes = False
        expat.StartElementHandler, expat.EndElementHandler = self.start, self.end

    @property
    def line(self) -> int:
        return int(self._expat.CurrentLineNumber)

    @property
    def offset(self) -> int:
        return int(self._expat.CurrentByteIndex)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not all(map(str.islower, attributes)):
            attributes = {key.lower(): value for key, value in attributes.items()}
        line = self._expat.CurrentLineNumber
        self.enter(Element(tag.rpartition("}")[2].lower(), line, "", attributes))
        self._text_starts.append(len(self._texts))

    def comment(self, text: str) -> None:
        """A comment parts two numbers, and its lines count."""
        self.data(" " + "\n" * text.count("\n"))

    def end(self, tag: str) -> None:
        start = self._text_starts.pop()
        self.path.pop().text = "".join(self._texts[start:])
        del self._texts[start:]


def xml_tree(text: str, variable_tags: Collection[str]) -> Effort[Element]:
    """The root element. Entities are refused, and nothing outside the text is ever read."""
    tags = signs = 0
    for start in range(0, len(text), _AT_ONCE):
        end = start + _AT_ONCE
        tags += text.count("<", start, end) - text.count("</", start, end + 1)
        signs += text.count("=", start, end)
        yield _AT_ONCE // 8
    check_parts(max(tags, signs // 2))
    target, start, size = _XmlTarget(variable_tags), 0, _AT_ONCE
    try:
        if declaration := _DECLARATION.match(text):
            target.parser.feed("\n" * declaration[0].count("\n"))
            start = declaration.end()
        while piece := text[start : start + size]:
            before = target.offset
            target.parser.feed(piece)
            # Expat reads an unfinished comment or tag from its start each time.
            start, size = start + size, 2 * size if target.offset == before else _AT_ONCE
            yield len(piece) + PART_COST * piece.count("<")
        target.parser.close()
    except ParseError as error:
        raise fault(error.position[0], f"the XML is damaged: {ErrorString(error.code)}") from None
    except DefusedXmlException:
        raise fault(target.line, "the XML declares an entity, which is not allowed") from None
    return target.path[0].children[0]


def block_tree(text: str, syntax: Syntax, variable_tags: Collection[str]) -> Effort[Element]:
    """`node A { states = (a, b); }` is a "node" with the text "A" and a child "states"."""
    check_parts(text.count(";") + text.count("{"))
    yield len(text) // 8
    scanner, builder = Scanner(text, syntax), _Builder(variable_tags)
    statement = pattern(rf"({syntax.run_without('{};')})([{{}};])")
    while not scanner.done or len(builder.path) > 1:
        line = scanner.line
        words, end = scanner.need(statement, "a statement that ends in “;” or “}”").groups()
        yield PART_COST + len(words)
        words = syntax.without_comments(words)
        head = _HEAD.match(words)
        assert head
        element = Element(head[1].lower(), line + head[0].count("\n"), words[head.end() :].rstrip())
        if end == "{":
            element.line, element.text = line, bounded(element.text)
            builder.enter(element)
        elif words and not head[2]:
            raise fault(line, "expected a field, as in “label = …;”")
        elif words:
            builder.add(element)
        if end == "}":
            if len(builder.path) == 1:
                raise fault(line, "this “}” closes nothing")
            builder.path.pop()
    return builder.path[0]
