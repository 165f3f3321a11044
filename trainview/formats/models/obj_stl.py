"""Meshes from OBJ and STL files, which trimesh parses."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from trainview.arrays import Array
from trainview.formats.models.colours import vertex_colours
from trainview.geometry.mesh import Mesh

if TYPE_CHECKING:
    from trimesh import Trimesh


def read_obj_or_stl(path: Path) -> list[Mesh]:
    """A mesh for each part of the file, in the file's own axes."""
    import trimesh  # it is slow to import, and most scenes have no such model

    # trimesh names the parts after the file, and fails on a name that is not UTF-8. So it is not told the name.
    materials = trimesh.resolvers.FilePathResolver(str(path.absolute().with_name(f"model{path.suffix}")))
    scene = trimesh.load_scene(
        BytesIO(path.read_bytes()),
        file_type=path.suffix.lower().removeprefix("."),
        resolver=materials,
        process=False,
    )
    meshes = []
    for part in scene.dump():
        if isinstance(part, trimesh.Trimesh):
            colours = vertex_colours(_base_colours(part), len(part.vertices))
            meshes.append(Mesh(np.array(part.vertices), np.array(part.faces), colours))
    return meshes


def _base_colours(part: "Trimesh") -> Array | None:
    """sRGB from the vertices, the texture or the material: (vertices, 3), (3,) or `None`."""
    from trimesh.visual import TextureVisuals

    visual = part.visual
    if visual is None or visual.kind is None:
        return None
    if not isinstance(visual, TextureVisuals):
        rgba = visual.vertex_colors
    elif visual.uv is not None and visual.material.image:
        rgba = visual.material.to_color(visual.uv)
    else:
        rgba = visual.material.main_color
    return rgba[..., :3] / 255
