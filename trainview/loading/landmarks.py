"""Knowing a road again by a saved lap's landmarks.

A picture that is traced again, by another version or with other options, gives the same road with a slightly
different centre line, scale and start. So the landmarks are fitted to the road before they are compared with it.
"""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array, dot, norm, unit
from trainview.formats.lap_file import LANDMARKS
from trainview.track.map_matching import project_points
from trainview.track.spline import Track

SAME_PLACE_CARS = 0.5
MAX_ASIDE_WIDTHS = 0.3  # two tracings of one road's middle differ by less
MAX_SLIP_LAPS = 0.01  # along the line: a corner that is cut differently shifts every landmark after it
MAX_SCALE_RATIO = 1.5  # a nominal scale comes from the road's width, which its walls can change by a third
STARTS_PER_LANDMARK = 32  # tried on a loop; they are then much closer together than the slip
ICP_ITERATIONS = 3


@dataclass(frozen=True, eq=False)
class LandmarkFit:
    """A point p (2,) of the lap goes to `scale * p + shift` on the road."""

    scale: float
    shift: Array


def landmarks_of(track: Track) -> Array:
    """(LANDMARKS, 2) places in plan, evenly spaced from the start."""
    return track.position(_distances(track))[:, :2]


def fit_landmarks(landmarks: Array, track: Track, car_length: float) -> LandmarkFit | None:
    """The scale and shift that lay landmarks on the track in its own direction, or None if it is another road."""
    if norm(landmarks - landmarks_of(track)).max() < SAME_PLACE_CARS * car_length:
        return LandmarkFit(1, np.zeros(2))
    centroid = landmarks.mean(axis=0)
    shape = landmarks - centroid
    if not shape.any():
        return None
    max_aside = max(SAME_PLACE_CARS * car_length, MAX_ASIDE_WIDTHS * (track.width or 0))
    along, scale, centre, error = _best_start(shape, track)
    if error > max_aside + MAX_SLIP_LAPS * track.length or not 1 / MAX_SCALE_RATIO < scale < MAX_SCALE_RATIO:
        return None

    # Point-to-line ICP, in which sliding along the line is free.
    for _ in range(ICP_ITERATIONS):
        along = project_points(track, scale * shape + centre, along, MAX_SLIP_LAPS * track.length, 2)
        normals = unit(track.axes(along)[:, :2, 1])
        residuals = dot(track.position(along)[:, :2] - scale * shape - centre, normals)
        update = np.linalg.lstsq(np.c_[dot(shape, normals), normals], residuals)[0]
        scale += update[0]
        centre = centre + update[1:]
    return LandmarkFit(scale, centre - scale * centroid) if np.abs(residuals).max() < max_aside else None


def _best_start(shape: Array, track: Track) -> tuple[Array, float, Array, float]:
    """Fit centred landmarks to the track's own from each start, by least squares.

    Returns the best start's distances (LANDMARKS,), its scale, its centre (2,) and its largest error.
    """
    starts = np.linspace(0, track.length, STARTS_PER_LANDMARK * LANDMARKS, endpoint=False)
    along = (starts if track.closed else starts[:1])[:, None] + _distances(track)
    places = track.position(along)[..., :2]
    centres = places.mean(axis=1, keepdims=True)
    scales = np.abs(dot(places - centres, shape).sum(axis=1)) / np.sum(shape**2)
    errors = norm(places - centres - scales[:, None, None] * shape).max(axis=1)
    best = errors.argmin()
    return along[best], float(scales[best]), centres[best, 0], float(errors[best])


def _distances(track: Track) -> Array:
    return np.arange(LANDMARKS) * track.length / LANDMARKS
