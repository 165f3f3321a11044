"""The track export: a table of points that opens again as the same track."""

from pathlib import Path

import numpy as np

from trainview.formats.logs.dialects import OPEN_LINE
from trainview.outputs import atomic_write
from trainview.track import polyline
from trainview.track.centre_line import is_loop
from trainview.track.spline import Track


def write_points(track: Track, path: Path) -> None:
    """Write x, y, z in metres, a road's width, and any banking. A loop ends on its first point again.

    Where the line is not in the road's middle, the distances to both edges follow the width.
    """
    rows = polyline.with_closing_point(track.points, track.closed)
    footer = OPEN_LINE if not track.closed and is_loop(rows) else ""
    header = "x,y,z"
    edges = track.edges(track.knots)
    if track.width:
        header, rows = f"{header},width", np.c_[rows, edges.sum(axis=1)]
    if not np.allclose(edges[:, 0], edges[:, 1], atol=0):
        header, rows = f"{header},width_left,width_right", np.c_[rows, edges]
    if track.banking is not None:
        header, rows = f"{header},up_x,up_y,up_z", np.c_[rows, track.banking]
    decimals = max(3, round(8.5 - np.log10(track.length)))
    with atomic_write(path) as draft:
        np.savetxt(
            draft,
            rows.round(decimals) + 0.0,
            f"%.{decimals}f",
            ",",
            header=header,
            footer=footer,
            comments="",
        )
