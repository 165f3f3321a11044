"""Where a skeleton stops short: at a sharp tip, whose legs merge before they meet, and under an end's marker."""

import numpy as np
from scipy import ndimage

from trainview.arrays import Array, as_complex, as_points, norm, unit_circle
from trainview.tracing.refinement import edge_distances
from trainview.tracing.sampling import sample_nearest
from trainview.tracing.segmentation import EDGE_COVERAGE
from trainview.track import polyline

LEG_WIDTHS = (2.5, 6)  # from the turn: the stretch of each leg that gives its direction
MIN_TURN_RAD = np.radians(115)
MAX_TIP_WIDTHS = 8  # beyond the turn. The legs of a 7° tip merge for so long
MIN_GAIN_WIDTHS = 0.25
MARKER_RADII_WIDTHS = np.geomspace(0.7, 4, 12)
MIN_MARKER_CONTRAST = 45  # in RGB, nearly all round its rim


def with_sharp_tips(points: Array, closed: bool, width: float, coverage: Array) -> Array:
    """Evenly spaced points (N, 2), with each sharp turn carried on to where its legs meet, as far as there is ink."""
    step = polyline.distances(points)[-1] / len(points)
    near, far = (max(round(reach * width / step), count) for reach, count in zip(LEG_WIDTHS, (3, 6)))
    path = as_complex(points)
    turns = np.abs(np.angle((np.roll(path, -near) - path) * (path - np.roll(path, near)).conj()))
    if not closed:
        turns[:far] = turns[-far:] = 0
    is_peak = turns == ndimage.maximum_filter1d(turns, 2 * far + 1, mode="wrap")
    for apex in np.flatnonzero(is_peak & (turns > MIN_TURN_RAD / 1.3)):
        before, entry, exit_, after = path.take(apex + np.array([-far, -near, near, far]), mode="wrap")
        inward, outward = entry - before, exit_ - after
        sine = (inward.conjugate() * outward).imag
        if abs(np.angle(-inward.conjugate() * outward)) < MIN_TURN_RAD or not sine:
            continue
        to_meeting = ((exit_ - entry).conjugate() * outward).imag / sine
        onward = entry + to_meeting * inward - path[apex]
        if to_meeting < 0 or not onward:
            continue
        origin, direction = as_points([path[apex]]), as_points([onward / abs(onward)])
        to_edge = edge_distances(coverage, origin, direction, 0, MAX_TIP_WIDTHS * width)[0]
        gain = min(abs(onward), to_edge - width / 2)
        if np.isfinite(to_edge) and gain > MIN_GAIN_WIDTHS * width:
            tip = path[apex] + gain * onward / abs(onward)
            legs = np.r_[np.linspace(entry, tip, near, endpoint=False), np.linspace(tip, exit_, near + 1)]
            if sample_nearest(coverage, as_points(legs)).min() >= EDGE_COVERAGE:
                path.put(apex + np.arange(-near, near + 1), legs, mode="wrap")
    return as_points(path)


def to_end_markers(points: Array, width: float, pixels: Array) -> Array:
    """An open line, carried on to the middle of a disc that covers either end, as on a map of a route."""
    for _ in range(2):
        points = points[::-1]
        end, before = as_complex(points[[-1, -min(4, len(points))]])
        radii = max(width, 4) * MARKER_RADII_WIDTHS[:, None]
        centres = end + (end - before) / abs(end - before) * (radii + width * np.linspace(-0.5, 1, 4))
        rim = unit_circle(16)
        middle, inside, outside = (
            sample_nearest(pixels, as_points(centres[..., None] + share * radii[..., None] * rim)).astype(
                float
            )
            for share in (0.3, 0.65, 1.3)
        )
        unevenness = norm(inside - middle.mean(axis=2, keepdims=True))
        contrasts = np.percentile(norm(inside - outside) - unevenness, 20, axis=2)
        if contrasts.max() > MIN_MARKER_CONTRAST:
            points = np.vstack([points, as_points(centres[contrasts > 0.8 * contrasts.max()].mean())])
    return points
