"""Whether a train's own coaches hide its lead car, as they do from a low camera that it has just passed."""

import numpy as np

from trainview.arrays import Array, dot
from trainview.track import car
from trainview.track.spline import Track

# The coaches stand in for a row of spheres. In car lengths:
SPHERE_OFFSETS = np.array([0.67, 1.05, 1.4, 1.9, 2.5, 3.2, 4, 5])  # behind the lead car's centre
SPHERE_RADIUS = 0.17  # it reaches a coach's corners


def hidden_by_coaches(track: Track, car_length: float, eyes: Array, distances: Array) -> Array:
    """For eyes (..., N, 3), and the lead car at `distances` (N,) along the track: (..., N)."""
    s = distances[:, None] - np.r_[0, SPHERE_OFFSETS] * car_length
    centres = track.position(s) + track.up(s) * car.HEIGHT / 2 * car_length
    to_spheres = centres[:, 1:] - centres[:, :1]
    to_eyes = eyes - centres[:, 0]
    ranges = np.sqrt(dot(to_eyes, to_eyes))[..., None]
    along = np.einsum("...nj,nkj->...nk", to_eyes / ranges, to_spheres)
    squared_misses = dot(to_spheres, to_spheres) - along**2
    is_between = (along > 0) & (along < ranges)
    return (is_between & (squared_misses < (SPHERE_RADIUS * car_length) ** 2)).any(axis=-1)
