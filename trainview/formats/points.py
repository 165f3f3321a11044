"""Tracks as tables of points, read and written."""

from pathlib import Path

import numpy as np

from trainview.arrays import Array, dot, norm, unit
from trainview.errors import InputError
from trainview.formats.tables import Table
from trainview.outputs import whole
from trainview.scene.draft import Draft
from trainview.scene.spec import TrackOptions
from trainview.track import polyline
from trainview.track.corners import without_overshoot
from trainview.track.spline import Track

OPEN = "# open line"  # written only where the ends are near enough to be taken for a loop's
REPEATED = 1e-4  # of the mean step: points this close are one point, written twice
DOUBLING_BACK = np.radians(178)
SHORT_OF_START = 0.06  # of the length: a loop may stop this far short, if it is heading for its start


def read_points(path: Path, options: TrackOptions) -> Draft:
    table = Table.read(path)
    if not (table.has("x") and table.has("y")):
        raise InputError("it has no x and y columns. Put x,y or x,y,z on a row above the numbers.")
    if options.picture_width or options.line_width:
        raise InputError("picture_width and line_width scale pictures. Use length for a table.")
    names = [name for name in ("x", "y", "z") if table.has(name)]
    points = table.numbers([table.names.index(name) for name in names])
    width = float(np.median(table.numbers([table.names.index("width")]))) if table.has("width") else None
    steps = norm(np.diff(points, axis=0))
    same = REPEATED * steps.sum() / max(len(steps), 1)
    points = points[np.r_[True, steps > same]]
    if len(points) < 2:
        raise InputError("all its points are in one place. Check that x and y are the right columns.")
    closed = options.closed if options.closed is not None else OPEN not in table.comments and is_loop(points)
    if closed and norm(points[-1] - points[0]) <= same:
        points = points[:-1]
    if (back := polyline.turns(points, closed) > DOUBLING_BACK).any():
        x, y = points[back.argmax(), :2]
        raise InputError(
            f"it doubles back on itself at ({x:g}, {y:g}). Keep one way only: a train shuttles by itself."
        )
    if (options.length or options.elevation) and not np.ptp(points[:, :2], axis=0).any():
        raise InputError("seen from above it is one point. Leave out length and elevation.")
    track = Track.from_points(without_overshoot(points, closed), closed, width)
    if options.length:
        scale = options.length / track.plan_length
        track = Track.from_points(track.points * scale, closed, width and width * scale)
    return Draft(track=track, has_heights="z" in names, note=", ".join(names))


def is_loop(points: Array) -> bool:
    """Whether the way back to the first point is just one more step, or short and straight ahead."""
    steps = np.diff(points, axis=0)
    length, back = norm(steps).sum(), points[0] - points[-1]
    if len(points) < 4 or norm(back) > 0.4 * length:
        return False
    straight = dot(unit(steps[[0, -1]]), unit(back)).min() > 0.7
    return bool(
        norm(back) <= 1.5 * np.percentile(norm(steps), 90)
        or (straight and norm(back) < SHORT_OF_START * length)
    )


def write_points(track: Track, path: Path) -> None:
    """Write x, y, z in metres, and a road's width. A loop ends on its first point again."""
    rows = polyline.joined(track.points, track.closed)
    footer = OPEN if not track.closed and is_loop(rows) else ""
    header = "x,y,z,width" if track.width else "x,y,z"
    rows = np.pad(rows, ((0, 0), (0, 1)), constant_values=track.width) if track.width else rows
    decimals = max(3, round(8.5 - np.log10(track.length)))
    with whole(path) as draft:
        np.savetxt(
            draft,
            rows.round(decimals) + 0.0,
            f"%.{decimals}f",
            ",",
            header=header,
            footer=footer,
            comments="",
        )
