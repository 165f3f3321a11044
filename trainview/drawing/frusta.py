"""The panes' view frusta: projection matrices, frustum culling, and sizes on screen."""

from collections.abc import Sequence

import numpy as np
from vtkmodules.vtkCommonMath import vtkMatrix4x4

from trainview.arrays import Array, axes_from
from trainview.cameras.camera import Camera
from trainview.cameras.layouts import Rectangle
from trainview.drawing.space import Space
from trainview.scenery.sea import Sea

NEAR_PLANE = 0.04  # car lengths; the far plane is at infinity
# A camera that is further from its target moves its near plane out, or the depth buffer could not resolve a deck.
DISTANT_TARGET = 80  # car lengths
MAX_NEAR_SHARE = 0.05  # of the distance to the target
MIN_DEPTH = np.float32(0.25)  # car lengths; this bounds the scale of a sphere that holds the camera
MAX_FOG_DEPTH = 2.1  # times the visibility; under water, what is further off is 99% hidden and is culled
EYE_PLANE = 4  # the index of the plane through the camera that faces forward; the four sides come before it


class Frusta:
    """All panes' cameras, in drawing's coordinates. Each array starts with (panes,)."""

    def __init__(
        self, cameras: Sequence[Camera], rectangles: Sequence[Rectangle], space: Space, sea: Sea | None
    ) -> None:
        vectors = np.array([(camera.position, camera.target, camera.up) for camera in cameras])
        positions, targets, ups = vectors.transpose(1, 0, 2)
        fovs = np.radians([camera.fov for camera in cameras])
        self._rectangles = np.array(rectangles)
        self.sizes = self._rectangles[:, 2:] - self._rectangles[:, :2]
        """Width and height in pixels."""
        self.eyes = space(positions)
        self.focal = self.sizes[:, 1] / 2 / np.tan(fovs / 2)
        """The focal length in pixels."""
        self.submerged = positions[:, 2] < (sea.level if sea else -np.inf)
        self._max_depths = None
        if sea:
            fog_depth = MAX_FOG_DEPTH * sea.visibility / space.unit
            self._max_depths = np.where(self.submerged, fog_depth, np.inf)[:, None]

        # The rows of each view matrix, and then of its product with the projection matrix.
        self._rotations = axes_from(targets - positions, ups).transpose(0, 2, 1)
        translations = -self._rotations @ self.eyes[:, :, None]
        depth, left, up = np.concatenate([self._rotations, translations], axis=2).transpose(1, 0, 2)
        zoom = 2 * self.focal[:, None] / self.sizes
        x = -left * zoom[:, :1]
        y = up * zoom[:, 1:]
        distances = np.linalg.norm(targets - positions, axis=1) / space.unit
        distant_nears = np.minimum(NEAR_PLANE * (distances / DISTANT_TARGET) ** 2, MAX_NEAR_SHARE * distances)
        z = depth - np.outer(np.maximum(distant_nears, NEAR_PLANE), [0, 0, 0, 2])
        self._view_projections = np.stack([x, y, z, depth], axis=1)

        # The planes come from those rows (Gribb and Hartmann, 2001). They are (5, panes, 4), and face inward.
        planes = np.stack([depth + x, depth - x, depth + y, depth - y, depth])
        self._planes = (planes / np.linalg.norm(planes[..., :3], axis=-1, keepdims=True)).astype(np.float32)

    def __len__(self) -> int:
        return len(self.eyes)

    def scales(self, centres: Array, radii: Array | float) -> Array:
        """Frustum culling of N bounding spheres: (panes, N).

        Each value is the pixels to a unit at the sphere's nearest depth, or 0 if the pane cannot see it.
        """
        distances = self._along_normals(centres) + self._planes[..., 3:]
        depths = np.maximum(distances[EYE_PLANE] - radii, MIN_DEPTH)
        visible = distances.min(axis=0) > -radii
        if self._max_depths is not None:
            visible &= depths < self._max_depths
        return np.where(visible, self.focal[:, None].astype(np.float32) / depths, 0)

    def see(self, centres: Array, radii: Array, panes: Array) -> Array:
        """Frustum culling alone, of N bounding spheres for some of the panes: (len(panes), N)."""
        planes = self._planes[:EYE_PLANE, panes]
        distances = (planes[..., :3].reshape(-1, 3) @ centres.T).reshape(EYE_PLANE, len(panes), -1)
        return (distances + planes[..., 3:]).min(axis=0) > -radii

    def contain_directions(self, directions: Array) -> Array:
        """Frustum culling of (N, 3) points at infinity: whether each pane sees each, (panes, N)."""
        return self._along_normals(directions)[:EYE_PLANE].min(axis=0) > 0

    def view_projection(self, pane: int, relief: float = 1, ground: float = 0) -> vtkMatrix4x4:
        """Heights above `ground` are scaled by `relief`.

        It is transposed, because VTK hands its rows to OpenGL as columns.
        """
        flattening = np.diag([1.0, 1, relief, 1])
        flattening[2, 3] = (1 - relief) * ground
        matrix = vtkMatrix4x4()
        matrix.DeepCopy((self._view_projections[pane] @ flattening).T.ravel().tolist())
        return matrix

    def ray_rise(self, pane: int, window_height: int) -> tuple[float, float, float]:
        """a, b and c, such that the ray through the window's pixel x, y has a z of ax + by + c.

        As in `gl_FragCoord`, y counts from the bottom.
        """
        forward_z, left_z, up_z = self._rotations[pane, :, 2]
        left, top, right, bottom = self._rectangles[pane]
        centre_x = (left + right) / 2
        centre_y = window_height - (top + bottom) / 2
        per_x = -left_z / self.focal[pane]
        per_y = up_z / self.focal[pane]
        return per_x, per_y, forward_z - per_x * centre_x - per_y * centre_y

    def _along_normals(self, vectors: Array) -> Array:
        """The dot product of each of (N, 3) vectors with each plane's normal: (5, panes, N)."""
        normals = self._planes[..., :3].reshape(-1, 3)
        return (normals @ vectors.T.astype(np.float32)).reshape(len(self._planes), len(self), -1)
