"""A road's width at each point of its centre line."""

import numpy as np
from scipy import ndimage

from trainview.arrays import Array
from trainview.tracing.refinement import edge_distances
from trainview.tracing.sampling import profile_points, right_normals, sample_nearest
from trainview.tracing.segmentation import Foreground
from trainview.track import polyline

SEARCH_WIDTHS = 1.8  # to each side. Where no edge is so near, the road crosses itself or is joined by another
MEDIAN_WIDTHS = 5  # the filter's length, which passes over a gate, a disc or a crossing
SMOOTHING_WIDTHS = 0.7
MIN_MEASURED_SHARE = 0.2
EVEN_SPREAD = 0.04  # of the width, plus a pixel: a road that varies less was drawn with one width
PROFILE_STEP_PX = 0.5
MAX_PROFILES = 300


def road_widths(points: Array, closed: bool, width: float, foreground: Foreground) -> Array:
    """(N,) for evenly spaced points. Where the road is drawn by its edges, these are between their inner faces."""
    normals = right_normals(points, closed)
    limit = SEARCH_WIDTHS * width
    left, right = (edge_distances(foreground.coverage, points, side * normals, 0, limit) for side in (-1, 1))
    widths = 2 * np.fmin(left, right) + np.minimum(np.nan_to_num(np.abs(left - right)), 0.2 * width)
    is_measured = np.isfinite(left + right)
    if is_measured.mean() < MIN_MEASURED_SHARE:
        return np.full(len(points), width)
    index = np.arange(len(points))
    widths = np.interp(index, index[is_measured], widths[is_measured], period=len(points) if closed else None)
    per_width = width * len(points) / polyline.distances(points)[-1]
    mode = polyline.filter_mode(closed)
    widths = ndimage.median_filter(widths, min(round(MEDIAN_WIDTHS * per_width), len(points)) | 1, mode=mode)
    widths = ndimage.gaussian_filter1d(widths, SMOOTHING_WIDTHS * per_width, mode=mode)
    if np.ptp(np.percentile(widths, [3, 97])) < 2 * EVEN_SPREAD * width + 1:
        widths[:] = width
    if foreground.edge_mask is not None and not foreground.joins_marks:
        widths += _to_inner_faces(points, normals, widths, foreground.edge_mask)
    return widths


def _to_inner_faces(points: Array, normals: Array, widths: Array, edge_mask: Array) -> float:
    """How much wider the space between the edges' ink is than `widths`, which may include that ink."""
    stride = len(points) // MAX_PROFILES + 1
    points, normals, halves = points[::stride], normals[::stride], widths[::stride] / 2
    offsets = np.arange(0, 1.5 * halves.max() + 4, PROFILE_STEP_PX)
    correction = 0.0
    for side in (-1, 1):
        ink = sample_nearest(edge_mask, profile_points(points, side * normals, offsets))
        faces = offsets[1:] - PROFILE_STEP_PX / 2 - halves[:, None]
        misses = np.where(
            ink[:, 1:] & ~ink[:, :-1] & (np.abs(faces) < halves[:, None] / 2 + 2), faces, np.inf
        )
        nearest = misses[np.arange(len(misses)), np.abs(misses).argmin(axis=1)]
        correction += np.median(nearest[np.isfinite(nearest)]) if np.isfinite(nearest).mean() > 0.5 else 0
    return correction
