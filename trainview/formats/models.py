"""Car models from glTF, GLB, OBJ and STL files."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.arrays import Array
from trainview.errors import InputError, concerning
from trainview.scene.model import Model

MAX_BYTES = 100_000_000
Y_UP = Rotation.from_euler("xz", [90, 90], degrees=True)  # glTF's front, +z, becomes +x
UPRIGHT = {".glb": Y_UP, ".gltf": Y_UP, ".obj": Y_UP, ".stl": Rotation.identity()}


def read_model(path: Path, turn: float) -> Model:
    """The model with its longer side along the track, and then turned left by `turn` degrees."""
    import trimesh

    with concerning(path):
        if path.suffix.lower() not in UPRIGHT:
            raise InputError(f"its kind is not known. A model is one of: {' '.join(UPRIGHT)}.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB. Export it with less detail.")
        try:
            parts = [
                part
                for part in trimesh.load_scene(path, process=False).dump()
                if isinstance(part, trimesh.Trimesh)
            ]
            colours = [_colours(part) for part in parts]
        except Exception as error:  # trimesh passes on whatever its parsers raise
            raise InputError(f"it is not a model that can be read ({error}). Export it again.") from None
        corners = np.vstack([np.empty((0, 3)), *(part.vertices for part in parts)])
        if (
            not any(len(part.faces) for part in parts)
            or not np.isfinite(corners).all()
            or not np.ptp(corners)
        ):
            raise InputError("it has no triangles to draw. Export it as a mesh.")
    corners = UPRIGHT[path.suffix.lower()].apply(corners)
    lengthwise = 90 * (np.ptp(corners[:, 1]) > 1.001 * np.ptp(corners[:, 0]))
    corners = Rotation.from_euler("z", lengthwise + turn, degrees=True).apply(corners)
    low, high = corners.min(axis=0), corners.max(axis=0)
    corners = (corners - [*(low + high)[:2] / 2, low[2]]) / max(high[0] - low[0], 1e-3 * (high - low).max())
    offsets = np.cumsum([0, *(len(part.vertices) for part in parts)])
    triangles = np.vstack([part.faces + offset for part, offset in zip(parts, offsets)])
    plain = [1, 1, 1, 1] if all(colour is None for colour in colours) else [0.7, 0.7, 0.7, 0]
    paints = (
        np.tile(plain, (len(part.vertices), 1)) if c is None else np.c_[c, 0 * c[:, 0]]
        for c, part in zip(colours, parts)
    )
    return Model(corners, triangles, np.vstack(list(paints)))


def _colours(part: Any) -> Array | None:
    """Each corner's colour, from its own, its texture's or its material's."""
    visual = part.visual
    if visual.kind is None:
        return None
    material = getattr(visual, "material", None)
    if material is None:
        colours = visual.vertex_colors / 255
    elif visual.uv is not None and (
        getattr(material, "image", None) or getattr(material, "baseColorTexture", None)
    ):
        colours = material.to_color(visual.uv) / 255
    else:
        colours = material.main_color / 255
        colours = (
            colours ** (1 / 2.2) if hasattr(material, "baseColorFactor") else colours
        )  # glTF's are linear
    return np.broadcast_to(colours[..., :3], part.vertices.shape)
