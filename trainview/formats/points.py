"""Tracks as tables of points, read and written."""

from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, as_points, cross, norm, ragged
from trainview.errors import InputError
from trainview.formats.logs import Log
from trainview.outputs import whole
from trainview.scene.draft import Draft
from trainview.scene.spec import TrackOptions
from trainview.track import polyline
from trainview.track.outline import SHORT_OF_START, is_loop, outline
from trainview.track.spline import Track

OPEN = "# open line"  # written only where the ends are near enough to be taken for a loop's
GPS_NOISE = 1.0  # metres
SMALL_SITE = 300  # of that: on a smaller site a receiver must be a better one, or its log is of no use
ARC_STEP = np.radians(4)
MOST_ARC_POINTS = 1_000_000


def draft_of(log: Log, options: TrackOptions) -> Draft:
    if options.picture_width or options.line_width:
        raise InputError("picture_width and line_width scale pictures. Use length for a table.")
    if "x y" not in log and "curvature" not in log:
        raise InputError("it has no positions, so it is not a track. Give it with --run, beside a track.")
    points = log.stacked("x y z") if "x y" in log else along_arcs(log)
    if (options.length or options.elevation) and not np.ptp(points[:, :2], axis=0).any():
        raise InputError("seen from above it is one point. Leave out length and elevation.")
    surveyed = log.origin and ("t" in log or "z" in log)
    accuracy = min(GPS_NOISE, np.ptp(points[:, :2], axis=0).max() / SMALL_SITE) if surveyed else 0
    closed = False if options.closed is None and OPEN in log.comments else options.closed
    line = outline(points, log.channels.get("t") if "x y" in log else None, closed, accuracy)
    track = Track.from_points(line.points, line.closed, _width(log), _banking(log, points, line.points))
    if options.length:
        scale = options.length / track.plan_length
        track = track.moved(lambda points: points * scale, scale)
    note = "; ".join([log.note, *line.remarks])
    return Draft(track=track, has_heights="z" in log, note=note, name=log.name, origin=log.origin)


def along_arcs(log: Log) -> Array:
    """Points along a list of arcs that sets out east from the origin. If it all but closes, it is made to."""
    lengths = log["length"] if "length" in log else np.diff(log["distance"])
    bends = log["curvature"][: len(lengths)]
    parts = np.ceil(np.abs(lengths * bends) / ARC_STEP + 200 * lengths / max(lengths.sum(), 1e-30))
    if lengths.min() < 0 or not 0 < parts.sum() < MOST_ARC_POINTS:
        raise InputError(
            "its lengths are negative, or it winds too far. Give metres, and curvatures in rad/m."
        )
    arc = ragged(parts.astype(int))[0]
    steps = lengths[arc] / parts[arc]
    turns = steps * bends[arc]
    chords = steps * np.sinc(turns / (2 * np.pi)) * np.exp(1j * (np.cumsum(turns) - turns / 2))
    places = np.r_[0, np.cumsum(chords)]
    aligned = np.cos(turns.sum()) > 0.9 and abs(places[-1].imag) > abs(places[-1].real) / 4
    if aligned and abs(places[-1]) < SHORT_OF_START / 3 * lengths.sum():
        places -= places[-1] * np.r_[0, np.cumsum(steps)] / lengths.sum()
    return as_points(places)


def _width(log: Log) -> float | None:
    if "width" not in log and "left right" not in log:
        return None
    width = float(np.median(log["width"] if "width" in log else log["left"] + log["right"]))
    return width if width > 0 else None


def _banking(log: Log, given: Array, points: Array) -> Array | None:
    if "z up_x up_y up_z" not in log:
        return None
    ups = log.stacked("up_x up_y up_z")
    if np.median(norm(cross(ups, polyline.tangents(given, False)))) < 0.5 or norm(ups).min() < 0.5:
        raise InputError(
            "its up vectors are zero, or lie along the line. Export it again, or delete those columns."
        )
    apart, near = KDTree(given).query(points, 2)
    return np.einsum("nk,nkd->nd", apart[:, ::-1] + 1e-30, ups[near]) / (
        apart.sum(axis=1, keepdims=True) + 2e-30
    )


def write_points(track: Track, path: Path) -> None:
    """Write x, y, z in metres, a road's width, and any banking. A loop ends on its first point again."""
    rows = polyline.joined(track.points, track.closed)
    footer = OPEN if not track.closed and is_loop(rows) else ""
    header = "x,y,z,width" if track.width else "x,y,z"
    rows = np.pad(rows, ((0, 0), (0, 1)), constant_values=track.width) if track.width else rows
    if track.banking is not None:
        header, rows = f"{header},up_x,up_y,up_z", np.c_[rows, track.banking]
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
