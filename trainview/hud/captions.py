"""The words that a user gives a video: its title, and the captions of its shots."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from trainview.errors import printable
from trainview.hud import text
from trainview.hud.context import HudContext
from trainview.hud.minimap import Minimap
from trainview.hud.pedals import Pedals
from trainview.hud.text_widgets import Readout
from trainview.hud.widget import TOP, Card, Widget

TITLE_SIZE_PX = 46
CAPTION_SIZE_PX = 28
MAX_WIDTH = 0.9  # of the main area
MIN_CAPTION_WIDTH = 0.65  # a narrower one would need many lines
TITLE_LEVEL = 0.08  # of the main area, from its top: clear of the labels, and of the subject in the middle
CAPTION_LEVEL = 0.9  # of its bottom edge: clear of the readout
BOTTOM = (0.5, 1)


class Title:
    """At the top, while a video opens. The user asked for it, so it stays when the overlay is off."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = False

    def cards(self, context: HudContext) -> Iterator[Card]:
        opacity = context.messages.title_opacity
        if opacity > 0:
            yield _card(context, context.scene.title, TITLE_SIZE_PX, TOP, TITLE_LEVEL, opacity)


class Caption:
    """At the bottom, while its shot is on. It too stays when the overlay is off."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = False

    def __init__(self) -> None:
        self._neighbours: dict[str, Widget] = {"minimap": Minimap(), "readout": Readout(), "pedals": Pedals()}

    def cards(self, context: HudContext) -> Iterator[Card]:
        shot = context.view_state.shot
        if not (shot and shot.caption.strip()):
            return
        words = printable(" ".join(shot.caption.split()))
        card = _card(context, words, CAPTION_SIZE_PX, BOTTOM, CAPTION_LEVEL)
        neighbours = list(self._corner_cards(context))
        covered = list(filter(card.overlaps, neighbours))
        if covered and (width := _width_between(context, covered)) >= MIN_CAPTION_WIDTH:
            card = _card(context, words, CAPTION_SIZE_PX, BOTTOM, CAPTION_LEVEL, max_width=width)
        for other in sorted(neighbours, key=lambda other: -other.top):
            if card.overlaps(other):
                card = replace(card, top=other.top - context.inset - card.image.height)
        yield card

    def _corner_cards(self, context: HudContext) -> Iterator[Card]:
        """Those that a long caption would cover. It then becomes narrower, or rises."""
        for switch, widget in self._neighbours.items():
            if context.shows(switch):
                yield from widget.cards(context)


def _width_between(context: HudContext, cards: Sequence[Card]) -> float:
    """The share of the main area, about its middle, that is clear of these cards."""
    left, _, right, _ = context.main_area
    middle = (left + right) / 2
    clear = min(max(card.left - middle, middle - card.left - card.size[0]) for card in cards)
    return 2 * (clear - context.inset) / context.main_width


def _card(
    context: HudContext,
    words: str,
    size_px: int,
    anchor: tuple[float, float],
    level: float,
    opacity: float = 1,
    max_width: float = MAX_WIDTH,
) -> Card:
    left, top, right, _ = context.main_area
    bottom = context.main_bottom
    size = max(context.scaled(size_px), context.text_size)
    image = text.label(words, size, round(max_width * context.main_width))
    return Card.from_anchor(image, anchor, (left + right) / 2, top + level * (bottom - top), opacity)
