"""What the window needs of something that is played in it, and the keys of each such thing."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Protocol

from trainview.window.keys import Action, Binding

if TYPE_CHECKING:
    from trainview.play.driving import Drive


class Game(Protocol):
    news: list[str]
    mouse_looks: bool
    """The mouse turns a lone pane's camera with no button held."""

    @property
    def headline(self) -> str: ...

    def advance(self, t: float, held: Collection[str], bearing: float) -> None: ...


WALKING_KEYS = (
    Binding(
        "Arrows or WASD",
        "Walk or swim",
        {
            key: way
            for way, *keys in map(str.split, ("forward Up w", "left Left a", "back Down s", "right Right d"))
            for key in keys
        },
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
        Binding("m", "Handling: grip, drift or snow", {"m": _told(drive.next_preset)}),
        Binding("r", "Back on the road", {"r": _told(drive.recover)}),
        Binding("g", "Ghosts: off, translucent or solid", {"g": _told(drive.next_ghosts)}),
    )


def _told(act: Callable[[], str]) -> Action:
    return lambda state, scene: state.telling(act())
