"""Parsing the XML of GPX, TCX and KML."""

from collections.abc import Collection
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from trainview.errors import InputError

MAX_DEPTH = 64  # of nested elements. Real files reach about 15, and the cost of a search grows with it


class _LocalNameBuilder:
    """Builds a tree whose tags have no prefixes. Some loggers use prefixes that they never declare."""

    def __init__(self) -> None:
        self.tree = TreeBuilder()
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ValueError("its elements are nested too deeply")
        self.tree.start(tag.rpartition(":")[2], attributes)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self.tree.end(tag.rpartition(":")[2])


def parse_xml(text: str, kind: str) -> Element:
    """The root element, with local names for tags. `kind` is the format's name, for a refusal."""

    def refuse_doctype(*_: object) -> None:
        raise ValueError(f"{kind} has no DOCTYPE, and its entities could fill the memory")

    builder = _LocalNameBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.tree.data
    try:
        parser.Parse(text.lstrip(), True)  # given text, the parser ignores the declared encoding
    except (expat.ExpatError, ValueError) as error:
        raise InputError(f"it is not valid {kind} ({error}). Export it again.") from None
    return builder.tree.close()


def text_of(element: Element) -> str:
    return (element.text or "").strip()


def leaf_texts(element: Element, skipped: Collection[str] = ()) -> dict[str, str]:
    """The text at any depth inside an element, by tag. Where a tag repeats, its first text is taken."""
    texts: dict[str, str] = {}
    for leaf in element.iter():
        text = text_of(leaf)
        if text and leaf is not element and leaf.tag not in skipped:
            texts.setdefault(leaf.tag, text)
    return texts
