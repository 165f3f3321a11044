"""The widgets that are only text. Lengths in ems are in units of the context's text size."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import ClassVar

from PIL import Image

from trainview.cameras.rigs import DIRECTOR
from trainview.hud import text
from trainview.hud.context import HudContext
from trainview.hud.widget import BOTTOM_LEFT, CENTRE, TOP, Card

MIN_LABELLED_WIDTH_EM, MIN_LABELLED_HEIGHT_EM = 7, 5  # a label would hide much of a smaller pane
MIN_READOUT_ROOM_EM = 22  # a usual readout fits on one line
HEADLINE_SIZE_EM = 1.7

NOTICE_SIZE_PX = 26
LONG_NOTICE_CHARACTERS = 40  # from here on it is a sentence, not a title, and is set smaller
MAX_NOTICE_WIDTH = 0.9  # of the main area
NOTICE_LEVEL = 0.2  # of the main area, from its top: above the subject, which is in the middle

MAX_HELP_EXTENT = 0.95  # of the picture's width and height
HELP_COLUMN_GAP_PX = 2
MIN_HELP_SIZE_PX = 5


class PaneLabels:
    """Each pane's rig, in its top left corner. For the director, also the rig that it has cut to.

    In the window, the rig's key comes first. Outside it, the director has no label.
    """

    always_shown: ClassVar[bool] = False
    takes_pointer: ClassVar[bool] = False  # a label is part of its pane: a click on it promotes that pane

    def cards(self, context: HudContext) -> Iterator[Card]:
        size = context.text_size
        for pane, (left, top, right, bottom) in zip(context.panes, context.rectangles):
            if pane.rig == DIRECTOR and not context.messages.is_interactive:
                continue
            if right - left > MIN_LABELLED_WIDTH_EM * size and bottom - top > MIN_LABELLED_HEIGHT_EM * size:
                image = text.label(_pane_label(context, pane.rig), size, right - left)
                yield Card(image, left + context.inset, top + context.inset)


class Readout:
    """The subject's colour, speed and lap, and the window's status, at the bottom left."""

    always_shown: ClassVar[bool] = False
    takes_pointer: ClassVar[bool] = True

    def cards(self, context: HudContext) -> Iterator[Card]:
        if context.main_width > MIN_READOUT_ROOM_EM * context.text_size:
            left, bottom = context.main_area[0], context.main_bottom
            image = text.label(
                _readout(context), context.text_size, context.main_width, context.subject.colour
            )
            yield Card.from_anchor(image, BOTTOM_LEFT, left + context.inset, bottom - context.inset)


class Headline:
    """A game's lap time or score, in large letters at the top."""

    always_shown: ClassVar[bool] = False
    takes_pointer: ClassVar[bool] = False

    def cards(self, context: HudContext) -> Iterator[Card]:
        if context.messages.headline:
            left, top, right, _ = context.main_area
            size = round(HEADLINE_SIZE_EM * context.text_size)
            image = text.label(context.messages.headline, size, context.main_width)
            yield Card.from_anchor(image, TOP, (left + right) / 2, top + context.inset)


class Notice:
    """A message that fades: a stage's title, a saved file or an error."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = False  # it comes unasked, so it must not swallow a click

    def cards(self, context: HudContext) -> Iterator[Card]:
        notice = context.messages.notice
        opacity = context.messages.notice_opacity
        if not notice or opacity <= 0:
            return
        if len(notice) < LONG_NOTICE_CHARACTERS:
            size = max(context.scaled(NOTICE_SIZE_PX), context.text_size)
        else:
            size = context.text_size + 2
        left, top, right, bottom = context.main_area
        image = text.label(notice, size, round(MAX_NOTICE_WIDTH * context.main_width))
        yield Card.from_anchor(
            image, CENTRE, (left + right) / 2, top + NOTICE_LEVEL * (bottom - top), opacity
        )


class Help:
    """The table of keys, in the middle. It takes two columns, or shrinks, to fit the picture."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = True

    def cards(self, context: HudContext) -> Iterator[Card]:
        rows = context.messages.help
        if rows:
            width, height = context.size
            image = _fitted_table(rows, context.text_size + 1, context.size)
            yield Card.from_anchor(image, CENTRE, width / 2, height / 2)


def _pane_label(context: HudContext, rig: str) -> str:
    adjustment = context.view_state.adjustments.get(rig)
    if adjustment and adjustment.free:
        name = f"{rig}: free"
    else:
        shown = context.scene.cameras.rig_at(rig, context.t, context.view_state.subject)
        name = rig if shown == rig else f"{rig}: {shown}"
    key = dict(context.messages.rig_keys).get(rig)
    return f"{key} · {name}" if key else name


@lru_cache(maxsize=1)
def _fitted_table(rows: tuple[tuple[str, str], ...], size: int, room: tuple[int, int]) -> Image.Image:
    """In as many columns as let its text be nearest to `size`."""

    def fitting_size(columns: int) -> int:
        image = _table_in_columns(rows, size, columns)
        scale = MAX_HELP_EXTENT * min(room[0] / image.width, room[1] / image.height)
        return min(int(size * scale), size)

    sizes = {columns: fitting_size(columns) for columns in (1, 2)}
    columns = max(sizes, key=lambda columns: sizes[columns])
    return _table_in_columns(rows, max(sizes[columns], MIN_HELP_SIZE_PX), columns)


def _table_in_columns(rows: tuple[tuple[str, str], ...], size: int, columns: int) -> Image.Image:
    length = ceil(len(rows) / columns)
    padded = rows + (("", ""),) * (-len(rows) % length)
    parts = [text.table(padded[start : start + length], size) for start in range(0, len(rows), length)]
    width = sum(part.width for part in parts) + HELP_COLUMN_GAP_PX * (len(parts) - 1)
    image = Image.new("RGBA", (width, parts[0].height))
    left = 0
    for part in parts:
        image.paste(part, (left, 0))
        left += part.width + HELP_COLUMN_GAP_PX
    return image


def _readout(context: HudContext) -> str:
    trains = context.scene.trains
    index = context.view_state.subject
    parts = context.subject_readout
    if index < len(trains):
        if context.scene.loop:
            parts = parts[:1]  # only the speed: a lap number would show where the loop joins
        parts = [f"train {index + 1} of {len(trains)}", *parts]
    return "  ·  ".join(part for part in [*parts, context.messages.status] if part)
