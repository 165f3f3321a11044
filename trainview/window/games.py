"""What the window needs of a game, and each game's keys."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Protocol

from trainview.window.bindings import Action, Binding

if TYPE_CHECKING:
    from trainview.play.driving import Drive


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
)


def driving_keys(drive: "Drive") -> tuple[Binding, ...]:
    return (
        Binding("↑ or w", "Throttle", dict.fromkeys(["Up", "w"], "throttle")),
        Binding("↓ or s", "Brake", dict.fromkeys(["Down", "s"], "brake")),
        Binding("← / → or a / d", "Steer", {"Left": "left", "a": "left", "Right": "right", "d": "right"}),
        Binding("m", "Handling: grip, drift or snow", {"m": _announced(drive.next_preset)}),
        Binding("r", "Back on the road", {"r": _announced(drive.recover)}),
        Binding("g", "Ghosts: off, translucent or solid", {"g": _announced(drive.next_ghost_mode)}),
    )


def _announced(command: Callable[[], str]) -> Action:
    """An action that runs a game's command, and shows its answer as a notice."""
    return lambda state, scene: state.with_notice(command())
