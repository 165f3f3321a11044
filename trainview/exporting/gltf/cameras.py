"""Each rig and the director, as a camera that moves."""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array, axes_from, norm, unit
from trainview.cameras.rigs import DIRECTOR
from trainview.exporting.gltf.conventions import AIMED
from trainview.exporting.gltf.jumps import cut_times
from trainview.exporting.gltf.timeline import Keys, Timeline
from trainview.scene.scene import Scene

# Of the distance to the target. Nothing that matters is nearer, and the depth buffer resolves tape on a board.
NEAR_SHARE = 0.03
MAX_ONBOARD_NEAR_CARS = 0.04  # a camera on a car has that car right in front of it
# Lenses have their own animation, because some readers drop a whole one for a channel that they do not know.
ZOOM = "zoom"


def camera_names(scene: Scene) -> list[str]:
    return [*scene.rigs, DIRECTOR]


@dataclass(frozen=True, eq=False)
class Cameras:
    """Those that follow one subject, framed for a picture whose width is `aspect` times its height."""

    scene: Scene
    timeline: Timeline
    subject: int
    aspect: float
    scene_size: float
    """Metres across the sky. The far plane is this far beyond the target."""

    def node(self, rig: str) -> int:
        """A lens that zooms does so through KHR_animation_pointer. Viewers without it get the median lens."""
        document = self.timeline.document
        times, samples = self._sampled(rig)
        positions, sights, ups, fovs = _unpacked(samples)
        lens = {
            "yfov": float(np.median(fovs)),
            "aspectRatio": self.aspect,
            "znear": self._near(rig, norm(sights)),
            "zfar": float(norm(sights).max()) + self.scene_size,
        }
        camera = document.add("cameras", name=rig, type="perspective", perspective=lens)
        if np.ptp(fovs):
            pointer = f"/cameras/{camera}/perspective/yfov"
            extensions = document.extension("KHR_animation_pointer", pointer=pointer)
            target = {"path": "pointer", "extensions": extensions}
            document.animate(target, self.timeline.input(times), document.accessor(fovs), ZOOM)
        keys = Keys(times, positions, axes_from(sights, ups) @ AIMED)
        return self.timeline.node(keys, name=rig, camera=camera)

    def _sampled(self, rig: str) -> tuple[Array, Array]:
        """The times (K,) of the regular keys and of those that cuts need, and the samples there (K, 10)."""

        def sample(time: float) -> Array:
            camera = self.scene.camera(rig, self.timeline.start + time, self.subject, self.aspect)
            return np.concatenate([camera.position, camera.target, camera.up, [camera.fov]])

        if self._mount(rig) == "course":  # it never moves, and is slow to frame
            return np.zeros(1), sample(0)[None]
        regular = np.array([sample(time) for time in self.timeline.times])
        cuts = cut_times(lambda time: self._state(sample(time)), self.timeline.times, self._state(regular))
        times = np.r_[self.timeline.times, cuts]
        _, order = np.unique(times.astype(np.float32), return_index=True)
        return times[order], np.vstack([regular, *map(sample, cuts)])[order]

    def _state(self, samples: Array) -> Array:
        """Samples (..., 10) in car lengths and radians, so that their numbers can be compared."""
        positions, sights, ups, fovs = _unpacked(samples)
        return np.concatenate([positions / self._car_length, unit(sights), ups, fovs[..., None]], axis=-1)

    def _near(self, rig: str, distances: Array) -> float:
        near = NEAR_SHARE * float(distances.min())
        return min(near, MAX_ONBOARD_NEAR_CARS * self._car_length) if self._mount(rig) == "car" else near

    def _mount(self, rig: str) -> str | None:
        return None if rig == DIRECTOR else self.scene.rigs[rig].mount

    @property
    def _car_length(self) -> float:
        return self.scene.subject(self.subject).car_length


def _unpacked(samples: Array) -> tuple[Array, Array, Array, Array]:
    """The positions, the vectors to the targets, the up vectors, and the fields of view in radians."""
    positions, targets, ups, fovs = np.split(samples, [3, 6, 9], axis=-1)
    return positions, targets - positions, ups, np.radians(fovs[..., 0])
