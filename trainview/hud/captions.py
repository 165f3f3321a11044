"""The words that a user gives a video: its title, and the captions of its shots."""

from collections.abc import Iterator
from typing import ClassVar

from trainview.errors import printable
from trainview.hud import text
from trainview.hud.context import HudContext
from trainview.hud.widget import TOP, Card

TITLE_SIZE_PX = 46
CAPTION_SIZE_PX = 28
MAX_WIDTH = 0.9  # of the main area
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

    def cards(self, context: HudContext) -> Iterator[Card]:
        shot = context.view_state.shot
        if shot and shot.caption.strip():
            yield _card(
                context, printable(" ".join(shot.caption.split())), CAPTION_SIZE_PX, BOTTOM, CAPTION_LEVEL
            )


def _card(
    context: HudContext,
    words: str,
    size_px: int,
    anchor: tuple[float, float],
    level: float,
    opacity: float = 1,
) -> Card:
    left, top, right, bottom = context.main_area
    size = max(context.scaled(size_px), context.text_size)
    image = text.label(words, size, round(MAX_WIDTH * context.main_width))
    return Card.from_anchor(image, anchor, (left + right) / 2, top + level * (bottom - top), opacity)
