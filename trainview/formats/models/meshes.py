"""Models from glTF, GLB, OBJ and STL files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.errors import InputError, error_context, require_max_size
from trainview.formats.models.gltf import MAX_BYTES, UNPAINTED, read_gltf
from trainview.geometry.mesh import Mesh

Y_UP = Rotation.from_euler("xz", [90, 90], degrees=True)  # glTF's front, +z, becomes +x
UPRIGHT = {".glb": Y_UP, ".gltf": Y_UP, ".obj": Y_UP, ".stl": Rotation.identity()}
FARTHEST = 1e4  # times its length
GREY, OWN = (0.7, 0.7, 0.7, 0), (1, 1, 1, 1)


def read_model(path: Path, turn: float, creature: bool = False, clip: str | None = None) -> Mesh:
    """The model turned left by `turn` degrees, and made one unit long.

    A car's longer side is first laid along the track, and it stands on z = 0. A creature is centred, and animated.
    """
    with error_context(path):
        if (suffix := path.suffix.lower()) not in UPRIGHT:
            raise InputError(f"its kind is not known. A model is one of: {' '.join(UPRIGHT)}.")
        require_max_size(path, MAX_BYTES, "Export it with less detail.")
        try:
            with np.errstate(all="ignore"):
                parts = read_gltf(path, creature, clip) if suffix.startswith(".gl") else _read_mesh(path)
        except InputError:
            raise
        except Exception as error:  # a damaged file can fail anywhere in its parser, and in any way
            raise InputError(
                f"it is not a model that can be read ({error!s:.80}). Export it again."
            ) from None
        model = Mesh.join(*parts) if parts else None
        if not (
            model
            and len(model.faces)
            and np.abs(model.posed).max() < 1e30
            and np.ptp(model.vertices, axis=0).any()
        ):
            raise InputError("it has no triangles to draw. Export it as a mesh.")
    sides = np.ptp(UPRIGHT[suffix].apply(model.vertices), axis=0)
    lengthwise = 90 * (not creature and sides[1] > 1.001 * sides[0])
    posed = (
        model.posed
        @ (Rotation.from_euler("z", lengthwise + turn, degrees=True) * UPRIGHT[suffix]).as_matrix().T
    )
    low, high = posed.mean(axis=0).min(axis=0), posed.mean(axis=0).max(axis=0)
    middle = (low + high) / 2 if creature else [*(low + high)[:2] / 2, low[2]]
    posed = (posed - middle) / max(high[0] - low[0], 1e-3 * (high - low).max(), 1e-30)
    if np.abs(posed).max() > FARTHEST:
        raise InputError(f"{path}: its animation flings it far from its own size. Export it again.")
    plain = np.isnan(model.colours).any(axis=1, keepdims=True)
    colours = np.where(plain, OWN if plain.all() else GREY, model.colours)
    return replace(model, vertices=posed[0], colours=colours, frames=None if model.frames is None else posed)


def _read_mesh(path: Path) -> list[Mesh]:
    import trimesh

    parts = (
        part for part in trimesh.load_scene(path, process=False).dump() if isinstance(part, trimesh.Trimesh)
    )
    return [
        Mesh(
            np.array(part.vertices),
            np.array(part.faces),
            np.pad(np.broadcast_to(_colours(part), part.vertices.shape), ((0, 0), (0, 1))),
        )
        for part in parts
    ]


def _colours(part: Any) -> Any:
    """Each corner's colour, from its own, its texture's or its material's."""
    visual = part.visual
    if visual.kind is None:
        return UNPAINTED
    material = getattr(visual, "material", None)
    if material is None:
        return visual.vertex_colors[:, :3] / 255
    textured = visual.uv is not None and material.image
    return (material.to_color(visual.uv) if textured else material.main_color)[..., :3] / 255
