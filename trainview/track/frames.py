"""Which way is up along a curve.

Where the line is not steep, up is as near the vertical as it can be. Through steep or inverted
stretches it follows a rotation-minimising frame, plus the even roll that brings it out level again.
"""

import numpy as np

from trainview.arrays import UP, Array, cross, dot, true_spans, unit

MAX_GENTLE_SINE = np.sin(np.radians(55))  # beyond this pitch, "level" swings too fast with the heading
VERTICAL_SINE = 1 - 1e-9  # at this pitch there is no "level" at all
MAX_INVERTED_CLIMBS = 2.0  # cars may hang upside down for this many times the climb that led there


def up_vectors(tangents: Array, distances: Array, closed: bool) -> Array:
    """Unit up vectors (N, 3) for unit tangents (N, 3) at distances (N,). A loop's last sample repeats its first."""
    pitch_sines = np.abs(tangents[:, 2])
    is_gentle = pitch_sines < MAX_GENTLE_SINE
    level_ups = unit(UP - tangents * tangents[:, 2:])
    if is_gentle.all():
        return level_ups
    if not is_gentle.any():
        is_gentle[pitch_sines.argmin()] = True
        level_ups[pitch_sines > VERTICAL_SINE] = [1, 0, 0]
    if not closed:
        return _interpolate_roll(tangents, distances, level_ups, is_gentle)

    # Start and end the lap inside its longest gentle stretch, which is surely upright.
    longest = max(true_spans(is_gentle), key=lambda span: distances[span[1] - 1] - distances[span[0]])
    order = (int(longest.mean()) + np.arange(len(distances))) % (len(distances) - 1)
    lap_distances = np.r_[0, np.cumsum(np.diff(distances)[order[:-1]])]
    ups = np.empty_like(level_ups)
    ups[order] = _interpolate_roll(tangents[order], lap_distances, level_ups[order], is_gentle[order])
    ups[-1] = ups[0]
    return ups


def _interpolate_roll(tangents: Array, distances: Array, level_ups: Array, is_gentle: Array) -> Array:
    """Up vectors that are level where cars are upright, and roll at an even rate between those stretches."""
    normals = _rotation_minimising_normals(tangents)
    binormals = cross(tangents, normals)
    level_roll = np.arctan2(dot(level_ups, binormals), dot(level_ups, normals))
    is_upright = _upright_samples(level_roll, distances, is_gentle)
    roll = np.interp(distances, distances[is_upright], np.unwrap(level_roll[is_upright]))
    return _rolled(normals, binormals, roll)


def _upright_samples(level_roll: Array, distances: Array, is_gentle: Array) -> Array:
    """The gentle samples, without the short stretches that cars enter upside down, such as a loop's top."""
    is_upright = is_gentle.copy()
    last_upright = None
    for start, stop in true_spans(is_gentle):
        if last_upright is not None and stop < len(distances):
            enters_inverted = np.cos(level_roll[start] - level_roll[last_upright]) < 0
            climb = distances[start] - distances[last_upright]
            length = distances[stop - 1] - distances[start]
            if enters_inverted and length < MAX_INVERTED_CLIMBS * climb:
                is_upright[start:stop] = False
                continue
        last_upright = stop - 1
    return is_upright


def _rotation_minimising_normals(tangents: Array) -> Array:
    """Normals (N, 3) that do not twist about the curve, by discrete parallel transport.

    To avoid a loop over the samples, it takes any normal at each one, measures the twist from each
    to the next, and undoes the running sum.
    """
    least_aligned_axes = np.eye(3)[np.abs(tangents).argmin(axis=1)]
    normals = unit(cross(tangents, least_aligned_axes))
    binormals = cross(tangents, normals)
    # A reflection in the plane normal to the bisector carries a normal to the next sample with no twist.
    bisectors = unit(tangents[:-1] + tangents[1:])
    transported = normals[:-1] - 2 * dot(normals[:-1], bisectors)[:, None] * bisectors
    twists = np.arctan2(dot(transported, binormals[1:]), dot(transported, normals[1:]))
    return _rolled(normals, binormals, np.r_[0, np.cumsum(twists)])


def _rolled(normals: Array, binormals: Array, angles: Array) -> Array:
    return normals * np.cos(angles)[:, None] + binormals * np.sin(angles)[:, None]
