"""What the window tells the user. It is no part of the view state, so a video never has it."""

from dataclasses import dataclass

Loop = tuple[float | None, float | None]
"""The in and out points, in the scene's seconds."""


@dataclass(frozen=True, kw_only=True)
class Transport:
    """What the timeline shows of the window's clock."""

    paused: bool = False
    rate: float = 1
    loop: Loop = (None, None)
    hover: tuple[int, int] | None = None
    """The pointer's pixel, while it is on the timeline."""
    opacity: float = 1


@dataclass(frozen=True, kw_only=True)
class Messages:
    """The overlay's text that does not come from the scene."""

    status: str = ""
    """A few words that stay on screen, such as "paused"."""
    headline: str = ""
    """What a player must be able to read at a glance."""
    notice: str = ""
    notice_opacity: float = 0
    help: tuple[tuple[str, str], ...] = ()
    """Keys and their meanings, while they are shown."""
    rig_keys: tuple[tuple[str, str], ...] = ()
    """Rigs, and the key that chooses each."""
    transport: Transport | None = None
    """There is no timeline without it."""
    is_game: bool = False
    title_opacity: float = 0
    """Of the scene's title. Only an export sets it."""

    @property
    def is_interactive(self) -> bool:
        """Whether there is someone to press keys and buttons, as there is not in an export."""
        return bool(self.rig_keys)
