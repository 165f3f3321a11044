"""Views: which rigs are shown, and where."""

from trainview.cameras.rigs import RIGS
from trainview.options.cameras import Pane

Rectangle = tuple[int, int, int, int]  # left, top, right and bottom in pixels, the last two exclusive
PORTRAIT = 0.8  # a picture narrower than this gets its panes one above another
Areas = list[tuple[float, float, float, float]]


def _grid(columns: int, rows: int, top: float = 0, bottom: float = 1, left: float = 0) -> Areas:
    width, height = (1 - left) / columns, (bottom - top) / rows
    return [
        (left + width * x, top + height * y, left + width * (x + 1), top + height * (y + 1))
        for y in range(rows)
        for x in range(columns)
    ]


_NAMES = list(RIGS)
_QUAD = _grid(2, 2), _grid(1, 4)
_ALL = (
    [(0, 0.25, 0.75, 1), *_grid(4, 1, bottom=0.25), *_grid(1, 3, top=0.25, left=0.75)],
    [(0, 0.16, 1, 0.62), *_grid(3, 1, bottom=0.16), *_grid(2, 2, top=0.62)],
)
# Each layout's rigs, and their areas in a landscape and in a portrait picture.
LAYOUTS = {"all": (_NAMES[:8], *_ALL), "quad1": (_NAMES[:4], *_QUAD), "quad2": (_NAMES[4:8], *_QUAD)}


def built_in_panes(view: str, main: str, aspect: float) -> list[Pane]:
    """The panes of a layout, or of one rig alone. In `all`, `main` changes places with the first rig."""
    if view not in LAYOUTS:
        return [Pane(view)]
    rigs, landscape, portrait = LAYOUTS[view]
    if view == "all":
        rigs = [main, *(rigs[0] if rig == main else rig for rig in rigs[1:])]
    return [Pane(rig, area) for rig, area in zip(rigs, portrait if aspect < PORTRAIT else landscape)]
