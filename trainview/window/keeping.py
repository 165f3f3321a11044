"""Keeping what was found in the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from trainview.window.bindings import Binding
from trainview.window.state import State

if TYPE_CHECKING:
    from trainview.drawing.renderer import Renderer

KEEPING_BINDINGS: tuple[Binding, ...] = ()


class Keeper:
    """Does what `State.request` asks to have kept. `say` writes a line to the terminal."""

    def __init__(self, renderer: "Renderer", say: Callable[[str], object]) -> None:
        self._renderer = renderer
        self._say = say

    def after_frame(self, state: State, now: float) -> State:
        """Call this when a frame has been drawn, with the wall clock's time."""
        return state

    def close(self) -> None:
        """Call this when the window closes."""
