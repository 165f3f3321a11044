"""The window's events as a plain list. GLFW's callbacks only queue them, and the window's loop does the work."""

import sys
from dataclasses import dataclass, replace
from math import floor
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from trainview.drawing.desktop import glfw
from trainview.window.key_names import key_name, place_name

if TYPE_CHECKING:
    from trainview.drawing.canvas import Canvas

EventKind = Literal[
    "key down",
    "key repeat",
    "key up",
    "press",
    "release",
    "move",
    "leave",
    "wheel up",
    "wheel down",
    "drop",
    "expose",
    "close",
]
Button = Literal["left", "middle", "right"]

KEY_KINDS: dict[int, EventKind] = {glfw.PRESS: "key down", glfw.REPEAT: "key repeat", glfw.RELEASE: "key up"}
BUTTONS: dict[int, Button] = {
    glfw.MOUSE_BUTTON_LEFT: "left",
    glfw.MOUSE_BUTTON_MIDDLE: "middle",
    glfw.MOUSE_BUTTON_RIGHT: "right",
}


@dataclass(frozen=True)
class Event:
    kind: EventKind
    key: str
    """For a key, what it means in the user's layout. Otherwise empty."""
    position: tuple[int, int]
    """The pointer's pixel in the picture, from the top left."""
    button: Button = "left"
    """For a press or a release."""
    place: str = ""
    """For a key, what it would be on a US keyboard. A game's controls go by this."""
    paths: tuple[Path, ...] = ()
    """For a drop. Empty if their names could not be read."""


class EventQueue:
    """Takes a window's events, and keeps track of the keys that are held.

    When the window loses focus, GLFW releases every key and button that is down.
    """

    def __init__(self, canvas: "Canvas") -> None:
        assert canvas.desktop is not None
        self._canvas = canvas
        self._handle = canvas.desktop.handle
        self._pending: list[Event] = []
        self._down: set[str] = set()
        self.held: set[str] = set()
        """The places of the keys that are down, or went down in the last `poll`, so that a quick tap counts."""
        self._last_key: tuple[int, int] | None = None  # its code and modifiers, until its character comes
        self._notches = 0.0  # a touchpad scrolls by fractions of one
        self._position = self._pixel(*glfw.get_cursor_pos(self._handle))
        self._callbacks: dict[Any, Any] = {
            glfw.set_key_callback: self._on_key,
            glfw.set_char_callback: self._on_character,
            glfw.set_mouse_button_callback: self._on_button,
            glfw.set_cursor_pos_callback: self._on_move,
            glfw.set_cursor_enter_callback: self._on_crossing,
            glfw.set_scroll_callback: self._on_scroll,
            glfw.set_drop_callback: lambda _, names: self._add("drop", paths=tuple(map(Path, names))),
            glfw.set_window_refresh_callback: lambda _: self._add("expose"),
            glfw.set_window_iconify_callback: lambda *_: self._add("expose"),
            glfw.set_window_close_callback: lambda _: self._add("close"),
        }
        for register, callback in self._callbacks.items():
            register(self._handle, callback)

    def poll(self) -> list[Event]:
        """The events since the last call. It does not wait. The canvas takes the window's size here."""
        try:
            glfw.poll_events()
        except UnicodeDecodeError:  # the binding takes the names of dropped files to be UTF-8
            self._add("drop")
        self._canvas.fit_to_window()
        events = self._pending
        self._pending = []
        self._last_key = None
        tapped = set()
        for event in events:
            if event.kind == "key down" and event.key:
                self._down.add(event.place)
                tapped.add(event.place)
            elif event.kind == "key up":
                self._down.discard(event.place)
        self.held = tapped | self._down
        return events

    def close(self) -> None:
        for register in self._callbacks:
            register(self._handle, None)

    def _add(self, kind: EventKind, key: str = "", **details: Any) -> None:
        self._pending.append(Event(kind, key, self._position, **details))
        self._last_key = None

    def _on_key(self, _window: object, code: int, scancode: int, action: int, modifiers: int) -> None:
        name = key_name(code, modifiers, "", glfw.get_key_name(code, scancode) or "")
        self._add(KEY_KINDS[action], name, place=place_name(code))
        if action != glfw.RELEASE:
            self._last_key = code, modifiers

    def _on_character(self, _window: object, codepoint: int) -> None:
        """A character follows its key at once. One that follows no key is an input method's text."""
        if self._last_key:
            event = self._pending[-1]
            self._pending[-1] = replace(event, key=key_name(*self._last_key, chr(codepoint), event.key))
            self._last_key = None

    def _on_button(self, _window: object, button: int, action: int, _modifiers: int) -> None:
        if button in BUTTONS:
            self._add("press" if action == glfw.PRESS else "release", button=BUTTONS[button])

    def _on_move(self, _window: object, x: float, y: float) -> None:
        self._position = self._pixel(x, y)
        self._add("move")

    def _on_crossing(self, _window: object, has_entered: int) -> None:
        if not has_entered:
            self._add("leave")

    def _on_scroll(self, _window: object, _sideways: float, notches: float) -> None:
        self._notches += notches
        whole = int(self._notches)
        self._notches -= whole
        for _ in range(abs(whole)):
            self._add("wheel up" if whole > 0 else "wheel down")

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        """On a Retina screen, the pointer's unit is two pixels."""
        scale = glfw.get_window_content_scale(self._handle)[0] if sys.platform == "darwin" else 1
        return floor(x * scale), floor(y * scale)
