"""XML elements that know their line, from a file that is not trusted."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from supple.errors import FileError
from supple.formats.files import check_limit
from supple.formats.text import line_error, not_a_number, number, quoted, read_text_bytes

MAX_BYTES = 64 * 1024**2
MAX_ELEMENTS = 1_000_000
MAX_NESTING = 100

# ROS's own parser lets a comment hold "--", and lets anything come before the declaration. Expat does neither.
_ASIDES = re.compile(rb"<!--.*?(?:-->|\Z)|<\?xml\s.*?(?:\?>|\Z)", re.DOTALL)
_SUBSTITUTION = re.compile(r"\$(?:\{|\((?!find\s))")  # $(find package) needs no xacro
_RUN_XACRO = "is left over from xacro; expand the file first: xacro robot.urdf.xacro > robot.urdf"


@dataclass(eq=False, slots=True)
class Element:
    """A tag with its attributes and what is inside it."""

    path: Path
    line: int
    tag: str
    attributes: dict[str, str]
    children: list[Element] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # the text between its tags, in pieces

    def all(self, tag: str) -> list[Element]:
        """Its children of this kind."""
        return [child for child in self.children if child.tag == tag]

    def find(self, tag: str) -> Element | None:
        """Its first child of this kind, if any."""
        return next((child for child in self.children if child.tag == tag), None)

    def need(self, tag: str) -> Element:
        """Its first child of this kind."""
        if (child := self.find(tag)) is None:
            raise self.error(f"{self} has no <{tag}>; add one")
        return child

    def optional(self, tag: str) -> Element:
        """Its first child of this kind, or else an empty one, whose attributes all take their defaults."""
        return self.find(tag) or Element(self.path, self.line, tag, {})

    def text(self, attribute: str, default: str | None = None) -> str:
        """An attribute, which must be there unless it has a default."""
        if not (value := self.attributes.get(attribute, "").strip()):
            if default is None:
                raise self.error(f"{self} has no {attribute}; add one")
            return default
        if _SUBSTITUTION.search(value):
            raise self.error(f"{attribute}={quoted(value)} {_RUN_XACRO}")
        return value

    def numbers(self, attribute: str, count: int, default: str | None = None) -> tuple[float, ...]:
        """The `count` finite numbers in an attribute."""
        words = (text := self.text(attribute, default)).split()
        if len(words) != count:
            wanted = "one number" if count == 1 else f"{count} numbers with spaces between them"
            raise self.error(f"the {attribute} of {self} must be {wanted}, not {quoted(text)}")
        return tuple(self._number(attribute, word) for word in words)

    def number(self, attribute: str, default: str | None = None) -> float:
        """The one finite number in an attribute."""
        return self.numbers(attribute, 1, default)[0]

    def error(self, problem: str) -> FileError:
        """The error for a `problem` here."""
        return line_error(self.path, self.line, problem)

    def _number(self, attribute: str, word: str) -> float:
        if (value := number(word)) is None:
            raise self.error(f"in the {attribute} of {self}, {not_a_number(word)}")
        return value

    def __str__(self) -> str:
        name = self.attributes.get("name")
        return f"{self.tag:.40} {quoted(name)}" if name else f"<{self.tag:.40}>"


def parse(path: Path) -> Element:
    """The outermost element of the file at `path`."""
    data = read_text_bytes(path, MAX_BYTES).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    parser = expat.ParserCreate("utf-8")  # whatever the declaration says, which editors leave as it was
    document = Element(path, 0, "", {})
    inside, count = [document], 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        element, count = Element(path, parser.CurrentLineNumber, tag, attributes), count + 1
        check_limit(path, "elements", count, MAX_ELEMENTS)
        check_limit(path, "levels of elements", len(inside), MAX_NESTING)
        if tag.startswith("xacro:"):
            raise element.error(f"<{tag:.40}> {_RUN_XACRO}")
        inside[-1].children.append(element)
        inside.append(element)

    def refuse_declaration(*_: object) -> None:
        problem = "entities and defaults in a DOCTYPE are never expanded; write their values in place and remove it"
        raise line_error(path, parser.CurrentLineNumber, problem)

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: inside.pop()
    parser.CharacterDataHandler, parser.buffer_text = lambda text: inside[-1].words.append(text), True
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declaration
    try:
        parser.Parse(_ASIDES.sub(lambda aside: b"\n" * aside[0].count(b"\n"), data), True)
    except expat.ExpatError as error:
        within = f" inside {inside[-1]} of line {inside[-1].line}" if len(inside) > 1 else ""
        problem = f"broken XML{within}: {expat.ErrorString(error.code)}; correct it or export the file again"
        raise line_error(path, error.lineno, problem) from None
    return document.children[0]
