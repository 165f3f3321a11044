"""What a key does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from trainview.scene.scene import Scene
from trainview.window.state import State

Action = Callable[[State, Scene], State]


@dataclass(frozen=True)
class Binding:
    """One line of the help, and what its keys do."""

    keys: str
    """As the help shows them."""
    meaning: str
    actions: Mapping[str, Action | str]
    """By the key's character if it types one, and otherwise by its X11 name.
    A word instead of an action names a game's control, which works while the key in that place of a
    US keyboard is held."""
    in_games: bool = True
    """Whether it works in a game too. A game cannot be wound back or slowed down, and has one stage."""
    applies: Callable[[Scene], bool] = lambda scene: True
    """Whether it does anything in a scene. Otherwise the help leaves it out."""
