"""Shape descriptors of a polyline (N, 2), which tell a track from a frame, a circle or an outline."""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, as_complex
from trainview.tracing.sampling import right_normals
from trainview.track import polyline

CIRCLE_SAMPLES = 240  # all pairs of these are compared
CIRCLE_SPAN = 12  # samples between the three points that fix a circle: a twentieth of the line
SAME_CENTRE_RADII = 0.06  # centres this near to each other belong to one circle
MIN_ARC_RAD = 2.0  # about a third of a turn; a track's own corners are mostly shorter
DIRECTION_CHORDS = 150  # a direction is measured over one of this many parts, which evens out pixel steps
AXIS_TOLERANCE_RAD = np.radians(5)  # allows for a hand-drawn or photographed frame
ABREAST_SAMPLES = 300
MAX_LANE_EXTENTS = 0.07
OUTLINE_TOLERANCE = 0.25  # of the mean breadth: how much a road's width may vary


def circular_share(points: Array, closed: bool, length: float) -> float:
    """The share of a line that lies on long circular arcs. Each sample votes for its local circle's centre."""
    step = length / CIRCLE_SAMPLES
    samples = as_complex(polyline.resample(points, closed, step))
    behind = np.roll(samples, CIRCLE_SPAN) - samples
    ahead = np.roll(samples, -CIRCLE_SPAN) - samples
    # The circumcentre of the triangle 0, `behind`, `ahead`.
    cross_product = (behind.conj() * ahead).imag
    to_centre = (abs(behind) ** 2 * ahead - abs(ahead) ** 2 * behind) / (2j * cross_product + 1e-9)
    centres = samples + to_centre
    radii = abs(to_centre)
    votes = (abs(centres - centres[:, None]) < SAME_CENTRE_RADII * radii).sum(axis=0)
    return float(np.mean(votes * step > MIN_ARC_RAD * radii))


def rectilinear_share(points: Array) -> float:
    """The share of an evenly sampled line that runs along its two main axes, which are at right angles."""
    span = max(len(points) // DIRECTION_CHORDS, 1)
    directions = np.angle(as_complex(points[span:] - points[:-span]))
    # Multiplying the angles by four makes directions that are a right angle apart equal.
    folded = np.exp(4j * directions)
    deviations = np.abs(np.angle(folded / (folded.mean() or 1))) / 4
    return float(np.mean(deviations < AXIS_TOLERANCE_RAD))


def outline_share(loop: Array, length: float) -> float:
    """The share of a loop that faces another part of itself at its mean breadth, as an open road's outline does."""
    vertices = as_complex(loop)
    twice_area = abs((vertices.conj() * np.roll(vertices, -1)).imag.sum())  # the shoelace formula
    breadth = twice_area / length
    across = right_normals(loop, True) * breadth
    distances, _ = KDTree(loop).query(np.stack([loop + across, loop - across]))
    return float(np.mean(np.min(distances, axis=0) < OUTLINE_TOLERANCE * breadth))


def abreast_share(points: Array, length: float) -> float:
    """The share of a loop that has another part of itself close beside it, going the same way, as lanes do."""
    samples = as_complex(polyline.resample(points, True, length / ABREAST_SAMPLES))
    headings = np.roll(samples, -1) - samples
    index = np.arange(len(samples))
    is_far_along = (
        np.abs((index - index[:, None] + len(index) // 2) % len(index) - len(index) // 2) > len(index) / 5
    )
    is_near = np.abs(samples - samples[:, None]) < MAX_LANE_EXTENTS * np.hypot(*np.ptp(points, axis=0))
    is_parallel = np.abs(np.angle(headings * headings[:, None].conj())) < np.pi / 6
    return float((is_far_along & is_near & is_parallel).any(axis=1).mean())
