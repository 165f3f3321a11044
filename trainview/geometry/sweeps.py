"""Cross-sections swept along tracks.

Tracks are sampled in chunks of equal size, so that drawing can cull a chunk or skip some of its samples.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.track import car
from trainview.track.spline import Track

CHUNK_STEPS = 16
CHUNK_SAMPLES = CHUNK_STEPS + 1  # neighbouring chunks each have the sample between them
STEP = 0.25  # car lengths between samples; a chord is then 0.004 off the tightest curve
MIN_CHUNKS = 4
MAX_CHUNKS = 8000  # for each track, which bounds the memory


@dataclass(frozen=True, eq=False)
class Spine:
    """The samples that a section is swept through. Arrays start with (chunks, CHUNK_SAMPLES)."""

    points: Array
    """(..., 3) in metres."""
    axes: Array
    """(..., 3, 3): columns forward, left and up, each one car length long."""
    distances: Array
    """Metres along the track."""
    along: Array
    """Car lengths along the track, stretched so that a lap is a whole number and patterns have no seam."""
    middle: Array
    """How far to the left the deck's middle is, in car lengths."""
    half_width: Array
    """Of the deck, in car lengths."""

    @classmethod
    def from_track(cls, track: Track, car_length: float) -> Self:
        chunks = int(np.clip(track.length / (car_length * STEP * CHUNK_STEPS), MIN_CHUNKS, MAX_CHUNKS))
        fractions = (np.arange(chunks)[:, None] + np.linspace(0, 1, CHUNK_SAMPLES)) / chunks
        distances = fractions * track.length
        middle, half_width = car.deck_span(track, car_length, distances)
        return cls(
            points=track.position(distances),
            axes=track.axes(distances) * car_length,
            distances=distances,
            along=fractions * round(track.length / car_length),
            middle=middle / car_length,
            half_width=half_width / car_length,
        )

    @classmethod
    def join(cls, spines: Sequence["Spine"]) -> Self:
        """Several tracks as one spine, so that they take one draw call."""
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(spine, name) for spine in spines]) for name in names))

    def __len__(self) -> int:
        return len(self.points)

    def offsets(self, aside: Array, above: Array) -> Array:
        """A section's S vectors in the world's axes, (chunks, CHUNK_SAMPLES, S, 3).

        `aside` (to the left) and `above` are in car lengths, and broadcast to (chunks, CHUNK_SAMPLES, S).
        """
        left = self.axes[:, :, None, :, 1]
        up = self.axes[:, :, None, :, 2]
        return left * aside[..., None] + up * above[..., None]

    def swept(self, aside: Array, above: Array) -> Array:
        """A section's points at every sample, in the shape of `offsets`."""
        return self.points[:, :, None] + self.offsets(aside, above)

    def uvs(self, across: Array) -> Array:
        """(chunks, CHUNK_SAMPLES, S, 2), where u is `along` and v is `across`."""
        return stacked(self.along[..., None], across)


class SweptMesh(Mesh):
    """A mesh whose vertices form a grid (chunks, CHUNK_SAMPLES, S).

    The section is S / 2 strips. Each strip is its right edge and then its left edge, seen from the front.
    """

    @classmethod
    def from_sections(
        cls, grid: Array, material: Material, *, normals: ArrayLike, uvs: ArrayLike, **values: ArrayLike
    ) -> Self:
        chunks, _, section_size, _ = grid.shape
        samples = CHUNK_SAMPLES * np.arange(chunks)[:, None] + np.arange(CHUNK_STEPS)
        faces = strip_indices(samples.ravel(), np.ones(1, int), section_size)
        return cls.from_grid(grid, faces, material, normals=normals, uvs=uvs, **values)

    @property
    def grid(self) -> Array:
        """The vertices as (chunks, CHUNK_SAMPLES, S, 3)."""
        section_size = self.faces[0, 1]  # the first triangle's second vertex starts the second section
        return self.vertices.reshape(-1, CHUNK_SAMPLES, section_size, 3)


def strip_indices(samples: Array, strides: Array, section_size: int) -> Array:
    """The triangles that join each of (N,) samples to the one `strides` further on, as (N, 3 * S) indices."""
    in_section, in_next = _strip_pattern(section_size)
    return (samples * section_size)[:, None] + in_section + strides[:, None] * in_next


@cache
def _strip_pattern(section_size: int) -> tuple[Array, Array]:
    """For each index of two triangles a strip: its place in the section, and its step to the next section."""
    right_edges = np.arange(0, section_size, 2)
    in_section = right_edges[:, None] + [0, 0, 1, 0, 1, 1]
    in_next = np.tile([0, 1, 1, 0, 1, 0], len(right_edges)) * section_size
    return in_section.ravel(), in_next


def stacked(*components: ArrayLike) -> Array:
    """Arrays that broadcast together, as the components of one array (..., len(components))."""
    return np.stack(np.broadcast_arrays(*components), axis=-1)
