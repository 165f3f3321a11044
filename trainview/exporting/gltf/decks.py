"""Decks, rails and barriers, with what deck.glsl paints on them as textures."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from trainview.arrays import UP, Array
from trainview.exporting.gltf import patterns
from trainview.exporting.gltf.patterns import Tile
from trainview.exporting.gltf.primitives import Finish, Geometry, Primitive
from trainview.geometry.mesh import Mesh
from trainview.geometry.sweeps import stacked
from trainview.geometry.tracks import Surface

PATTERNS = {Surface.RAILWAY: patterns.railway, Surface.ROAD: patterns.road}
TOP_TEXELS = (512, 256)  # along one car length, and across
KERB_TILE = Tile((0, 0), (1, 1), (128, 1))
# In car lengths. A road's width varies, so its texture is stretched over the plain asphalt between these two.
EDGE_ZONE = 0.2  # the kerb and the edge line
CENTRE_ZONE = 0.03  # half of the width that holds the dashes
MAX_PAINTED_HALF_WIDTH = 0.5
# Over a lap, the top sinks by this, so that a line which crosses itself on the level does not z-fight.
LAP_SINKING = 0.004
MIN_POLISHED_NORMAL_Z = 0.7


def deck_primitives(mesh: Mesh, car_length: float) -> Iterator[Primitive]:
    half_widths, surfaces = mesh.attributes["style"].T
    whole = Geometry(mesh.vertices, mesh.faces, mesh.normals)
    for surface in map(Surface, np.unique(surfaces).astype(int)):
        is_kept = surfaces[mesh.faces[:, 0]] == surface
        name = surface.name.lower()
        if surface in PATTERNS:
            half_width = min(float(np.median(half_widths[surfaces == surface])), MAX_PAINTED_HALF_WIDTH)
            tile = Tile((0, -half_width), (1, half_width), TOP_TEXELS, repeats=(True, False))
            texture = tile.baked(partial(PATTERNS[surface], half_width=half_width))
            yield Primitive(_top(mesh, is_kept, tile, car_length), Finish(name, texture=texture))
        elif surface is Surface.BARRIER:
            geometry = replace(whole, uvs=mesh.uvs).only(is_kept)
            yield Primitive(geometry, Finish(name, texture=KERB_TILE.baked(patterns.kerb)))
        elif surface is Surface.STEEL:
            is_polished = mesh.normals[mesh.faces[:, 0], 2] > MIN_POLISHED_NORMAL_Z
            tops, sides = (is_polished, patterns.RAIL_TOP_POLISH), (~is_polished, patterns.RAIL_SIDE_POLISH)
            for is_part, polish in (tops, sides):
                colour = np.multiply(mesh.material.base_colour, (*polish, 1))
                yield Primitive(whole.only(is_kept & is_part), Finish(name, tuple(colour.tolist())))
        else:
            yield Primitive(whole.only(is_kept), Finish(name, (*patterns.CONCRETE, 1)))


def _top(mesh: Mesh, is_kept: Array, tile: Tile, car_length: float) -> Geometry:
    """The faces that are kept, which are one strip. Unless the tile is as wide, it is cut lengthwise into five."""
    # Each pair of triangles starts with the right edge at one sample, and then the right edge at the next.
    right_edges, steps = np.unique(mesh.faces[is_kept][::2, :2], return_inverse=True)
    left_edges = right_edges + 1
    along = mesh.uvs[right_edges, :1]
    half_widths = mesh.attributes["style"][right_edges, :1]
    painted_half_width = tile.high[1]
    cuts = _cuts(half_widths)
    painted_cuts = _cuts(np.array([[painted_half_width]]))
    if np.allclose(half_widths, painted_half_width):
        cuts, painted_cuts = cuts[:, [0, -1]], painted_cuts[:, [0, -1]]

    shares = ((1 + cuts / half_widths) / 2)[..., None]
    vertices = (1 - shares) * mesh.vertices[right_edges, None] + shares * mesh.vertices[left_edges, None]
    vertices -= UP * (LAP_SINKING * car_length * along / along.max())[..., None]
    count = cuts.shape[1]
    corners = count * steps.reshape(-1, 1, 2)[..., [0, 1, 1, 0, 1, 0]] + [0, 0, 1, 0, 1, 1]
    faces = corners + np.arange(count - 1)[:, None]
    return Geometry(
        vertices.reshape(-1, 3),
        faces.reshape(-1, 3),
        mesh.normals[right_edges].repeat(count, axis=0),
        tile.uvs(stacked(along, painted_cuts).reshape(-1, 2)),
    )


def _cuts(half_widths: Array) -> Array:
    """(N, 6) places across decks of half widths (N, 1), from the right edge to the left."""
    left = np.hstack([np.full_like(half_widths, CENTRE_ZONE), half_widths - EDGE_ZONE, half_widths])
    return np.hstack([-left[:, ::-1], left])
