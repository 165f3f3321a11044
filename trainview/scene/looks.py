"""The table of looks."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Look:
    """A sky, a palette, and what a scene shows until the user changes it."""

    sky: str
    """Its folder under `skyboxes`."""
    grounded: bool
    """Tracks have decks and pillars over a sunlit ground. Otherwise they hang among stars, and cars glow."""
    trails: bool
    """Whether vehicles leave trails of sparks."""
    lines: bool
    """Whether the tracks themselves are drawn."""
    palette: tuple[str, ...]
    """Trains take these colours in turn."""


LOOKS = {
    "day": Look(
        sky="day",
        grounded=True,
        trails=False,
        lines=True,
        palette=("#d93a2f", "#1f6fd0", "#f2a516", "#7a4cc2", "#0e9c9c", "#e8641b", "#d6458d", "#28406e"),
    ),
    "galaxy": Look(
        sky="galaxy",
        grounded=False,
        trails=True,
        lines=False,
        palette=("#38b6ff", "#ff5c8a", "#ffb238", "#4de0a8", "#a98bff", "#ff7a45", "#5ce1e6", "#e879f9"),
    ),
}
