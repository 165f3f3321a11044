"""What the mouse does: a click promotes a pane, and drag and wheel adjust its rig. The HUD comes first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import hypot

from trainview.cameras.camera import Adjustment
from trainview.cameras.layouts import Rectangle
from trainview.hud.context import HudContext
from trainview.hud.display import Hit, Hud
from trainview.hud.text_widgets import Help
from trainview.options.cameras import Pane
from trainview.window.events import Event
from trainview.window.keys import show_rig
from trainview.window.state import State

MAX_CLICK_TRAVEL_PX = 4  # a hand moves a little during a click; more is a drag
MAX_LOOK_STEP_PX = 150  # a longer move is the pointer coming back into the window
TURN_RAD_PER_PX = 0.006  # about half a turn across 500 pixels
MAX_TILT_RAD = 1.5  # short of straight up or down, where the picture would flip
ZOOM_PER_NOTCH = 1.15
MIN_ZOOM, MAX_ZOOM = 0.05, 4

Layout = Sequence[tuple[Pane, Rectangle]]
HitTest = Callable[[int, int], Hit | None]


class Pointer:
    """Turns the mouse's events into clicks, drags and zooms."""

    def __init__(self, mouse_look: bool) -> None:
        self._hud = Hud()
        """With `mouse_look`, moving over a lone pane turns its camera with no button held."""
        self._mouse_look = mouse_look
        self._position = (0, 0)
        self._pressed: Hit | str | None = None  # the widget, or the pane's rig, where the button went down
        self._travel = 0.0  # pixels, since then

    def respond(self, state: State, event: Event, context: HudContext) -> State:
        layout = list(zip(context.panes, context.rectangles))
        return self.handle(state, event, layout, lambda x, y: self._hud.hit_test(context, x, y))

    def handle(self, state: State, event: Event, layout: Layout, hit_test: HitTest) -> State:
        rig = _rig_at(layout, *event.position)
        dx = event.position[0] - self._position[0]
        dy = event.position[1] - self._position[1]
        self._position = event.position
        match event.kind:
            case "press":
                self._pressed = hit_test(*event.position) or rig
                self._travel = 0
            case "move" if self._pressed:
                return self._drag(state, dx, dy)
            case "move" if self._mouse_look and rig and len(layout) == 1 and hypot(dx, dy) < MAX_LOOK_STEP_PX:
                return _adjust(state, rig, turn=-TURN_RAD_PER_PX * dx, tilt=TURN_RAD_PER_PX * dy / 2)
            case "release":
                return self._release(state)
            case "wheel up" | "wheel down" if rig and not hit_test(*event.position):
                zoom = ZOOM_PER_NOTCH if event.kind == "wheel up" else 1 / ZOOM_PER_NOTCH
                return _adjust(state, rig, zoom=zoom)
        return state

    def _drag(self, state: State, dx: int, dy: int) -> State:
        self._travel += hypot(dx, dy)
        if isinstance(self._pressed, str) and self._travel > MAX_CLICK_TRAVEL_PX:
            return _adjust(state, self._pressed, turn=-TURN_RAD_PER_PX * dx, tilt=TURN_RAD_PER_PX * dy)
        return state

    def _release(self, state: State) -> State:
        pressed = self._pressed
        self._pressed = None
        if self._travel > MAX_CLICK_TRAVEL_PX:
            return state
        match pressed:
            case Hit(widget=Help()):
                return replace(state, shows_help=False)
            case str(rig):
                return show_rig(state, rig)
        return state


def _rig_at(layout: Layout, x: int, y: int) -> str | None:
    for pane, (left, top, right, bottom) in layout:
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
