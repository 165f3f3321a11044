"""Reading a model of any known format, and giving it the axes and size of a body."""

from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

import numpy as np
import scipy

from trainview.arrays import Array
from trainview.errors import InputError, error_context, require_max_size
from trainview.formats.models.colours import with_default_colours
from trainview.formats.models.gltf import read_gltf
from trainview.formats.models.gltf_document import MAX_FILE_BYTES
from trainview.formats.models.obj_stl import read_obj_or_stl
from trainview.geometry.material import MODEL
from trainview.geometry.mesh import Mesh
from trainview.geometry.parts import assembled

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


class Role(Enum):
    """What a model stands for, which sets its size and its origin."""

    CAR = auto()
    """Its longer side is laid along x and made one unit long. It stands on z = 0."""
    RUN = auto()
    """A car that is animated."""
    CREATURE = auto()
    """It is one unit long, centred and animated."""
    WALKER = auto()
    """It is one unit tall and animated. It stands on z = 0."""


def read_model(path: Path, turn: float, role: Role = Role.CAR, clip: str | None = None) -> Mesh:
    """The model turned left by `turn` degrees, and fitted to its role."""
    with error_context(path):
        suffix = path.suffix.lower()
        if suffix not in TO_BODY_AXES:
            raise InputError(f"its kind is not known. A model is one of: {' '.join(TO_BODY_AXES)}.")
        require_max_size(path, MAX_FILE_BYTES, "Export it with less detail.")
        parts = _read_parts(path, role is not Role.CAR, clip)
        whole = Mesh.join(*parts) if parts else None
        if whole is None or not _is_drawable(whole):
            raise InputError("it has no triangles to draw. Export it as a mesh.")

        to_body_axes = TO_BODY_AXES[suffix]
        length, width, _ = np.ptp(whole.vertices @ to_body_axes.T, axis=0)
        if role in (Role.CAR, Role.RUN) and width > MIN_SIDEWAYS_RATIO * length:
            turn += 90
        turning = scipy.spatial.transform.Rotation.from_euler("z", turn, degrees=True).as_matrix()
        rotation = turning @ to_body_axes
        origin, size = _origin_and_size(whole.posed.mean(axis=0) @ rotation.T, role)
        parts = [_fitted(part, rotation, origin, size) for part in with_default_colours(parts)]
        if max(np.abs(part.posed).max() for part in parts) > MAX_REACH_LENGTHS:
            raise InputError("its animation flings it far from its own size. Export it again.")
    return replace(assembled(parts), material=MODEL)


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


def _origin_and_size(mean_pose: Array, role: Role) -> tuple[Array, float]:
    """The point (3,) that becomes the origin, and the length that becomes one unit, from vertices (V, 3)."""
    low = mean_pose.min(axis=0)
    high = mean_pose.max(axis=0)
    origin = (low + high) / 2
    if role is not Role.CREATURE:
        origin[2] = low[2]
    sides = high - low
    length, _, height = sides
    return origin, max(height if role is Role.WALKER else length, MIN_LENGTH_SHARE * sides.max(), MIN_LENGTH)


def _fitted(part: Mesh, rotation: Array, origin: Array, size: float) -> Mesh:
    frames = (part.posed @ rotation.T - origin) / size
    return replace(
        part,
        vertices=frames[0],
        frames=None if part.frames is None else frames,
        given_normals=None if part.given_normals is None else part.given_normals @ rotation.T,
    )
