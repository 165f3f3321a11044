"""A scene's rigs: the built-in ones, with its changes and additions. Its layouts and shots are checked against them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from trainview.cameras.layouts import LAYOUTS
from trainview.cameras.rigs import BUILT_IN_RIGS, DIRECTOR
from trainview.errors import InputError, error_context, require_known
from trainview.formatting import metres
from trainview.options.cameras import FixedCamera, Pane, Rig, ShotSpec
from trainview.options.scenes import SceneSpec
from trainview.options.validation import with_keywords
from trainview.scene.plots import MIN_SPAN
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene

LAP_LENGTH_ROUNDING = 1e-3  # of the lap: its length is printed to four figures


def build_rigs(spec: SceneSpec) -> dict[str, Rig]:
    rigs = dict(BUILT_IN_RIGS)
    for name, keys in spec.rig.items():
        with error_context(f"rig.{name}"):
            if name == DIRECTOR or name in LAYOUTS or name in spec.layout:
                raise InputError("a view already has this name. Choose another.")
            rigs[name] = _changed_rig(name, keys, rigs)
    if not any(rig.suits and rig.mount != "course" for rig in rigs.values()):
        raise InputError("no rig suits anything, so the director has none. Give one rig a `suits` list.")
    for name, panes in spec.layout.items():
        with error_context(f"layout.{name}"):
            _check_layout(panes, rigs)
    return rigs


def build_shots(spec: SceneSpec, rigs: Mapping[str, Rig]) -> tuple[ShotSpec, ...]:
    """In order of time, and each with a rig."""
    shots = []
    for shot in sorted(spec.shot, key=lambda shot: shot.at):
        if not (shot.rig or shot.layout or shot.camera):
            raise InputError(f"the shot at {shot.at:g} s shows nothing. Give it a rig, a layout or a camera.")
        shots.append(replace(shot, rig=shot.rig or "drone"))
        require_known("rig", shots[-1].rig, rigs)
        if shot.layout is not None:
            require_known("layout", shot.layout, [*LAYOUTS, *spec.layout])
        if shot.camera and shot.layout:
            raise InputError(f"the shot at {shot.at:g} s has a camera and a layout. Give it only one.")
        if shot.camera:
            _check_fixed_camera(shot.camera)
        if shot.until is not None and shot.until <= shot.at:
            raise InputError(
                f"the shot at {shot.at:g} s ends before it starts. Make `until` later than `at`."
            )
        if shot.table and (row := max(shot.table.bright, default=0)) >= len(shot.table.rows):
            raise InputError(f"the table at {shot.at:g} s has no row {row}. Take it out of `bright`.")
    return tuple(shots)


def check_shot_runs(scene: Scene) -> None:
    """A shot that tells of runs must follow one, and its places must be on the lap."""
    for shot in scene.shots:
        if not shot.is_about_runs:
            continue
        with error_context(f"the shot at {shot.at:g} s"):
            followed = scene.follow if shot.follow is None else shot.follow
            for subject in (followed, *(mark.run for mark in shot.marks if mark.run is not None)):
                if not isinstance(scene.subject(subject), Replay):
                    raise InputError(
                        f"its plots, marks, stretch, level_at and lap_times are for runs, and subject {subject} "
                        "is no run. Follow a run, or leave those keys out."
                    )
            _check_places(shot, scene.logs[0].lap_length)


def _check_places(shot: ShotSpec, lap_length: float) -> None:
    for place in (*(shot.stretch or ()), shot.level_at or 0, *(mark.at for mark in shot.marks)):
        if not 0 <= place <= (1 + LAP_LENGTH_ROUNDING) * lap_length:
            raise InputError(
                f"{place:g} m is not on the lap. Give a distance from 0 to {metres(lap_length)}."
            )
    if shot.stretch and shot.stretch[1] - shot.stretch[0] < MIN_SPAN * lap_length:
        raise InputError(
            f"its stretch is too short. Let it end {metres(MIN_SPAN * lap_length)} or more after it starts."
        )


def _changed_rig(name: str, keys: Mapping[str, object], rigs: Mapping[str, Rig]) -> Rig:
    changes = dict(keys)
    if "position" in changes:
        changes = {"like": "trackside", "mount": "trackside", "suits": ()} | changes
    like = str(changes.pop("like", name if name in rigs else "drone"))
    require_known("rig", like, rigs)
    rig = with_keywords(rigs[like], changes)
    if rig.position and rig.mount != "trackside":
        raise InputError("a rig with a position stands still. Leave out its mount.")
    if rig.mount != "trackside" and not (rig.ahead or rig.aside or rig.above):
        raise InputError("the camera is at the point that it looks at. Set ahead, aside or above.")
    return rig


def _check_fixed_camera(camera: FixedCamera) -> None:
    if not np.cross(np.subtract(camera.target, camera.position), camera.up).any():
        raise InputError("a shot's camera is at its target, or looks along its up. Move it, or change up.")


def _check_layout(panes: Sequence[Pane], rigs: Mapping[str, Rig]) -> None:
    if any(one.overlaps(other) for one, other in combinations(panes, 2)):
        raise InputError("two of its panes overlap. Give each an area of its own.")
    for pane in panes:
        if bool(pane.rig) == bool(pane.plot):
            raise InputError("a pane shows a rig or a plot. Give each pane `rig` or `plot`, but not both.")
        if pane.rig:
            require_known("rig", pane.rig, [*rigs, DIRECTOR])
        if pane.is_empty:
            raise InputError("a pane's area is empty. Give left, top, right and bottom, from 0 to 1.")
    if not any(pane.rig for pane in panes):
        raise InputError("it has only plots. Add a pane with a rig; or for a chart, use `trainview compare`.")
