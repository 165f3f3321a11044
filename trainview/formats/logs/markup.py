"""Parsing the XML of GPX, TCX and KML."""

from collections.abc import Collection
from itertools import pairwise
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from trainview.errors import InputError

MAX_DEPTH = 64  # of nested elements. Real files reach about 15, and the cost of a search grows with it
CUT_SHORT = "it is cut short, and was read up to the cut"


class _LocalNameBuilder:
    """Builds a tree whose tags have no prefixes. Some loggers use prefixes that they never declare."""

    def __init__(self) -> None:
        self.tree = TreeBuilder()
        self.open_elements: list[Element] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open_elements) == MAX_DEPTH:
            raise ValueError("its elements are nested too deeply")
        self.open_elements.append(self.tree.start(tag.rpartition(":")[2], attributes))

    def end(self, tag: str) -> None:
        self.open_elements.pop()
        self.tree.end(tag.rpartition(":")[2])

    def drop_open(self, tag: str) -> None:
        """Remove an element of this tag that was begun and not ended, since its values may be cut."""
        for parent, child in pairwise(self.open_elements):
            if child.tag == tag:
                parent.remove(child)


def parse_xml(text: str, kind: str) -> Element:
    """The root element, with local names for tags. `kind` is the format's name, for a refusal."""
    root, _ = parse_recording(text, kind, None)
    return root


def parse_recording(text: str, kind: str, point_tag: str | None) -> tuple[Element, list[str]]:
    """The root, and remarks. A logger that loses power never ends its file, so the whole points are kept."""

    def refuse_definitions(_name: str, _system: str | None, _public: str | None, has_subset: bool) -> None:
        if has_subset:
            raise ValueError("its DOCTYPE has definitions, which could fill the memory")

    builder = _LocalNameBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_definitions
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.tree.data
    try:
        parser.Parse(text.lstrip().rstrip("\0\x1a"))  # given text, the parser ignores the declared encoding
        if point_tag and builder.open_elements:
            builder.drop_open(point_tag)
            root = builder.open_elements[0]
            if root.find(f".//{point_tag}") is not None:
                return root, [CUT_SHORT]
        parser.Parse("", True)
    except (expat.ExpatError, ValueError) as error:
        raise InputError(f"it is not valid {kind} ({error}). Export it again.") from None
    return builder.tree.close(), []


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
