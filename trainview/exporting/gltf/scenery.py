"""What never moves, as primitives. A mesh whose shader paints more than its own colours has an entry here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from trainview.arrays import UP, Array
from trainview.exporting.gltf import patterns
from trainview.exporting.gltf.decks import deck_primitives
from trainview.exporting.gltf.glows import star_primitive
from trainview.exporting.gltf.patterns import BLOCK_CELL, Pattern, Tile, mix
from trainview.exporting.gltf.primitives import Finish, Geometry, Primitive, Texture
from trainview.geometry import blocks
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import SQUARE_TRIANGLES
from trainview.geometry.sheet import sharply_enlarged
from trainview.scene.line_colours import ColourScale
from trainview.scene.meshes import SceneMeshes
from trainview.scene.view_state import ViewState

HIDDEN_WITH_LINES = {"deck", "rails", "pillars", "earthworks", "white line", "markers", "light lines"}
HIDDEN_WITH_LINES |= {"deck shadow", "pillar shadows"}
# In car lengths, by material. Drawing keeps these apart by their order or by a depth bias, which glTF lacks.
LIFTS = {"bed": -0.01, "ground": -0.01, "wood": -0.01, "shadow": 0.003, "tape": 0.002, "stripe": 0.002}
GROUND_SPREAD = np.sqrt(2)  # so that it reaches the corners of a sky that is turned
WATER_SPREAD = 0.99  # so that its walls stand inside the sky
SKY_INSET_TEXELS = 2  # from each face's edge, or filtering would read the next face in the atlas
SHADOW_TILE = Tile((-1, -1), (1, 1), (32, 32), repeats=(False, False))
CELL_TILE = Tile((0, 0), (BLOCK_CELL, BLOCK_CELL), (64, 64))
BLOCK_PATTERNS = {
    blocks.Surface.PILLAR: (Tile((0, 0), (1, 1), (1, 32), repeats=(False, False)), patterns.pillar),
    blocks.Surface.BEAM: (CELL_TILE, patterns.beam),
    blocks.Surface.WALL: (CELL_TILE, patterns.wall),
}
LAWN_TILE = Tile((0, 0), (patterns.MOWN_CELL, patterns.MOWN_CELL), (128, 128))
BED_TILE = Tile((0, 0), (patterns.CAUSTICS_CELL, patterns.CAUSTICS_CELL), (256, 256))
PLANK_TILE = Tile((0, 0), (patterns.PLANKS_IN_ROW * patterns.PLANK_LENGTH, patterns.PLANK_ROWS), (256, 512))


def scenery(meshes: SceneMeshes, subject: int) -> Iterator[tuple[str, list[Primitive]]]:
    """Each mesh that is shown, with its name. The line of the run with the index `subject` has its colours."""
    scene = meshes.scene
    shows_lines = ViewState().shows_lines(scene)
    converters = CONVERTERS | {"stripe": partial(_stripe, subject=subject)}
    for name, mesh in meshes.named():
        if not len(mesh.faces) or (name in HIDDEN_WITH_LINES and not shows_lines):
            continue
        lift = LIFTS.get(mesh.material.name, 0) * meshes.car_length
        convert = converters.get(mesh.material.name, _plain)
        yield name, list(convert(replace(mesh, vertices=mesh.vertices + UP * lift), meshes))
    if scene.look.has_stars and not scene.sky:
        yield "stars", [star_primitive(meshes)]


def shadow_primitive(mesh: Mesh, scale: float = 1) -> Primitive:
    """A patch of shade, whose soft edge is its texture's alpha."""
    falloff = mesh.attributes["falloff"]
    softness = np.median(falloff[:, 2])

    def shade(x: Array, y: Array) -> Array:
        inside_x, inside_y = (np.clip((1 - np.abs(each)) / softness, 0, 1) for each in (x, y))
        return mix((1, 1, 1, 0), 1, inside_x * inside_y)

    finish = replace(_finish(mesh), texture=SHADOW_TILE.baked(shade), is_lit=False)
    return Primitive(Geometry(scale * mesh.vertices, mesh.faces, uvs=SHADOW_TILE.uvs(falloff[:, :2])), finish)


def _geometry(mesh: Mesh) -> Geometry:
    uvs = None if mesh.material.texture is None else mesh.uvs
    return Geometry(mesh.vertices, mesh.faces, mesh.normals, uvs, mesh.colours[:, :3])


def _finish(mesh: Mesh) -> Finish:
    material = mesh.material
    return Finish(
        material.name,
        material.base_colour,
        None if material.texture is None else Texture(material.texture, is_photo=True),
        alpha_mode="BLEND" if material.base_colour[3] < 1 else "OPAQUE",
        double_sided=material.double_sided,
    )


def _plain(mesh: Mesh, _meshes: SceneMeshes) -> Iterator[Primitive]:
    yield Primitive(_geometry(mesh), _finish(mesh))


def _sky(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    """From outside, it is not there, so an editor's camera can look in."""
    inset = 2 * SKY_INSET_TEXELS / meshes.sky.size
    uvs = mesh.uvs + inset * (mesh.attributes["cell_centre"] - mesh.uvs)
    finish = replace(_finish(mesh), is_lit=False, double_sided=False)
    yield Primitive(Geometry(mesh.vertices, mesh.faces, uvs=uvs), finish)


def _lawn(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    pattern = partial(patterns.lawn, paint=mesh.material.base_colour[:3])
    yield _tiled(mesh, meshes, LAWN_TILE, pattern, meshes.car_length)


def _wood(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    pattern = partial(patterns.planks, paint=mesh.material.base_colour[:3])
    yield _tiled(mesh, meshes, PLANK_TILE, pattern, meshes.plank_width)


def _tiled(ground: Mesh, meshes: SceneMeshes, tile: Tile, pattern: Pattern, unit: float) -> Primitive:
    """A level ground, with a pattern whose unit is this many metres."""
    offsets = (ground.vertices - meshes.centre) * [GROUND_SPREAD, GROUND_SPREAD, 1]
    geometry = Geometry(
        meshes.centre + offsets, ground.faces, ground.normals, tile.uvs(offsets[:, :2] / unit)
    )
    return Primitive(geometry, Finish(ground.material.name, texture=tile.baked(pattern)))


def _land(mesh: Mesh, _meshes: SceneMeshes) -> Iterator[Primitive]:
    """The map, or for earthworks a blend of it with their own colours, which is made at the vertices."""
    shares = mesh.colours[:, 3]
    if not shares.any():
        yield Primitive(_geometry(mesh), replace(_finish(mesh), colour=(1, 1, 1, 1)))
        return
    assert mesh.material.texture is not None
    size = np.array(mesh.material.texture.size)
    columns, rows = (mesh.uvs * size).astype(int).clip(0, size - 1).T
    mapped = np.asarray(mesh.material.texture)[rows, columns, :3] / 255
    colours = mix(mapped, mesh.colours[:, :3], shares)
    yield Primitive(replace(_geometry(mesh), uvs=None, colours=colours), Finish("earthworks"))


def _features(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    """Windows and floodlit faces have a material for each strength of glow, because emission is a material's."""
    geometry = _geometry(mesh)
    glows = meshes.scene.light.windows * mesh.attributes["window"][mesh.faces[:, 0], 0]
    for glow in np.unique(glows).tolist():
        red, green, blue = (glow * each for each in patterns.HOUSE_LIT_WINDOW)
        lit = Finish("lamplight", (1 - glow, 1 - glow, 1 - glow, 1), emission=(red, green, blue))
        yield Primitive(geometry.only(glows == glow), lit if glow else _finish(mesh))


def _blocks(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    surfaces = mesh.attributes["surface"][mesh.faces[:, 0], 0]
    for surface in map(blocks.Surface, np.unique(surfaces)):
        geometry, finish = _geometry(mesh), Finish(surface.name.lower())
        if surface in BLOCK_PATTERNS:
            tile, pattern = BLOCK_PATTERNS[surface]
            geometry = replace(geometry, uvs=tile.uvs(mesh.uvs))
            finish = replace(finish, texture=tile.baked(pattern))
        elif meshes.scene.scenery.ground is None:
            finish = replace(finish, colour=(*patterns.POST_AMONG_STARS, 1))
        else:
            finish = replace(finish, colour=mesh.material.base_colour)
        yield Primitive(geometry.only(surfaces == surface), finish)


def _islands(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    assert meshes.scene.sea is not None
    heights = (mesh.vertices[:, 2] - meshes.scene.sea.level) / meshes.car_length
    colours = patterns.shore(heights, mesh.attributes["height"][:, 0])
    yield Primitive(replace(_geometry(mesh), colours=colours), Finish(mesh.material.name))


def _sea_bed(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    assert meshes.scene.sea is not None
    depth = (meshes.scene.sea.level - mesh.vertices[0, 2]) / meshes.car_length
    yield _tiled(mesh, meshes, BED_TILE, partial(patterns.sea_bed, depth=depth), meshes.car_length)


def _water(mesh: Mesh, meshes: SceneMeshes) -> Iterator[Primitive]:
    """As wide as the sea bed. From below it has its own colour, and walls that hide the sky beyond its edge."""
    assert meshes.ground is not None
    bed = meshes.centre + (meshes.ground.vertices - meshes.centre) * [WATER_SPREAD, WATER_SPREAD, 1]
    surface = bed * [1, 1, 0] + UP * mesh.vertices[0, 2]
    faces = meshes.ground.faces
    yield Primitive(Geometry(surface, faces), Finish("water", patterns.SEA_FROM_ABOVE, alpha_mode="BLEND"))

    rim = faces[:, :2]  # each face of the ground goes from its edge to its middle
    walls = np.hstack([rim, len(bed) + rim[:, ::-1]])[:, SQUARE_TRIANGLES].reshape(-1, 3)
    below = Geometry(np.vstack([surface, bed]), np.vstack([faces[:, ::-1], walls]))
    colour = np.multiply(patterns.SEA_FROM_BELOW, [*meshes.scene.light.on_level_ground, 1])
    yield Primitive(below, Finish("water from below", tuple(colour.tolist()), is_lit=False))


def _sheet(mesh: Mesh, _meshes: SceneMeshes) -> Iterator[Primitive]:
    assert mesh.material.texture is not None
    texture = Texture(sharply_enlarged(mesh.material.texture), is_photo=True)
    yield Primitive(_geometry(mesh), Finish("picture", texture=texture))


def _stripe(mesh: Mesh, meshes: SceneMeshes, subject: int) -> Iterator[Primitive]:
    scale = ColourScale.from_subject(meshes.scene.subject(subject), meshes.scene.colour_by)
    if scale is not None:
        rgba = scale.colours(mesh.attributes["distance"][:, 0])
        is_known = rgba[mesh.faces, 3].all(axis=1)
        geometry = Geometry(mesh.vertices, mesh.faces, colours=rgba[:, :3]).only(is_known)
        yield Primitive(geometry, Finish(scale.kind, is_lit=False, double_sided=True))


def _light_lines(mesh: Mesh, _meshes: SceneMeshes) -> Iterator[Primitive]:
    """Each colour is a material's emission. A second strip stands upright, so that no view is edge on."""
    right, left = mesh.vertices[::2], mesh.vertices[1::2]
    rise = mesh.normals[::2] * np.linalg.norm(left - right, axis=1, keepdims=True)
    upright = np.hstack([right + left - rise, right + left + rise]).reshape(-1, 3) / 2
    crossed = Geometry(
        np.vstack([mesh.vertices, upright]), np.vstack([mesh.faces, mesh.faces + len(upright)])
    )
    colours, owners = np.unique(mesh.colours[mesh.faces[:, 0], :3], axis=0, return_inverse=True)
    for index, colour in enumerate(colours):
        finish = Finish("light line", (0, 0, 0, 1), emission=tuple(colour.tolist()), double_sided=True)
        yield Primitive(crossed.only(np.tile(owners.ravel() == index, 2)), finish)


CONVERTERS: dict[str, Callable[[Mesh, SceneMeshes], Iterable[Primitive]]] = {
    "bed": _sea_bed,
    "block": _blocks,
    "deck": lambda mesh, meshes: deck_primitives(mesh, meshes.car_length),
    "feature": _features,
    "ground": _lawn,
    "island": _islands,
    "land": _land,
    "light_line": _light_lines,
    "shadow": lambda mesh, _: [shadow_primitive(mesh)],
    "sheet": _sheet,
    "sky": _sky,
    "surface": _water,
    "wood": _wood,
}
"""By the material's name, which is its shader's."""
