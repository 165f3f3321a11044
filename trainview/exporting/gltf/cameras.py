"""Each rig and the director, as a camera that moves."""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array, axes_from, norm
from trainview.cameras.rigs import DIRECTOR
from trainview.exporting.gltf.conventions import AIMED
from trainview.exporting.gltf.keyframes import Keys, Timeline, states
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
    far: float
    """Metres to the far plane."""

    def node(self, rig: str) -> int:
        """A lens that zooms does so through KHR_animation_pointer. Viewers without it get the median lens."""
        document = self.timeline.document
        keys = self._keys(rig)
        fovs, distances = keys.further.T[0], np.exp(keys.further.T[1])
        lens = {"yfov": float(np.median(fovs)), "znear": self._near(rig, distances), "zfar": self.far}
        camera = document.add(
            "cameras", name=rig, type="perspective", perspective=lens | {"aspectRatio": self.aspect}
        )
        if np.ptp(fovs):
            pointer = document.extension(
                "KHR_animation_pointer", pointer=f"/cameras/{camera}/perspective/yfov"
            )
            target = {"path": "pointer", "extensions": pointer}
            document.animate(target, self.timeline.input(keys.times), document.accessor(fovs), ZOOM)
        return self.timeline.node(keys, name=rig, camera=camera)

    def _keys(self, rig: str) -> Keys:
        def states_at(t: float) -> Array:
            camera = self.scene.camera(rig, t, self.subject, self.aspect)
            sight = camera.target - camera.position
            axes = axes_from(sight, camera.up) @ AIMED
            return states(camera.position[None], axes, np.radians(camera.fov), np.log(norm(sight)))

        if self._mount(rig) == "course":  # it never moves, and is slow to frame
            return Keys(np.zeros(1), states_at(self.timeline.start))
        return next(self.timeline.sampled(states_at, np.array([self._car_length])))

    def _near(self, rig: str, distances: Array) -> float:
        near = NEAR_SHARE * float(distances.min())
        return min(near, MAX_ONBOARD_NEAR_CARS * self._car_length) if self._mount(rig) == "car" else near

    def _mount(self, rig: str) -> str | None:
        return None if rig == DIRECTOR else self.scene.rigs[rig].mount

    @property
    def _car_length(self) -> float:
        return self.scene.subject(self.subject).car_length
