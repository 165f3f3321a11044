"""The table of looks."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from trainview.geometry.heavenly_body import MOON, SETTING_SUN, SUN, HeavenlyBody
from trainview.geometry.light import DAYLIGHT, DESK_LIGHT, HALL_LIGHT, MOONLIGHT, SUNSET, Light


class Setting(Enum):
    """Where a scene takes place. It follows from the look, and from what the scene holds."""

    OUTDOORS = auto()
    DESK = auto()
    """The traced picture lies under the track."""
    HALL = auto()
    """Roads, or several lines, stand on the floor of a contest's hall."""
    BOARD = auto()
    """In that hall, the line is white tape on a black board."""


@dataclass(frozen=True, kw_only=True)
class Look:
    """A sky, its light, a palette, and what a scene shows until the user changes it."""

    sky: str
    """Its folder under `skyboxes`."""
    light: Light = DAYLIGHT
    has_stars: bool = False
    is_contest: bool = False
    grounded: bool
    """Tracks have decks and pillars over a sunlit ground. Otherwise they hang among stars, and cars glow."""
    trails: bool
    """Whether vehicles leave trails of sparks."""
    lines: bool
    """Whether the tracks themselves are drawn."""
    palette: tuple[str, ...]
    """Trains and runs take these colours in turn. All looks have the same hues in the same order."""

    def surroundings(self, setting: Setting) -> tuple[str, Light]:
        """The sky's folder and the light. By day, a desk stands in a room."""
        return (
            ("indoors", DESK_LIGHT)
            if setting is Setting.DESK and self.sky == "day"
            else (self.sky, self.light)
        )


_DAY = Look(
    sky="day",
    grounded=True,
    trails=False,
    lines=True,
    palette=("#d93a2f", "#1f6fd0", "#f2a516", "#7a4cc2", "#0e9c9c", "#e8641b", "#d6458d", "#28406e"),
)
_BRIGHT_PALETTE = ("#ff5a48", "#4aa3ff", "#ffc23d", "#b08cff", "#2fd6c8", "#ff8f45", "#ff78b8", "#e8ecf4")

HEAVENLY_BODIES: dict[str, HeavenlyBody] = {"day": SUN, "sunset": SETTING_SUN, "night": MOON}
"""By the folder of a sky."""

LOOKS = {
    "day": _DAY,
    "galaxy": Look(
        sky="galaxy",
        has_stars=True,
        grounded=False,
        trails=True,
        lines=False,
        palette=("#ff5c74", "#38b6ff", "#ffb238", "#a98bff", "#4de0c0", "#ff7a45", "#f279d8", "#c4d4ff"),
    ),
    "sunset": replace(_DAY, sky="sunset", light=SUNSET),
    "night": replace(_DAY, sky="night", light=MOONLIGHT, has_stars=True, palette=_BRIGHT_PALETTE),
    "contest": replace(_DAY, sky="indoors", light=HALL_LIGHT, is_contest=True, palette=_BRIGHT_PALETTE),
}
