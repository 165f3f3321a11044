"""Undo the perspective of a photographed sheet.

Corners are (4, 2), clockwise as seen in the picture, from the top left.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import Array, as_complex, dot, norm, unit

FILM_DIAGONAL_MM = 43.27  # of 35 mm film, in whose terms cameras state their focal length
USUAL_FOCAL_LENGTH_MM = 28  # a phone's main lens has 24 to 30
USUAL_FOCAL_SPREAD = 0.3  # the standard deviation of its logarithm: people also zoom
STATED_FOCAL_SPREAD = 0.03  # EXIF gives whole millimetres
SKEW_SPREAD = 0.004  # the cosine between the sides that a pixel or so of error in the corners gives
_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


@dataclass(frozen=True, eq=False)
class Homography:
    """A projective map of the plane. Call it with points (..., 2)."""

    matrix: Array

    @classmethod
    def from_corners(cls, corners: Array) -> Self:
        """The map from the unit square to a quadrilateral."""
        first, second, third, fourth = np.c_[corners, np.ones(4)]
        a, b, c = np.linalg.solve(np.c_[second, fourth, -first], third)
        return cls(np.c_[a * second - c * first, b * fourth - c * first, c * first] / c)

    @classmethod
    def from_scale(cls, scale: Array | float, shift: Array | float = 0) -> Self:
        """Scale each axis about the corner of the first pixel, and then shift."""
        matrix = np.eye(3)
        matrix[[0, 1], [0, 1]] = scale
        matrix[:2, 2] = shift + (scale - 1) / 2
        return cls(matrix)

    @property
    def inverse(self) -> "Homography":
        return Homography(np.linalg.inv(self.matrix))

    def __matmul__(self, first: "Homography") -> "Homography":
        return Homography(self.matrix @ first.matrix)

    def __call__(self, points: Array) -> Array:
        mapped = points @ self.matrix[:, :2].T + self.matrix[:, 2]
        return mapped[..., :2] / mapped[..., 2:]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A rectangle in a picture, and the grid of pixels that shows it from straight above."""

    corners: Array
    """In the picture's own pixels."""
    size: tuple[int, int]
    """The grid's width and height."""

    @property
    def to_source(self) -> Homography:
        """From the grid's pixels to the picture's own."""
        to_unit_square = Homography.from_scale(1 / np.array(self.size), 0.5)
        return Homography.from_corners(self.corners) @ to_unit_square


@dataclass(frozen=True, eq=False)
class Lens:
    """What is known of the camera, from the frame of its photo."""

    frame: Array
    """The photo's corners."""
    focal_length_mm: float | None = None
    """In terms of 35 mm film, if the file states it."""

    def aspect(self, corners: Array) -> float:
        """The width over the height of the rectangle that is seen with these corners.

        After Zhang and He, "Whiteboard scanning and image enhancement" (2007): the focal length is the one at which
        the sides are perpendicular in space. Where two sides are parallel in the photo, every focal length does
        that. So this takes the most probable one, under a log-normal prior.
        """
        diagonal = norm(self.frame[2] - self.frame[0])
        on_film = (corners - self.frame.mean(axis=0)) * FILM_DIAGONAL_MM / diagonal
        sides = Homography.from_corners(on_film).matrix.T[:2]
        deviations = np.linspace(-5, 5, 1001)
        spread = STATED_FOCAL_SPREAD if self.focal_length_mm else USUAL_FOCAL_SPREAD
        focal_lengths = (self.focal_length_mm or USUAL_FOCAL_LENGTH_MM) * np.exp(spread * deviations)
        across, down = sides[:, None] * np.c_[np.ones((len(deviations), 2)), focal_lengths]
        skews = dot(unit(across), unit(down))
        best = np.argmin((skews / SKEW_SPREAD) ** 2 + deviations**2)
        return float(norm(across[best]) / norm(down[best]))


def box_corners(low: Array, high: Array) -> Array:
    """The corners of an upright rectangle, from its least and greatest x and y."""
    return low + _UNIT_SQUARE * (high - low)


def side_vectors(corners: Array) -> Array:
    """From each corner to the next: (..., 4, 2)."""
    return np.roll(corners, -1, axis=-2) - corners


def ordered_corners(points: Array) -> Array:
    """Four points in any order, as corners. The top side is the one that runs most nearly to the right."""
    clockwise = points[np.argsort(np.angle(as_complex(points - points.mean(axis=0))))]
    sides = unit(side_vectors(clockwise))
    rightward = sides[:, 0] - np.roll(sides[:, 0], 2)
    return np.roll(clockwise, -rightward.argmax(), axis=0)


def depths(corners: Array, points: Array) -> Array:
    """How far `points` (..., 2) lie inside a convex quadrilateral. It is negative outside."""
    directions = as_complex(unit(side_vectors(corners)))
    return ((as_complex(points)[..., None] - as_complex(corners)) / directions).imag.min(axis=-1)


def corner_sines(corners: Array) -> Array:
    """The sine of the turn at each corner, (..., 4). They all have one sign if the shape is convex."""
    directions = as_complex(unit(side_vectors(corners)))
    return (np.roll(directions, -1, axis=-1) * directions.conj()).imag
