"""Reading a model of any known format, and giving it the axes and size of a body."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy

from trainview.arrays import Array
from trainview.errors import InputError, error_context, require_max_size
from trainview.formats.models.colours import with_default_colours
from trainview.formats.models.gltf import read_gltf
from trainview.formats.models.gltf_document import MAX_FILE_BYTES
from trainview.formats.models.obj_stl import read_obj_or_stl
from trainview.geometry.mesh import Mesh

FROM_Y_UP = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])  # +y becomes +z, and glTF's front, +z, becomes +x
TO_BODY_AXES = {
    ".glb": FROM_Y_UP,
    ".gltf": FROM_Y_UP,
    ".obj": FROM_Y_UP,
    ".stl": np.eye(3),
}

MAX_COORDINATE = 1e30  # in the file's units; well inside float32's range
MIN_LENGTH = 1e-30  # in the file's units; it only prevents division by zero
MIN_LENGTH_SHARE = 1e-3  # of the longest side, so that a model that is flat along x stays finite in size
MIN_SIDEWAYS_RATIO = 1.001  # width over length at which a car is turned; rounding must not turn a square one
MAX_REACH_LENGTHS = 1e4  # an animation that goes farther than this is damaged


def read_model(path: Path, turn: float, creature: bool = False, clip: str | None = None) -> Mesh:
    """The model turned left by `turn` degrees, and made one unit long.

    A car's longer side is first laid along the track, and it stands on z = 0. A creature is centred, and animated.
    """
    with error_context(path):
        suffix = path.suffix.lower()
        if suffix not in TO_BODY_AXES:
            raise InputError(f"its kind is not known. A model is one of: {' '.join(TO_BODY_AXES)}.")
        require_max_size(path, MAX_FILE_BYTES, "Export it with less detail.")
        parts = _read_parts(path, creature, clip)
        model = Mesh.join(*parts) if parts else None
        if model is None or not _is_drawable(model):
            raise InputError("it has no triangles to draw. Export it as a mesh.")

        to_body_axes = TO_BODY_AXES[suffix]
        length, width, _ = np.ptp(model.vertices @ to_body_axes.T, axis=0)
        if not creature and width > MIN_SIDEWAYS_RATIO * length:
            turn += 90
        rotation = scipy.spatial.transform.Rotation.from_euler("z", turn, degrees=True).as_matrix()
        frames = _normalised(model.posed @ (rotation @ to_body_axes).T, centred=creature)
        if np.abs(frames).max() > MAX_REACH_LENGTHS:
            raise InputError("its animation flings it far from its own size. Export it again.")
    return replace(
        model,
        vertices=frames[0],
        colours=with_default_colours(model.colours),
        frames=None if model.frames is None else frames,
    )


def _read_parts(path: Path, animated: bool, clip: str | None) -> list[Mesh]:
    try:
        with np.errstate(all="ignore"):
            if path.suffix.lower() in (".glb", ".gltf"):
                return read_gltf(path, animated, clip)
            return read_obj_or_stl(path)
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in its parser, and in any way
        raise InputError(f"it is not a model that can be read ({error!s:.80}). Export it again.") from None


def _is_drawable(model: Mesh) -> bool:
    """Whether it has faces, finite coordinates and some extent."""
    if not len(model.faces):
        return False
    is_finite = np.abs(model.posed).max() < MAX_COORDINATE
    return bool(is_finite and np.ptp(model.vertices, axis=0).any())


def _normalised(frames: Array, centred: bool) -> Array:
    """(frames, vertices, 3) positions, moved and scaled so that the mean pose is one unit long in x.

    The origin is the centre of that pose's bounding box or, if not `centred`, the centre of the box's floor.
    """
    mean_pose = frames.mean(axis=0)
    low = mean_pose.min(axis=0)
    high = mean_pose.max(axis=0)
    origin = (low + high) / 2
    if not centred:
        origin[2] = low[2]
    sides = high - low
    length = max(sides[0], MIN_LENGTH_SHARE * sides.max(), MIN_LENGTH)
    return (frames - origin) / length
