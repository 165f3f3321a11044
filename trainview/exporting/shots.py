"""Saving a camera and a time as a `[[shot]]` in a scene file."""

import os
from dataclasses import replace
from math import degrees, floor
from pathlib import Path

import numpy as np

from trainview.arrays import Array, unit
from trainview.bundled import TRACKS
from trainview.cameras.camera import MIN_ASPECT, Adjustment, Camera
from trainview.cameras.rigs import DIRECTOR
from trainview.errors import InputError, error_context
from trainview.exporting.scene_text import scene_text, with_shot
from trainview.formats.scene_file import is_scene_file, read_scene_file, with_paths
from trainview.loading.lap_choices import with_laps
from trainview.options.cameras import FixedCamera, ShotSpec
from trainview.options.scenes import SceneSpec
from trainview.outputs import atomic_write, unused_path
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

NEW_FILE_NAME = "trainview.toml"
TIME_STEPS_PER_S = 10**6  # in a millisecond, a close camera moves by whole pixels
DECIMALS = 5  # of metres, degrees and zoom: far less than a pixel, even beside a tiny robot
SAME_PLACE_CARS = 1e-3  # two cameras that are closer than this, in car lengths, give the same picture
SAME_ANGLE_RAD = 1e-4  # and likewise for their directions and fields of view


def shot_from_view(scene: Scene, view_state: ViewState, t: float) -> ShotSpec:
    """The shot that gives the first pane's camera at time t.

    It is that pane's rig, turned and zoomed, if that gives the same camera. Otherwise it is a fixed camera:
    after a pan, for example, or in the middle of a glide.
    """
    cameras = scene.cameras
    shown = view_state.camera(scene, 0, t, MIN_ASPECT)
    rig = cameras.panes(view_state.view, view_state.main, MIN_ASPECT)[0].rig
    listed = cameras.listed_shot(t) if rig == DIRECTOR else None
    follow = listed.follow if listed and listed.follow is not None else view_state.subject
    at = min(floor(t * TIME_STEPS_PER_S) / TIME_STEPS_PER_S, t)  # rounded down, so that the shot is on at t
    plain = ShotSpec(at=at, rig=cameras.rig_at(rig, t, view_state.subject), follow=follow)

    by = view_state.adjustments.get(rig, Adjustment())
    turn, tilt, zoom = _rounded(np.array([degrees(by.turn), degrees(by.tilt), by.zoom]))
    candidates = [replace(plain, turn=turn, tilt=tilt, zoom=zoom)]
    if listed:
        until = listed.until if listed.until is not None and listed.until > at else None
        candidates.append(replace(listed, at=at, until=until, follow=follow, glide=0))
    for shot in candidates:
        if _look_alike(cameras.shot_camera(shot, t, follow), shown, scene.subject(follow).car_length):
            return shot
    fixed = FixedCamera(
        position=_rounded(shown.position),
        target=_rounded(shown.target),
        up=_rounded(shown.up),
        fov=round(shown.fov, DECIMALS),
    )
    return replace(plain, camera=fixed)


class ShotSaver:
    """Adds each shot to the user's own scene file, or else to a new one, which that scene's later shots share."""

    def __init__(self) -> None:
        self._new_files: list[Path] = []

    def save(self, scene: Scene, shot: ShotSpec) -> Path:
        """Returns the file that now has the shot."""
        for path in [*_own_files(scene), *self._new_files]:
            if _describes(path, scene.spec):
                with atomic_write(path) as draft:
                    draft.write_bytes(with_shot(path.read_bytes().decode(), shot).encode())
                return path
        path = unused_path(NEW_FILE_NAME)
        spec = replace(
            scene.spec, title=scene.title, view=None, follow=shot.follow, shot=(*scene.spec.shot, shot)
        )
        with atomic_write(path) as draft:
            draft.write_text(scene_text(spec, path.parent), "utf-8")
        self._new_files.append(path)
        return path


def _own_files(scene: Scene) -> list[Path]:
    """The scene file that the user opened, if there is one and it is not bundled."""
    scene_files = filter(is_scene_file, scene.sources[:1])
    return [path for path in scene_files if path.resolve().parent != TRACKS.resolve()]


def _describes(path: Path, spec: SceneSpec) -> bool:
    """Whether a scene file by itself puts the vehicles and the rigs where `spec` does.

    It does not if the command line added runs or changed the tracks, or if the file has changed since.
    """
    try:
        with error_context(path):
            return _staging(read_scene_file(path)) == _staging(spec)
    except InputError:
        return False


def _staging(spec: SceneSpec) -> tuple[object, ...]:
    """The parts of a scene that a shot's camera depends on, in a form that can be compared."""
    spec = with_paths(spec, os.path.realpath)
    runs = spec.run if spec.lap is None else tuple(with_laps(spec.run, spec.lap))
    return spec.line, runs, spec.course, spec.rig, spec.flock, spec.sea, spec.wall, spec.seed or 0


def _look_alike(one: Camera, other: Camera, car_length: float) -> bool:
    def angles(camera: Camera) -> Array:
        return np.r_[unit(camera.target - camera.position), camera.up, np.radians(camera.fov)]

    return bool(
        np.abs(one.position - other.position).max() < SAME_PLACE_CARS * car_length
        and np.abs(angles(one) - angles(other)).max() < SAME_ANGLE_RAD
    )


def _rounded(vector: Array) -> tuple[float, float, float]:
    x, y, z = (round(value, DECIMALS) for value in vector.tolist())
    return x, y, z
