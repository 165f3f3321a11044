"""What the window needs of a game, and each game's keys."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from trainview.scene.scene import Scene
from trainview.window.bindings import Action, Binding
from trainview.window.state import State

if TYPE_CHECKING:
    from trainview.play.driving import Drive

QUIT_QUESTION = "Press q again to quit"


class Game(Protocol):
    """Something that the user steers live: a drive or a walk."""

    messages: list[str]
    """Notices that wait to be shown. The window removes them."""
    has_mouse_look: bool
    """The mouse turns a lone pane's camera with no button held."""

    @property
    def headline(self) -> str:
        """What the player must be able to read at a glance."""

    def advance(self, t: float, held: Collection[str], bearing: float) -> None:
        """Step to time `t` with these controls held. `bearing` is the camera's, in radians."""


def _quit_if_sure(state: State, scene: Scene) -> State:
    """q is next to w and a, so one press may be a slip."""
    if state.notice == QUIT_QUESTION and state.notice_left_s > 0:
        return replace(state, running=False)
    return state.with_notice(QUIT_QUESTION)


QUIT_BINDING = Binding("q twice", "Quit", {"q": _quit_if_sure})
WALKING_KEYS = (
    Binding(
        "Arrows or WASD",
        "Walk or swim",
        dict.fromkeys(["Up", "w"], "forward")
        | dict.fromkeys(["Left", "a"], "left")
        | dict.fromkeys(["Down", "s"], "back")
        | dict.fromkeys(["Right", "d"], "right"),
    ),
    Binding("Space", "Jump, or swim up", {"space": "up"}),
    Binding("f or Shift", "Dive", dict.fromkeys(["f", "Shift_L", "Shift_R"], "down")),
    Binding("Mouse", "Turn the camera", {}),
    QUIT_BINDING,
)


def driving_keys(drive: "Drive") -> tuple[Binding, ...]:
    return (
        Binding("↑ or w", "Throttle", dict.fromkeys(["Up", "w"], "throttle")),
        Binding("↓ or s", "Brake, then reverse", dict.fromkeys(["Down", "s"], "brake")),
        Binding("← / → or a / d", "Steer", {"Left": "left", "a": "left", "Right": "right", "d": "right"}),
        Binding("m", "Handling: grip, drift or snow", {"m": _announced(drive.next_preset)}),
        Binding("r", "Back on the road", {"r": _announced(drive.recover)}),
        Binding("g", "Ghosts: off, translucent or solid", {"g": _announced(drive.next_ghost_mode)}),
        QUIT_BINDING,
    )


def _announced(command: Callable[[], str]) -> Action:
    """An action that runs a game's command, and shows its answer as a notice."""
    return lambda state, scene: state.with_notice(command())
