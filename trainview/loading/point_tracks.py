"""Tracks as tables of points, read and written."""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, as_points, cross, norm, ragged
from trainview.errors import InputError
from trainview.formats.logs.record import Log
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import TrackOptions
from trainview.track import polyline
from trainview.track.centre_line import MAX_AIMED_GAP_SHARE, fit_centre_line
from trainview.track.spline import Track

OPEN = "# open line"  # written only where the ends are near enough to be taken for a loop's
GPS_NOISE = 1.0  # metres
SMALL_SITE = 300  # of that: on a smaller site a receiver must be a better one, or its log is of no use
ARC_STEP = np.radians(4)
MAX_ARC_POINTS = 1_000_000


def track_from_log(log: Log, options: TrackOptions) -> TrackSource:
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
    line = fit_centre_line(points, log.channels.get("t") if "x y" in log else None, closed, accuracy)
    track = Track.from_points(line.points, line.closed, _width(log), _banking(log, points, line.points))
    if options.length:
        scale = options.length / track.plan_length
        track = track.transformed(lambda points: points * scale, scale)
    note = "; ".join([log.note, *line.remarks])
    return TrackSource(track=track, has_heights="z" in log, note=note, name=log.name, origin=log.origin)


def along_arcs(log: Log) -> Array:
    """Points along a list of arcs that sets out east from the origin. If it all but closes, it is made to."""
    lengths = log["length"] if "length" in log else np.diff(log["distance"])
    bends = log["curvature"][: len(lengths)]
    parts: Array = np.ceil(np.abs(lengths * bends) / ARC_STEP + 200 * lengths / max(lengths.sum(), 1e-30))
    if lengths.min() < 0 or not 0 < parts.sum() < MAX_ARC_POINTS:
        raise InputError(
            "its lengths are negative, or it winds too far. Give metres, and curvatures in rad/m."
        )
    arc = ragged(parts.astype(int))[0]
    steps: Array = lengths[arc] / parts[arc]
    turns: Array = steps * bends[arc]
    chords = steps * np.sinc(turns / (2 * np.pi)) * np.exp(1j * (np.cumsum(turns) - turns / 2))
    places: Array = np.r_[0, np.cumsum(chords)]
    aligned = np.cos(turns.sum()) > 0.9 and abs(places[-1].imag) > abs(places[-1].real) / 4
    if aligned and abs(places[-1]) < MAX_AIMED_GAP_SHARE / 3 * lengths.sum():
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
    apart, near = map(np.asarray, KDTree(given).query(points, 2))
    return np.einsum("nk,nkd->nd", apart[:, ::-1] + 1e-30, ups[near]) / (
        apart.sum(axis=1, keepdims=True) + 2e-30
    )
