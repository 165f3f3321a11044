"""Which way is up along a curve.

Where the line is not steep, up is as near the vertical as it can be. Through steep or inverted
stretches it is carried along without twisting, plus the even roll that lands it level again.
"""

import numpy as np

from trainview.arrays import UP, Array, cross, dot, true_spans, unit

STEEP = np.sin(np.radians(55))  # beyond this pitch, "level" swings too fast with the heading to follow
INVERTED_REACH = 2.0  # cars may hang upside down for this many times the climb that led there


def up_vectors(forward: Array, along: Array, closed: bool) -> Array:
    """Unit up vectors for unit tangents at distances `along`. A loop's last sample repeats its first."""
    gentle = np.abs(forward[:, 2]) < STEEP
    level = unit(UP - forward * forward[:, 2:])
    if gentle.all():
        return level
    if not gentle.any():
        gentle[np.abs(forward[:, 2]).argmin()] = True
        level[np.abs(forward[:, 2]) > 1 - 1e-9] = [1, 0, 0]
    if not closed:
        return _carry_through(forward, along, level, gentle)

    # Start and end the lap inside its longest gentle stretch, which is surely upright.
    start = int(max(true_spans(gentle), key=lambda ends: np.ptp(along[ends[0] : ends[1]])).mean())
    order = (start + np.arange(len(along))) % (len(along) - 1)
    lap = np.r_[0, np.cumsum(np.diff(along)[order[:-1]])]
    up = np.empty_like(level)
    up[order] = _carry_through(forward[order], lap, level[order], gentle[order])
    up[-1] = up[0]
    return up


def _carry_through(forward: Array, along: Array, level: Array, gentle: Array) -> Array:
    normal = _untwisted(forward)
    binormal = cross(forward, normal)
    roll = np.arctan2(dot(level, binormal), dot(level, normal))
    upright, last = gentle.copy(), None
    for start, stop in true_spans(gentle):
        if last is not None and stop < len(along) and np.cos(roll[start] - roll[last]) < 0:
            climb = along[start] - along[last]
            if along[stop - 1] - along[start] < INVERTED_REACH * climb:
                upright[start:stop] = False
                continue
        last = stop - 1
    roll = np.interp(along, along[upright], np.unwrap(roll[upright]))[:, None]
    return normal * np.cos(roll) + binormal * np.sin(roll)


def _untwisted(forward: Array) -> Array:
    """A rotation-minimising normal: take any normal at each sample, then undo the twist between them."""
    normal = unit(cross(forward, np.eye(3)[np.abs(forward).argmin(axis=1)]))
    binormal = cross(forward, normal)
    halfway = unit(forward[:-1] + forward[1:])
    carried = normal[:-1] - 2 * dot(normal[:-1], halfway)[:, None] * halfway
    twist = np.r_[0, np.cumsum(np.arctan2(dot(carried, binormal[1:]), dot(carried, normal[1:])))][:, None]
    return normal * np.cos(twist) + binormal * np.sin(twist)
