"""The parts of a model from a file: meshes with their own normals, UVs, opacities and materials.

Near the camera the parts are drawn as they are. Far off, one mesh with baked vertex colours stands for them.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trainview.arrays import Array
from trainview.geometry.decimation import snap_vertices
from trainview.geometry.mesh import Mesh

MAX_TEXTURES = 24  # each costs a draw call in every pane, so any more are baked into vertex colours
MIN_BAKED_OPACITY = 0.3  # the far mesh is opaque, so it leaves out clearer faces, such as a painted shadow
# Barycentric points that are spread evenly over a face, so that a logo in its middle does not colour all of it.
FACE_SAMPLES = (
    np.array([np.roll(point, turn) for point in ([7, 1, 1], [4, 4, 1], [5, 2, 2]) for turn in range(3)]) / 9
)


def assembled(parts: Sequence[Mesh]) -> Mesh:
    """The far mesh, which carries the parts, joined into as few as their materials allow."""
    parts = _joined_by_material(parts)
    whole = Mesh.join(*map(_baked, parts))
    is_solid = np.concatenate([_face_opacities(part) >= MIN_BAKED_OPACITY for part in parts])
    faces = whole.faces[is_solid] if is_solid.any() else whole.faces
    kept = [*parts[:MAX_TEXTURES], *_joined_by_material(list(map(_baked, parts[MAX_TEXTURES:])))]
    return replace(whole, faces=faces, parts=tuple(kept))


def opacities(part: Mesh) -> Array:
    """(V, 1), before the texture's alpha."""
    return part.attributes.get("opacity", np.ones((len(part.vertices), 1)))


def snapped(parts: Sequence[Mesh], cells: int) -> tuple[Mesh, ...]:
    """Simpler parts, on one grid with `cells` cells to its length. Vertices keep their UVs and normals."""
    posed = np.hstack([part.posed for part in parts])
    targets = snap_vertices(posed[0], cells)
    starts = np.cumsum([len(part.vertices) for part in parts[:-1]], dtype=int)
    simpler = []
    for part, part_targets in zip(parts, np.split(targets, starts)):
        corners = np.sort(part_targets[part.faces], axis=1)
        is_spanning = np.diff(corners, axis=1).all(axis=1)
        if not is_spanning.any():
            continue
        used, faces = np.unique(part.faces[is_spanning], return_inverse=True)
        frames = posed[:, part_targets[used]]
        simpler.append(
            replace(
                part,
                vertices=frames[0],
                faces=faces.reshape(-1, 3),
                colours=part.colours[used],
                frames=None if part.frames is None else frames,
                given_normals=None if part.given_normals is None else part.given_normals[used],
                given_uvs=part.uvs[used],
                attributes={"opacity": opacities(part)[used]},
            )
        )
    return tuple(simpler)


def _joined_by_material(parts: Sequence[Mesh]) -> tuple[Mesh, ...]:
    groups: dict[object, list[Mesh]] = {}
    for part in parts:
        groups.setdefault(_group_key(part), []).append(part)
    return tuple(map(_joined, groups.values()))


def _group_key(part: Mesh) -> object:
    material = part.material
    return id(material.texture), replace(material, texture=None), part.given_normals is None


def _joined(parts: Sequence[Mesh]) -> Mesh:
    is_smooth = parts[0].given_normals is not None
    return replace(
        Mesh.join(*parts),
        given_normals=np.vstack([part.normals for part in parts]) if is_smooth else None,
        given_uvs=np.vstack([part.uvs for part in parts]),
        attributes={"opacity": np.vstack([opacities(part) for part in parts])},
    )


def _baked(part: Mesh) -> Mesh:
    """With no texture: each vertex takes the area-weighted mean of the texels on its faces."""
    material = replace(part.material, texture=None, alpha_cutoff=0)
    if part.material.texture is None:
        return replace(part, material=material)
    weights = part.areas + np.finfo(float).tiny
    weighted = np.column_stack([_face_texels(part)[:, :3] * weights[:, None], weights])
    sums = np.zeros((len(part.vertices), 4))
    np.add.at(sums, part.faces, weighted[:, None])
    colours = part.colours.copy()
    colours[:, :3] *= np.divide(sums[:, :3], sums[:, 3:], out=np.ones((len(sums), 3)), where=sums[:, 3:] > 0)
    return replace(part, colours=colours, material=material)


def _face_opacities(part: Mesh) -> Array:
    """Each face's mean, (F,). A cut-out, such as a leaf, counts as whole."""
    if part.material.alpha_mode == "opaque":
        return np.ones(len(part.faces))
    return opacities(part)[part.faces, 0].mean(axis=1) * _face_texels(part)[:, 3]


def _face_texels(part: Mesh) -> Array:
    """The texture's mean RGBA over each face, (F, 4), from 0 to 1."""
    texture = part.material.texture
    if texture is None:
        return np.ones((len(part.faces), 4))
    texels = np.asarray(texture)
    corners = part.uvs[part.faces]
    sums = np.zeros((len(part.faces), 4))
    for weights in FACE_SAMPLES:
        uvs = weights @ corners
        wrapped = np.where(part.material.repeats, uvs % 1, uvs.clip(0, 1))
        columns, rows = np.minimum((wrapped * texture.size).astype(int), np.subtract(texture.size, 1)).T
        sums += texels[rows, columns]
    return sums / (255 * len(FACE_SAMPLES))
