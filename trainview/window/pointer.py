"""What the mouse does: a click promotes a pane, and drag and wheel adjust its rig."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot

from trainview.cameras.camera import Adjustment
from trainview.cameras.layouts import Rectangle
from trainview.options.cameras import Pane
from trainview.window.events import Event
from trainview.window.keys import show_rig
from trainview.window.state import State

CLICK = 4  # pixels that a press may wander and still be a click
LEAP = 150  # pixels: a longer move is the pointer coming back into the window
TURN = 0.006  # radians to a pixel
MAX_TILT = 1.5  # radians
NOTCH = 1.15
ZOOMS = (0.05, 4)


class Pointer:
    def __init__(self, looks: bool) -> None:
        """If it `looks`, moving over a lone pane turns its camera with no button held."""
        self._looks = looks
        self._held: str | None = None
        self._last, self._wandered = (0, 0), 0.0

    def handle(self, state: State, event: Event, layout: Sequence[tuple[Pane, Rectangle]]) -> State:
        x, y = event.place
        under = next((pane.rig for pane, (x0, y0, x1, y1) in layout if x0 <= x < x1 and y0 <= y < y1), None)
        dx, dy, self._last = x - self._last[0], y - self._last[1], event.place
        match event.kind:
            case "press":
                self._held, self._wandered = under, 0
            case "move" if self._held:
                self._wandered += hypot(dx, dy)
                if self._wandered > CLICK:
                    return _adjust(state, self._held, turn=-TURN * dx, tilt=TURN * dy)
            case "move" if self._looks and under and len(layout) == 1 and hypot(dx, dy) < LEAP:
                return _adjust(state, under, turn=-TURN * dx, tilt=TURN * dy / 2)
            case "release" if self._held:
                rig, self._held = self._held, None
                if self._wandered <= CLICK:
                    return show_rig(state, rig)
            case "closer" | "further" if under:
                return _adjust(state, under, zoom=NOTCH if event.kind == "closer" else 1 / NOTCH)
        return state


def _adjust(state: State, rig: str, turn: float = 0, tilt: float = 0, zoom: float = 1) -> State:
    old = state.view_state.adjustments.get(rig, Adjustment())
    new = replace(
        old,
        turn=old.turn + turn,
        tilt=min(max(old.tilt + tilt, -MAX_TILT), MAX_TILT),
        zoom=min(max(old.zoom * zoom, ZOOMS[0]), ZOOMS[1]),
    )
    return state.choosing(adjustments={**state.view_state.adjustments, rig: new})
