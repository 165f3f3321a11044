"""VTK's events as a plain list.

VTK turns an exception in a callback into a warning, so its callbacks only take notes here, and the
work is done in the window's own loop.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

KINDS = {
    "KeyPressEvent": "key",
    "KeyReleaseEvent": "key up",
    "LeftButtonPressEvent": "press",
    "LeftButtonDoubleClickEvent": "press",
    "LeftButtonReleaseEvent": "release",
    "MouseMoveEvent": "move",
    "MouseWheelForwardEvent": "closer",
    "MouseWheelBackwardEvent": "further",
    "ExposeEvent": "damage",
    "ConfigureEvent": "damage",
    "ExitEvent": "close",
}


@dataclass(frozen=True)
class Event:
    kind: str
    key: str
    place: tuple[int, int]
    """The pointer's pixel, from the top left."""


class Events:
    def __init__(self, interactor: Any) -> None:
        self._interactor, self._pending = interactor, list[Event]()
        self._down: dict[str, str] = {}
        self.held: set[str] = set()
        """The keys that are down, or that went down at all since the last `take`, so that a quick tap counts."""
        interactor.SetInteractorStyle(None)  # and with it, all of VTK's own keys
        interactor.RemoveAllObservers()
        interactor.SetEnableRender(False)
        for name, kind in KINDS.items():
            interactor.AddObserver(name, partial(self._note, kind))
        interactor.Initialize()

    def take(self) -> list[Event]:
        self._interactor.ProcessEvents()
        events, self._pending = self._pending, []
        for event in events:  # Shift may change a key's name while it is down
            if event.kind == "key":
                self._down[event.key.lower()] = event.key
            elif event.kind == "key up":
                self._down.pop(event.key.lower(), None)
        self.held = {*self._down.values(), *(event.key for event in events if event.kind == "key")}
        return events

    def close(self) -> None:
        self._interactor.RemoveAllObservers()

    def _note(self, kind: str, interactor: Any, _name: str) -> None:
        key = ""
        if kind == "key up" or (kind == "key" and not (interactor.GetControlKey() or interactor.GetAltKey())):
            key = interactor.GetKeySym() or ""
            key = {"comma": ",", "period": ".", "bracketleft": "[", "bracketright": "]"}.get(key, key)
        x, y = interactor.GetEventPosition()
        self._pending.append(Event(kind, key, (x, interactor.GetSize()[1] - 1 - y)))
