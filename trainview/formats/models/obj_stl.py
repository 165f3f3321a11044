"""Meshes from OBJ and STL files, which trimesh parses."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from trainview.formats.models.colours import kept_texture, vertex_colours
from trainview.geometry.material import PART
from trainview.geometry.mesh import Mesh

if TYPE_CHECKING:
    from trimesh import Trimesh


def read_obj_or_stl(path: Path) -> list[Mesh]:
    """A mesh for each part of the file, in the file's own axes."""
    import trimesh  # it is slow to import, and most scenes have no such model

    # trimesh names the parts after the file, and fails on a name that is not UTF-8. So it is not told the name.
    materials = trimesh.resolvers.FilePathResolver(str(path.absolute().with_name(f"model{path.suffix}")))
    data = path.read_bytes()
    scene = trimesh.load_scene(
        BytesIO(data),
        file_type=path.suffix.lower().removeprefix("."),
        resolver=materials,
        process=False,
    )
    is_smooth = path.suffix.lower() == ".obj" and b"\nvn " in data
    parts = [
        part for part in scene.geometry.values() if isinstance(part, trimesh.Trimesh) and len(part.faces)
    ]
    return [_read_part(part, is_smooth, len(parts)) for part in parts]


def _read_part(part: "Trimesh", is_smooth: bool, part_count: int) -> Mesh:
    from trimesh.visual import TextureVisuals

    count = len(part.vertices)
    normals = np.nan_to_num(part.vertex_normals) if is_smooth else None
    mesh = Mesh(
        np.array(part.vertices),
        np.array(part.faces),
        vertex_colours(None, count),
        material=PART,
        given_normals=normals,
    )
    visual = part.visual
    if visual is None or visual.kind is None:
        return mesh
    if not isinstance(visual, TextureVisuals):
        return replace(mesh, colours=vertex_colours(visual.vertex_colors[:, :3] / 255, count))
    if visual.uv is None or not visual.material.image:
        return replace(mesh, colours=vertex_colours(visual.material.main_color[:3] / 255, count))
    u, v = np.asarray_chkfinite(visual.uv).reshape(count, 2).T
    return replace(
        mesh,
        colours=vertex_colours(np.ones(3), count),
        material=replace(PART, texture=kept_texture(visual.material.image, part_count, has_alpha=False)),
        given_uvs=np.column_stack([u, 1 - v]),  # an OBJ file's v goes up
    )
