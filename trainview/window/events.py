"""VTK's events as a plain list.

VTK turns an exception in a callback into a warning. So its callbacks only queue events here, and the
work is done in the window's own loop.
"""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from trainview.drawing.canvas import Canvas

EventKind = Literal[
    "key down", "key up", "press", "release", "move", "wheel up", "wheel down", "expose", "close"
]

VTK_EVENTS: dict[str, EventKind] = {
    "KeyPressEvent": "key down",
    "KeyReleaseEvent": "key up",
    "LeftButtonPressEvent": "press",
    "LeftButtonDoubleClickEvent": "press",
    "LeftButtonReleaseEvent": "release",
    "MouseMoveEvent": "move",
    "MouseWheelForwardEvent": "wheel up",
    "MouseWheelBackwardEvent": "wheel down",
    "ExposeEvent": "expose",
    "ConfigureEvent": "expose",
    "ExitEvent": "close",
}
KEYSYM_CHARACTERS = {"comma": ",", "period": ".", "bracketleft": "[", "bracketright": "]"}


@dataclass(frozen=True)
class Event:
    kind: EventKind
    key: str
    """Empty unless a key went down or up."""
    position: tuple[int, int]
    """The pointer's pixel, from the top left."""
    button: Literal["left", "middle", "right"] = "left"
    """For a press or a release."""


class EventQueue:
    """Takes over a window's interactor, and keeps track of the keys that are held."""

    def __init__(self, canvas: "Canvas") -> None:
        assert canvas.plotter.iren is not None
        self._interactor = canvas.plotter.iren.interactor
        self._pending: list[Event] = []
        self._down: dict[
            str, str
        ] = {}  # by lower case, because Shift may change a key's name while it is down
        self.held: set[str] = set()
        """The keys that are down, or that went down at all in the last `poll`, so that a quick tap counts."""
        self._interactor.SetInteractorStyle(None)  # and with it, all of VTK's own keys
        self._interactor.RemoveAllObservers()
        self._interactor.SetEnableRender(False)
        for name, kind in VTK_EVENTS.items():
            self._interactor.AddObserver(name, partial(self._enqueue, kind))
        self._interactor.Initialize()

    def poll(self) -> list[Event]:
        """The events since the last call. It does not wait."""
        self._interactor.ProcessEvents()
        events = self._pending
        self._pending = []
        for event in events:
            if event.kind == "key down":
                self._down[event.key.lower()] = event.key
            elif event.kind == "key up":
                self._down.pop(event.key.lower(), None)
        tapped = {event.key for event in events if event.kind == "key down"}
        self.held = tapped.union(self._down.values())
        return events

    def close(self) -> None:
        self._interactor.RemoveAllObservers()

    def _enqueue(self, kind: EventKind, _caller: object, _name: str) -> None:
        interactor = self._interactor
        is_system_shortcut = interactor.GetControlKey() or interactor.GetAltKey()
        key = ""
        if kind == "key up" or (kind == "key down" and not is_system_shortcut):
            keysym = interactor.GetKeySym() or ""
            key = KEYSYM_CHARACTERS.get(keysym, keysym)
        x, y_from_bottom = interactor.GetEventPosition()
        _, height = interactor.GetSize()
        self._pending.append(Event(kind, key, (x, height - 1 - y_from_bottom)))
