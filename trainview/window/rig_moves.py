"""Turning, zooming and panning a rig. Each changes only that rig's `Adjustment`."""

from dataclasses import replace
from math import cos, radians, sin, tan

import numpy as np

from trainview.arrays import norm
from trainview.cameras.camera import Adjustment
from trainview.hud.context import HudContext
from trainview.window.state import State

MAX_TILT_RAD = 1.5  # short of straight up or down, where the picture would flip
MIN_ZOOM, MAX_ZOOM = 0.05, 4
MIN_PAN_SINE = 0.3  # of a camera's downward pitch: a level one would need endless travel to move the ground


def turned(state: State, rig: str, turn: float, tilt: float) -> State:
    """By these angles in radians."""
    old = _adjustment(state, rig)
    new = replace(old, turn=old.turn + turn, tilt=min(max(old.tilt + tilt, -MAX_TILT_RAD), MAX_TILT_RAD))
    return _with_adjustment(state, rig, new)


def zoomed(state: State, rig: str, factor: float) -> State:
    old = _adjustment(state, rig)
    return _with_adjustment(state, rig, replace(old, zoom=min(max(old.zoom * factor, MIN_ZOOM), MAX_ZOOM)))


def panned(state: State, context: HudContext, pane: int, dx: int, dy: int) -> State:
    """Free a pane's rig from the subject, and slide it level, so that the ground follows a drag of so many pixels."""
    rig = context.panes[pane].rig
    camera = context.cameras[pane]
    _, top, _, bottom = context.rectangles[pane]
    sight = camera.target - camera.position
    metres_per_pixel = 2 * norm(sight) * tan(radians(camera.fov) / 2) / (bottom - top)
    foreshortening = max(-sight[2] / norm(sight), MIN_PAN_SINE)
    ahead = np.array([cos(camera.bearing), sin(camera.bearing), 0])
    left = np.array([-ahead[1], ahead[0], 0])
    offset = metres_per_pixel * (dx * left + dy / foreshortening * ahead)

    old = _adjustment(state, rig)
    free = old.free or context.scene.cameras.freed(rig, state.t, state.view_state.subject)
    return _with_adjustment(state, rig, replace(old, free=free.moved(offset)))


def attached(state: State, rig: str) -> State:
    """With a rig that was freed following the subject again."""
    if not is_free(state, rig):
        return state
    return _with_adjustment(state, rig, replace(_adjustment(state, rig), free=None))


def is_free(state: State, rig: str) -> bool:
    return _adjustment(state, rig).free is not None


def _adjustment(state: State, rig: str) -> Adjustment:
    return state.view_state.adjustments.get(rig, Adjustment())


def _with_adjustment(state: State, rig: str, adjustment: Adjustment) -> State:
    return state.with_view(adjustments={**state.view_state.adjustments, rig: adjustment})
