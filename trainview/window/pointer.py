"""What the mouse does: a click promotes a pane, and drag and wheel adjust its rig. The HUD comes first."""

from dataclasses import dataclass, replace
from math import hypot
from typing import Literal

from trainview.cameras.camera import Adjustment
from trainview.hud.context import HudContext
from trainview.hud.controls import Control, Gesture, Response
from trainview.hud.display import Hud
from trainview.hud.text_widgets import Help
from trainview.hud.widget import Widget
from trainview.window.events import Event
from trainview.window.keys import show_rig
from trainview.window.state import State

MAX_CLICK_TRAVEL_PX = 4  # a hand moves a little during a click; more is a drag
MAX_LOOK_STEP_PX = 150  # a longer move is the pointer coming back into the window
TURN_RAD_PER_PX = 0.006  # about half a turn across 500 pixels
MAX_TILT_RAD = 1.5  # short of straight up or down, where the picture would flip
ZOOM_PER_NOTCH = 1.15
MIN_ZOOM, MAX_ZOOM = 0.05, 4


@dataclass
class _Grab:
    """A button that is down."""

    target: Widget | str | None
    """The widget, or the pane's rig, where it went down."""
    start: tuple[int, int]
    travel: float = 0
    """Pixels, since then."""

    @property
    def is_click(self) -> bool:
        return self.travel <= MAX_CLICK_TRAVEL_PX


class Pointer:
    """Turns the mouse's events into clicks, drags and zooms.

    With `mouse_look`, moving over a lone pane turns its camera with no button held.
    """

    def __init__(self, mouse_look: bool, hud: Hud | None = None) -> None:
        self._hud = hud or Hud()
        self._mouse_look = mouse_look
        self._position = (0, 0)
        self._grab: _Grab | None = None

    def respond(self, state: State, event: Event, context: HudContext) -> State:
        dx = event.position[0] - self._position[0]
        dy = event.position[1] - self._position[1]
        self._position = event.position
        match event.kind:
            case "press":
                return self._press(state, context)
            case "move" if self._grab:
                return self._drag(state, context, self._grab, dx, dy)
            case "move" if self._mouse_look:
                return self._look(state, context, dx, dy)
            case "release" if self._grab:
                return self._release(state, self._grab)
            case "wheel up" | "wheel down":
                return self._wheel(state, context, event.kind)
        return state

    def _target(self, context: HudContext) -> Widget | str | None:
        """What is under the pointer: a widget, or else a pane's rig."""
        hit = self._hud.hit_test(context, *self._position)
        return hit.widget if hit else _rig_at(context, *self._position)

    def _press(self, state: State, context: HudContext) -> State:
        target = self._target(context)
        self._grab = _Grab(target, self._position)
        if isinstance(target, Control):
            response = target.respond(context, Gesture("press", *self._position, self._position))
            return replace(_applied(state, response), scrubbing=response.t is not None)
        return state

    def _drag(self, state: State, context: HudContext, grab: _Grab, dx: int, dy: int) -> State:
        grab.travel += hypot(dx, dy)
        if isinstance(grab.target, Control):
            gesture = Gesture("drag", *self._position, grab.start)
            return _applied(state, grab.target.respond(context, gesture))
        if isinstance(grab.target, str) and not grab.is_click:
            return _adjust(state, grab.target, turn=-TURN_RAD_PER_PX * dx, tilt=TURN_RAD_PER_PX * dy)
        return state

    def _look(self, state: State, context: HudContext, dx: int, dy: int) -> State:
        rig = _rig_at(context, *self._position)
        if rig and len(context.panes) == 1 and hypot(dx, dy) < MAX_LOOK_STEP_PX:
            return _adjust(state, rig, turn=-TURN_RAD_PER_PX * dx, tilt=TURN_RAD_PER_PX * dy / 2)
        return state

    def _release(self, state: State, grab: _Grab) -> State:
        self._grab = None
        state = replace(state, scrubbing=False)
        match grab.target:
            case Help() if grab.is_click:
                return replace(state, shows_help=False)
            case str(rig) if grab.is_click:
                return show_rig(state, rig)
        return state

    def _wheel(self, state: State, context: HudContext, kind: Literal["wheel up", "wheel down"]) -> State:
        match self._target(context):
            case Control() as control:
                gesture = Gesture(kind, *self._position, self._position)
                return _applied(state, control.respond(context, gesture))
            case str(rig):
                return _adjust(state, rig, zoom=ZOOM_PER_NOTCH if kind == "wheel up" else 1 / ZOOM_PER_NOTCH)
        return state


def _applied(state: State, response: Response) -> State:
    """The state with the changes that a control has asked for."""
    return replace(
        state.with_view(**response.view),
        t=state.t if response.t is None else response.t,
        paused=state.paused if response.paused is None else response.paused,
        rate=state.rate if response.rate is None else response.rate,
    )


def _rig_at(context: HudContext, x: int, y: int) -> str | None:
    for pane, (left, top, right, bottom) in zip(context.panes, context.rectangles):
        if left <= x < right and top <= y < bottom:
            return pane.rig
    return None


def _adjust(state: State, rig: str, turn: float = 0, tilt: float = 0, zoom: float = 1) -> State:
    old = state.view_state.adjustments.get(rig, Adjustment())
    new = replace(
        old,
        turn=old.turn + turn,
        tilt=min(max(old.tilt + tilt, -MAX_TILT_RAD), MAX_TILT_RAD),
        zoom=min(max(old.zoom * zoom, MIN_ZOOM), MAX_ZOOM),
    )
    return state.with_view(adjustments={**state.view_state.adjustments, rig: new})
