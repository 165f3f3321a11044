"""Widgets that answer the pointer. They say what should change, and the window changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from trainview.hud.context import HudContext


@dataclass(frozen=True)
class Gesture:
    """What the pointer does on a widget, in pixels from the picture's top left. A drag may have left the widget."""

    kind: Literal["press", "drag", "wheel up", "wheel down"]
    x: int
    y: int
    pressed_at: tuple[int, int]
    """Where the drag began; or else x and y."""


@dataclass(frozen=True, kw_only=True)
class Response:
    """What is to change. `None` leaves a thing as it is."""

    t: float | None = None
    paused: bool | None = None
    rate: float | None = None
    view: Mapping[str, object] = field(default_factory=dict)
    """Fields of the view state."""


@runtime_checkable
class Control(Protocol):
    """A widget that takes the pointer, and does something with it."""

    def respond(self, context: HudContext, gesture: Gesture) -> Response: ...
