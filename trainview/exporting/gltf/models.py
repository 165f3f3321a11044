"""The primitives of bodies: railcars, and models with their textures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from trainview.arrays import Array
from trainview.colours import Colour
from trainview.exporting.gltf.patterns import Tile, railcar_panel
from trainview.exporting.gltf.primitives import Finish, Geometry, Primitive, Texture
from trainview.geometry.mesh import Mesh
from trainview.geometry.parts import opacities
from trainview.geometry.railcar import Surface

TINT_STEPS = 4  # a body's colour is its materials', so faces that it tints in part are grouped by how much
PHOTO_TEXELS = 2**20  # a larger texture with no alpha would take megabytes as PNG
# A railcar's panels lie in rows, one for each surface.
PANEL_MARGIN = 1.25  # a row goes on past its panel's edges, or mipmaps would mix it with the next
ATLAS = Tile((-1, 0), (1, len(Surface)), (256, 64 * len(Surface)), repeats=(False, False))


@dataclass(frozen=True, eq=False)
class Model:
    """A model's primitives, each with how much a body's colour tints it. All bodies share its geometry."""

    primitives: list[tuple[Primitive, float]]

    @classmethod
    def from_mesh(cls, mesh: Mesh, scale: float = 1, lift: float = 0) -> Self:
        """It is raised by `lift` of its length, and then scaled."""
        return cls([each for part in mesh.parts or [mesh] for each in _by_tint(part, scale, lift)])

    def painted(self, colour: Colour, opacity: float = 1) -> list[Primitive]:
        primitives = []
        for (geometry, finish), weight in self.primitives:
            red, green, blue = (1 - weight + weight * each for each in colour)
            finish = replace(finish, colour=(red, green, blue, opacity))
            if opacity < 1:
                finish = replace(finish, alpha_mode="BLEND", double_sided=False)
            primitives.append(Primitive(geometry, finish))
        return primitives


def _by_tint(part: Mesh, scale: float, lift: float) -> Iterator[tuple[Primitive, float]]:
    material = part.material
    image = material.texture
    finish = Finish(material.name, alpha_cutoff=material.alpha_cutoff, double_sided=material.double_sided)
    if material.alpha_mode == "blend":
        finish = replace(finish, alpha_mode="BLEND")
    elif material.alpha_cutoff:
        finish = replace(finish, alpha_mode="MASK")
    if image is not None:
        is_photo = finish.alpha_mode == "OPAQUE" and image.width * image.height >= PHOTO_TEXELS
        finish = replace(finish, texture=Texture(image, material.repeats, material.interpolates, is_photo))

    posed = scale * (part.posed + [0, 0, lift])
    geometry = Geometry(
        posed[0],
        part.faces,
        part.given_normals,
        None if image is None else part.uvs,
        np.hstack([part.colours[:, :3], opacities(part)]),
        None if part.frames is None else posed,
    )
    weights = (TINT_STEPS * part.colours[part.faces, 3].mean(axis=1)).round() / TINT_STEPS
    for weight in np.unique(weights).tolist():
        yield Primitive(geometry.only(weights == weight), finish), weight


def railcar_primitive(mesh: Mesh, length: float, livery: Colour, finish: Finish) -> Primitive:
    """`finish` is the `railcar_finish` of this livery."""
    surfaces = mesh.attributes["surface"][:, 0]
    x, y = (2 * mesh.uvs - 1).T
    is_even = surfaces >= Surface.PLAIN
    in_row = np.where(is_even, 0, y) / PANEL_MARGIN
    uvs = ATLAS.uvs(np.column_stack([np.where(is_even, 0, x), surfaces + (1 + in_row) / 2]))
    tinted = mesh.tinted_colours(np.array([[*livery, 1]]))[0, :, :3]
    colours = np.where((surfaces == Surface.PLAIN)[:, None], tinted, 1)
    return Primitive(Geometry(length * mesh.vertices, mesh.faces, mesh.normals, uvs, colours), finish)


def railcar_finish(livery: Colour, windows: float) -> Finish:
    """`windows` is how brightly they glow, from 0 to 1."""
    paint = _atlas(livery, windows, is_emission=False)
    return Finish("railcar", texture=paint, emission=(1, 1, 1), emission_texture=_emission(windows))


@cache
def _emission(windows: float) -> Texture:
    return _atlas((0, 0, 0), windows, is_emission=True)


def _atlas(livery: Colour, windows: float, *, is_emission: bool) -> Texture:
    def rows(x: Array, v: Array) -> Array:
        y = PANEL_MARGIN * (2 * v[v < 1, None] - 1)
        panels = (railcar_panel(x, y, surface, livery, windows)[is_emission] for surface in Surface)
        return np.vstack([np.broadcast_to(panel, (y.size, x.size, 3)) for panel in panels])

    return ATLAS.baked(rows)
