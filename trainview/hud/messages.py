"""What the window tells the user. It is no part of the view state, so a video never has it."""

from dataclasses import dataclass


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
