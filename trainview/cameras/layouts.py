"""The built-in layouts: which rigs are shown, and where."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from trainview.cameras.rigs import RIGS
from trainview.options.cameras import Pane

Rectangle = tuple[int, int, int, int]  # left, top, right and bottom in pixels, the last two exclusive
Area = tuple[float, float, float, float]  # the same, as shares of the picture
MIN_LANDSCAPE_ASPECT = 0.8  # a narrower picture gets its panes one above another

# Shares of a wide picture's height, for the plots under the cameras:
PLOT_MARGINS_SHARE = 0.18  # their legend and their axis
PLOT_SHARE = 0.06  # each plot
MAX_PLOTS_SHARE = 0.55
PORTRAIT_PLOTS_SCALE = 0.7  # a tall picture has more height to share


class Layout(NamedTuple):
    """Rigs by name, and the area of each in a wide picture and in a tall one."""

    rigs: list[str]
    landscape: list[Area]
    portrait: list[Area]


def _grid(columns: int, rows: int, top: float = 0, bottom: float = 1, left: float = 0) -> list[Area]:
    """Equal areas, row by row, that fill the picture between these edges and its right side."""
    width = (1 - left) / columns
    height = (bottom - top) / rows
    return [
        (left + width * column, top + height * row, left + width * (column + 1), top + height * (row + 1))
        for row in range(rows)
        for column in range(columns)
    ]


_RIG_NAMES = list(RIGS)
LAYOUTS = {
    # One large pane, and seven small ones round it.
    "all": Layout(
        _RIG_NAMES[:8],
        landscape=[(0, 0.25, 0.75, 1), *_grid(4, 1, bottom=0.25), *_grid(1, 3, top=0.25, left=0.75)],
        portrait=[(0, 0.16, 1, 0.62), *_grid(3, 1, bottom=0.16), *_grid(2, 2, top=0.62)],
    ),
    "quad1": Layout(_RIG_NAMES[:4], landscape=_grid(2, 2), portrait=_grid(1, 4)),
    "quad2": Layout(_RIG_NAMES[4:8], landscape=_grid(2, 2), portrait=_grid(1, 4)),
}


def built_in_panes(view: str, main: str, aspect: float) -> list[Pane]:
    """The panes of a layout, or of one rig alone. In `all`, `main` changes places with the first rig."""
    if view not in LAYOUTS:
        return [Pane(view)]
    layout = LAYOUTS[view]
    rigs = layout.rigs
    if view == "all":
        first, *others = rigs
        rigs = [main, *(first if rig == main else rig for rig in others)]
    areas = layout.portrait if aspect < MIN_LANDSCAPE_ASPECT else layout.landscape
    return [Pane(rig, area) for rig, area in zip(rigs, areas)]


def plots_top(plot_count: int, aspect: float) -> float:
    """Where the cameras end and this many plots begin, as a share of the picture's height."""
    share = min(PLOT_MARGINS_SHARE + PLOT_SHARE * plot_count, MAX_PLOTS_SHARE)
    return 1 - share * (PORTRAIT_PLOTS_SCALE if aspect < MIN_LANDSCAPE_ASPECT else 1)


def squeezed(panes: Sequence[Pane], bottom: float) -> list[Pane]:
    """The same panes, in the part of the picture that is above `bottom`."""
    return [
        replace(pane, area=(pane.area[0], bottom * pane.area[1], pane.area[2], bottom * pane.area[3]))
        for pane in panes
    ]
