"""What the mouse does: it works the HUD's controls, chooses panes and vehicles, and moves rigs."""

from dataclasses import dataclass, replace
from math import hypot
from typing import Literal

from trainview.hud.context import HudContext
from trainview.hud.controls import Control, Gesture
from trainview.hud.display import Hud
from trainview.hud.text_widgets import Help
from trainview.hud.timeline import Timeline
from trainview.hud.widget import Widget
from trainview.window import rig_moves
from trainview.window.events import Event
from trainview.window.keys import show_rig
from trainview.window.selection import vehicle_at
from trainview.window.state import State

MAX_CLICK_TRAVEL_PX = 4  # a hand moves a little during a click; more is a drag
MIN_SKIM_S = 1  # a drag whose steps are longer leaves the rigs' planned stretch of time every few frames
MAX_LOOK_STEP_PX = 150  # a longer move is the pointer coming back into the window
TURN_RAD_PER_PX = 0.006  # about half a turn across 500 pixels
ZOOM_PER_NOTCH = 1.15


@dataclass
class _Grab:
    """A button that is down."""

    button: str
    start: tuple[int, int]
    target: Widget | str | None
    """The widget, or the pane's rig, where it went down."""
    vehicle: int | None = None
    """The one that was under the pointer then. It may have driven off by the release."""
    travel: float = 0
    """Pixels, since then."""

    @property
    def is_drag(self) -> bool:
        return self.travel > MAX_CLICK_TRAVEL_PX


class Pointer:
    """Turns the mouse's events into clicks, drags and zooms. The HUD comes before the panes behind it.

    With `mouse_look`, moving over a lone pane turns its camera with no button held.
    """

    def __init__(self, mouse_look: bool, hud: Hud | None = None) -> None:
        self._hud = hud or Hud()
        self._mouse_look = mouse_look
        self._position = (0, 0)
        self._grab: _Grab | None = None

    def respond(self, state: State, event: Event, context: HudContext) -> State:
        if event.kind not in ("press", "move", "release", "wheel up", "wheel down"):
            return replace(state, hover=None)
        dx = event.position[0] - self._position[0]
        dy = event.position[1] - self._position[1]
        self._position = event.position
        state = replace(state, idle_s=0)
        grab = self._grab
        match event.kind:
            case "press" if not grab or grab.button == event.button:  # a second button is ignored
                return self._press(state, context, event.button)
            case "move" if grab:
                return self._drag(state, context, grab, dx, dy)
            case "move" if self._mouse_look:
                return self._look(state, context, dx, dy)
            case "move":
                is_on_timeline = isinstance(self._target(context), Timeline)
                return replace(state, hover=self._position if is_on_timeline else None)
            case "release" if grab and grab.button == event.button:
                return self._release(state, context, grab)
            case "wheel up" | "wheel down":
                return self._wheel(state, context, event.kind)
        return state

    def _target(self, context: HudContext) -> Widget | str | None:
        """What is under the pointer: a widget, or else a pane's rig."""
        if hit := self._hud.hit_test(context, *self._position):
            return hit.widget
        pane = _pane_at(context, *self._position)
        return None if pane is None else context.panes[pane].rig

    def _press(self, state: State, context: HudContext, button: str) -> State:
        grab = self._grab = _Grab(button, self._position, self._target(context))
        state = replace(state, scrubbing=False, hover=None).with_view(skimming=False)
        if button != "left":
            return state
        if isinstance(grab.target, Control):
            return _worked(state, context, grab.target, Gesture("press", *self._position, self._position))
        pane = _pane_at(context, *self._position)
        if pane is not None and not context.messages.is_game:
            grab.vehicle = vehicle_at(context, pane, *self._position)
        return state

    def _drag(self, state: State, context: HudContext, grab: _Grab, dx: int, dy: int) -> State:
        grab.travel += hypot(dx, dy)
        match grab.target:
            case Control() as control if grab.button == "left":
                return _worked(state, context, control, Gesture("drag", *self._position, grab.start))
            case str(rig) if grab.is_drag and grab.button == "left":
                return rig_moves.turned(state, rig, -TURN_RAD_PER_PX * dx, TURN_RAD_PER_PX * dy)
            case str(rig) if grab.is_drag and not context.messages.is_game:
                pane = _pane_at(context, *grab.start)
                if pane is not None and context.panes[pane].rig == rig:  # a key may have changed the view
                    return rig_moves.panned(state, context, pane, dx, dy)
        return state

    def _look(self, state: State, context: HudContext, dx: int, dy: int) -> State:
        if len(context.panes) > 1 or _pane_at(context, *self._position) is None:
            return state
        if hypot(dx, dy) >= MAX_LOOK_STEP_PX:
            return state
        return rig_moves.turned(state, context.panes[0].rig, -TURN_RAD_PER_PX * dx, TURN_RAD_PER_PX * dy / 2)

    def _release(self, state: State, context: HudContext, grab: _Grab) -> State:
        self._grab = None
        state = replace(state, scrubbing=False).with_view(skimming=False)
        if grab.is_drag or grab.button != "left":
            return state
        match grab.target:
            case Help():
                return replace(state, shows_help=False)
            case str(rig) if rig in context.scene.cameras.views:  # a key may have changed the stage
                return _clicked(state, context, rig, grab.vehicle)
        return state

    def _wheel(self, state: State, context: HudContext, kind: Literal["wheel up", "wheel down"]) -> State:
        match self._target(context):
            case Control() as control:
                return _worked(state, context, control, Gesture(kind, *self._position, self._position))
            case str(rig):
                factor = ZOOM_PER_NOTCH if kind == "wheel up" else 1 / ZOOM_PER_NOTCH
                return rig_moves.zoomed(state, rig, factor)
        return state


def _worked(state: State, context: HudContext, control: Control, gesture: Gesture) -> State:
    """With the changes that a control asks for. A game's clock is not the pointer's to change."""
    response = control.respond(context, gesture)
    state = state.with_view(**response.view)
    if context.messages.is_game:
        return state
    if response.t is not None:
        is_held = state.scrubbing or gesture.kind in ("press", "drag")
        is_skimming = gesture.kind == "drag" and abs(response.t - state.t) > MIN_SKIM_S
        state = replace(state.at(response.t, context.scene), scrubbing=is_held).with_view(
            skimming=is_skimming
        )
    if response.paused is not None:
        state = replace(state, paused=response.paused)
    return state if response.rate is None else state.with_rate(response.rate)


def _clicked(state: State, context: HudContext, rig: str, vehicle: int | None) -> State:
    """Follow the vehicle, unless the pane already does. Otherwise promote the pane."""
    is_followed = vehicle == state.view_state.subject and not rig_moves.is_free(state, rig)
    if vehicle is None or is_followed or vehicle >= len(context.scene.subjects):
        return show_rig(state, rig)
    return rig_moves.attached(state.with_view(subject=vehicle), rig)


def _pane_at(context: HudContext, x: int, y: int) -> int | None:
    for index, (left, top, right, bottom) in enumerate(context.rectangles):
        if left <= x < right and top <= y < bottom:
            return index
    return None
