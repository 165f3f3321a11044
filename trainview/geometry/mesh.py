"""The triangle mesh, which drawing and exports share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import UP, Array, cross, norm, unit
from trainview.geometry.decimation import cluster_vertices
from trainview.geometry.material import MODEL, Material

MIN_FACE_AREA = 1e-12  # for a model of unit length; a smaller triangle is a rounding error
UNTINTED_WHITE = (1.0, 1.0, 1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles with normals, UVs, vertex colours and a material.

    Scenery is in metres, in the world's frame. A model of a body is about one unit long, with its nose to +x.
    A model that stands has its feet at z = 0.
    """

    vertices: Array
    """(V, 3)"""
    faces: Array
    """(F, 3) indices of vertices, anticlockwise from the front."""
    colours: Array
    """(V, 4): red, green, blue, and how much the body's own colour tints them. Each is from 0 to 1."""
    frames: Array | None = None
    """(frames, V, 3): the vertices at even times in an animation that loops."""
    seconds: float = 0
    """How long the animation takes, or 0 if it has no pace of its own."""
    material: Material = MODEL
    given_normals: Array | None = None
    given_uvs: Array | None = None
    attributes: Mapping[str, Array] = field(default_factory=dict)
    """What else the material's shader needs for each vertex, each (V, components)."""
    parts: tuple["Mesh", ...] = ()
    """For a model from a file: the same shape with its textures, normals and alpha. See `geometry.parts`."""

    @classmethod
    def from_grid(
        cls,
        vertices: Array,
        faces: Array,
        material: Material,
        *,
        normals: ArrayLike,
        uvs: ArrayLike,
        colours: ArrayLike = UNTINTED_WHITE,
        **attributes: ArrayLike,
    ) -> Self:
        """From vertices (..., 3), and values (..., components) that broadcast to them.

        `faces` index the flattened vertices.
        """

        def per_vertex(values: ArrayLike) -> Array:
            components = np.shape(values)[-1]
            return np.broadcast_to(values, (*vertices.shape[:-1], components)).reshape(-1, components)

        return cls(
            vertices.reshape(-1, 3),
            faces.reshape(-1, 3),
            per_vertex(colours),
            material=material,
            given_normals=per_vertex(normals),
            given_uvs=per_vertex(uvs),
            attributes={name: per_vertex(values) for name, values in attributes.items()},
        )

    @classmethod
    def join(cls, *parts: "Mesh") -> Self:
        """One model from its parts, with the first part's material and pace. Normals and UVs are derived."""
        first = parts[0]
        offsets = np.cumsum([0, *(len(part.vertices) for part in parts)])
        return cls(
            np.vstack([part.vertices for part in parts]),
            np.vstack([part.faces + offset for part, offset in zip(parts, offsets)]),
            np.vstack([part.colours for part in parts]),
            None if first.frames is None else np.hstack([part.posed for part in parts]),
            first.seconds,
            first.material,
        )

    @cached_property
    def normals(self) -> Array:
        """(V, 3) unit vectors. If none were given, each is the area-weighted mean over the vertex's faces."""
        if self.given_normals is not None:
            return self.given_normals
        sums = np.zeros(self.vertices.shape)
        np.add.at(sums, self.faces, self._area_vectors()[:, None])
        sums[norm(sums) < MIN_FACE_AREA] = UP  # the vertex is in no face, or its faces cancel out
        return unit(sums)

    @cached_property
    def uvs(self) -> Array:
        """(V, 2). If none were given, a planar projection along the mesh's thinnest axis, from 0 to 1."""
        if self.given_uvs is not None:
            return self.given_uvs
        extents = np.ptp(self.vertices, axis=0)
        projected = np.delete(self.vertices - self.vertices.min(axis=0), extents.argmin(), axis=1)
        return projected / (extents.max() or 1)

    @property
    def areas(self) -> Array:
        """(F,)"""
        return norm(self._area_vectors())

    @property
    def has_glass(self) -> bool:
        """Whether things can be seen through one of its parts."""
        return any(part.material.alpha_mode == "blend" for part in self.parts)

    @property
    def posed(self) -> Array:
        """(frames, V, 3). A mesh with no animation has one frame."""
        return self.vertices[None] if self.frames is None else self.frames

    def at(self, phases: Array) -> Array:
        """The vertices at (N,) phases of the animation, in cycles: (N, V, 3), or (V, 3) if it has none."""
        if self.frames is None:
            return self.vertices.astype(np.float32)
        return blended_frames(self.frames, phases)

    def tinted_colours(self, tints: Array) -> Array:
        """The vertices' RGBA (N, V, 4), for bodies whose own RGBA is (N, 4)."""
        factors, offsets = self._tint_terms
        return tints[:, None].astype(np.float32) * factors + offsets

    def without_degenerate_faces(self) -> Self:
        return replace(self, faces=self.faces[self.areas > MIN_FACE_AREA])

    def decimated(self, cells: int) -> "Mesh":
        """A simpler model, by vertex clustering on a grid with `cells` cells along its length."""
        faces, position_sources, colour_sources = cluster_vertices(
            self.vertices, self.faces, self.colours, cells
        )
        posed = self.posed[:, position_sources].astype(np.float32)
        frames = None if self.frames is None else posed
        return Mesh(posed[0], faces, self.colours[colour_sources], frames, self.seconds, self.material)

    def _area_vectors(self) -> Array:
        """(F, 3): each face's normal times its area."""
        a, b, c = self.vertices[self.faces.T]
        return cross(b - a, c - a) / 2

    @cached_property
    def _tint_terms(self) -> tuple[Array, Array]:
        """A vertex's RGBA is the tint times the first of these, plus the second. Both are (V, 4)."""
        rgb = self.colours[:, :3].astype(np.float32)
        weights = self.colours[:, 3:].astype(np.float32)
        factors = np.hstack([rgb * weights, np.ones_like(weights)])
        offsets = np.hstack([rgb * (1 - weights), np.zeros_like(weights)])
        return factors, offsets


def blended_frames(frames: Array, phases: Array) -> Array:
    """Values (N, V, 3) at (N,) phases, in cycles, of a loop of frames (frames, V, 3)."""
    count = len(frames)
    whole, fraction = np.divmod(phases % 1 * count, 1)
    index = whole.astype(int)
    before = frames[index % count]
    after = frames[(index + 1) % count]
    return before + (after - before) * fraction.astype(np.float32)[:, None, None]
