"""The table of looks."""

from dataclasses import dataclass, replace

from trainview.geometry.light import DAYLIGHT, MOONLIGHT, SUNSET, Light


@dataclass(frozen=True, kw_only=True)
class Look:
    """A sky, its light, a palette, and what a scene shows until the user changes it."""

    sky: str
    """Its folder under `skyboxes`."""
    light: Light = DAYLIGHT
    has_stars: bool = False
    grounded: bool
    """Tracks have decks and pillars over a sunlit ground. Otherwise they hang among stars, and cars glow."""
    trails: bool
    """Whether vehicles leave trails of sparks."""
    lines: bool
    """Whether the tracks themselves are drawn."""
    palette: tuple[str, ...]
    """Trains take these colours in turn."""


_DAY = Look(
    sky="day",
    grounded=True,
    trails=False,
    lines=True,
    palette=("#d93a2f", "#1f6fd0", "#f2a516", "#7a4cc2", "#0e9c9c", "#e8641b", "#d6458d", "#28406e"),
)
_BRIGHT_PALETTE = ("#ff5a48", "#4aa3ff", "#ffc23d", "#b08cff", "#2fd6c8", "#ff8f45", "#ff78b8", "#e8ecf4")

LOOKS = {
    "day": _DAY,
    "galaxy": Look(
        sky="galaxy",
        has_stars=True,
        grounded=False,
        trails=True,
        lines=False,
        palette=("#38b6ff", "#ff5c8a", "#ffb238", "#4de0a8", "#a98bff", "#ff7a45", "#5ce1e6", "#e879f9"),
    ),
    "sunset": replace(_DAY, sky="sunset", light=SUNSET),
    "night": replace(_DAY, sky="night", light=MOONLIGHT, has_stars=True, palette=_BRIGHT_PALETTE),
}
