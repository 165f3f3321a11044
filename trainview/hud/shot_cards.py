"""What a shot says beside its caption: its notes, the names of its marks, and its table.

The user asked for them, so they stay when the overlay is off.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import ClassVar

import numpy as np

from trainview import formatting
from trainview.cameras.layouts import Rectangle
from trainview.errors import printable
from trainview.hud import text
from trainview.hud.captions import Caption
from trainview.hud.context import HudContext
from trainview.hud.grid import fitted_grid
from trainview.hud.text_widgets import PaneLabels
from trainview.hud.widget import CENTRE, Card
from trainview.options.cameras import MarkSpec, ShotSpec
from trainview.scene.levelling import time_shifts
from trainview.scene.replays import Replay
from trainview.scene.road_marks import mark_ends

# Sizes of text, in the reference picture:
LAP_TIME_SIZE_PX = 26
NOTE_SIZE_PX = 16
MARK_SIZE_PX = 18
TABLE_SIZE_PX = 26  # at most
NOTE_GAP_PX = 4
TABLE_MARGIN_PX = 16


class ShotNotes:
    """At the top left: the lap times, the shot's note, and how far the runs were shifted to be level."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = False

    def cards(self, context: HudContext) -> Iterator[Card]:
        shot = context.view_state.shot
        if shot is None:
            return
        left, top, _, _ = context.main_area
        width = context.main_width - 2 * context.inset
        gap = context.scaled(NOTE_GAP_PX)
        size = _text_size(context, LAP_TIME_SIZE_PX)
        replays = context.scene.replays if shot.lap_times else []
        times = [text.label(_lap_time(replay), size, width, replay.colour) for replay in replays]
        is_one_line = sum(image.width + gap for image in times) <= width
        lines = [times] if times and is_one_line else [[image] for image in times]
        for note in filter(str.strip, [printable(shot.note), _levelling(context, shot)]):
            lines.append([text.label(note, _text_size(context, NOTE_SIZE_PX), width)])

        labels = [card for card in PaneLabels().cards(context) if card.top == top + context.inset]
        y = top + context.inset + (labels[0].image.height + gap if labels and context.shows("labels") else 0)
        for line in lines:
            x = left + context.inset
            for image in line:
                yield Card(image, x, y)
                x += image.width + gap
            y += line[0].height + gap


class MarkLabels:
    """Each mark's text, beside it in every pane that sees it. Two runs' labels are at opposite ends of their bars.

    A label gives way to the notes, the caption and the labels before it.
    """

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = False

    def __init__(self) -> None:
        self._caption = Caption()

    def cards(self, context: HudContext) -> Iterator[Card]:
        shot = context.view_state.shot
        if shot is None or not shot.marks or not isinstance(context.subject, Replay):
            return
        taken = [*ShotNotes().cards(context), *self._caption.cards(context)]
        marks = (mark for mark in shot.marks if mark.text.strip())
        for mark, (pane, area) in product(marks, enumerate(context.rectangles)):
            for label in _mark_label(context, shot, mark, pane):
                taken.append(_clear_of(label, taken, area, context.scaled(NOTE_GAP_PX)))
                yield taken[-1]


class ShotTable:
    """In the middle of the room above the caption, as large as fits."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = False

    def __init__(self) -> None:
        self._caption = Caption()

    def cards(self, context: HudContext) -> Iterator[Card]:
        shot = context.view_state.shot
        if shot is None or shot.table is None:
            return
        left, top, right, _ = context.main_area
        top = max([top, *(card.top + card.image.height for card in ShotNotes().cards(context))])
        bottom = min([context.main_bottom, *(card.top for card in self._caption.cards(context))])
        margins = 2 * context.scaled(TABLE_MARGIN_PX)
        room = (right - left - margins, bottom - top - margins)
        if min(room) > 0:
            image = fitted_grid(shot.table, _text_size(context, TABLE_SIZE_PX), room)
            yield Card.from_anchor(image, CENTRE, (left + right) / 2, (top + bottom) / 2)


def _text_size(context: HudContext, reference_px: int) -> int:
    return max(context.scaled(reference_px), context.text_size)


def _lap_time(replay: Replay) -> str:
    lap = replay.best
    words = f"{formatting.lap_time(lap.time)} · {replay.run.name}"
    return f"{words} ({lap.reason})" if lap.reason else words


def _levelling(context: HudContext, shot: ShotSpec) -> str:
    """No shot can shift a car in time without saying so."""
    shifts = list(time_shifts(context.scene, shot, context.view_state.subject).values())
    if not shifts or shot.level_at is None:
        return ""
    words = f"Cars set level at {formatting.metres(shot.level_at)}"
    return f"{words}, where they were {abs(shifts[0]):.2f} s apart" if len(shifts) == 1 else words


def _clear_of(card: Card, others: Sequence[Card], area: Rectangle, gap: int) -> Card:
    """Moved up or down as little as leaves the others clear. With no room in the area, it stays."""
    if not any(map(card.overlaps, others)):
        return card
    _, top, _, bottom = area
    height = card.size[1]
    tops = [other.top - gap - height for other in others] + [
        other.top + other.size[1] + gap for other in others
    ]
    moved = (
        replace(card, top=y)
        for y in sorted(tops, key=lambda y: abs(y - card.top))
        if top <= y <= bottom - height
    )
    return next((each for each in moved if not any(map(each.overlaps, others))), card)


def _mark_label(context: HudContext, shot: ShotSpec, mark: MarkSpec, pane: int) -> Iterator[Card]:
    left, top, right, bottom = context.rectangles[pane]
    width, height = right - left, bottom - top
    ends = mark_ends(context.scene, shot, mark, context.view_state.subject)
    projected = context.cameras[pane].project(ends[::-1] if (mark.run or 0) % 2 else ends, width / height)
    if (projected[:, 2] <= 0).any() or np.abs(projected[0, :2]).max() > 1:
        return
    end, other_end = (left, top) + (1 + projected[:, :2] * (1, -1)) / 2 * (width, height)
    colour = None if mark.run is None else context.scene.subjects[mark.run].colour
    image = text.label(printable(mark.text), _text_size(context, MARK_SIZE_PX), width, colour)
    # The label lies beyond the bar's end and touches it; or above a point.
    outward = end - other_end if (end != other_end).any() else np.array([0, -1.0])
    half_size = np.array(image.size) / 2 + context.inset
    centre = end + outward / np.abs(outward / half_size).max()
    x, y = np.clip(centre, (left, top) + half_size, (right, bottom) - half_size)
    yield Card.from_anchor(image, CENTRE, x, y)
