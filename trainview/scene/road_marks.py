"""What a shot paints on the road: each run's own line, and bars across it. Sizes are in car lengths."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, true_spans
from trainview.colours import Colour
from trainview.geometry.tracks import EDGES, STRIPE_LIFT
from trainview.motion.racers import surface_poses
from trainview.motion.subjects import Poses
from trainview.options.cameras import MarkSpec, ShotSpec
from trainview.scene.levelling import time_in_shot
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene

# The followed run's paint is narrower, and lies on top. So both colours show where two runs agree.
LINE_HALF_WIDTH, FOLLOWED_LINE_HALF_WIDTH = 0.06, 0.035
BAR_HALF_WIDTH, FOLLOWED_BAR_HALF_WIDTH = 0.11, 0.07
BAR_REACH = 0.8  # to each side of the run's line
LINE_STEP = 0.2  # short enough for the tightest curve to look round
MAX_LINE_SAMPLES = 4000


class Strip(NamedTuple):
    """A band of paint."""

    edges: Array
    """(N, 2, 3) metres: its right edge and its left edge."""
    colour: Colour


def strips(scene: Scene, shot: ShotSpec, subject: int) -> Iterator[Strip]:
    """From the bottom up."""
    followed = scene.subjects[subject]
    replays = sorted(scene.replays, key=lambda replay: replay is followed)
    if shot.stretch:
        for replay in replays:
            half_width = FOLLOWED_LINE_HALF_WIDTH if replay is followed else LINE_HALF_WIDTH
            yield from _line(replay, shot, shot.stretch, half_width)
    for replay in replays:
        half_width = FOLLOWED_BAR_HALF_WIDTH if replay is followed else BAR_HALF_WIDTH
        for mark in shot.marks:
            if mark.run is not None and scene.subjects[mark.run] is replay:
                place = _on_road(replay, shot, mark.at)
                across = place.axes[:, 0] * half_width * replay.car_length
                edges = mark_ends(scene, shot, mark, subject)[:, None] + EDGES[:, None] * across
                yield Strip(edges, replay.colour)


def mark_ends(scene: Scene, shot: ShotSpec, mark: MarkSpec, subject: int) -> Array:
    """(2, 3) metres: the right end and the left end of its bar. A mark of no run is a point on the subject's line."""
    replay = scene.subjects[subject if mark.run is None else mark.run]
    assert isinstance(replay, Replay)
    place = _on_road(replay, shot, mark.at)
    reach = 0 if mark.run is None else BAR_REACH * replay.car_length
    return place.positions + EDGES[:, None] * place.axes[:, 1] * reach


def _line(replay: Replay, shot: ShotSpec, stretch: tuple[float, float], half_width: float) -> Iterator[Strip]:
    """In pieces, with none where the log has a gap."""
    start, stop = stretch
    count = min(int((stop - start) / (LINE_STEP * replay.car_length)) + 2, MAX_LINE_SAMPLES)
    distances = np.linspace(start, stop, count)
    places = _on_road(replay, shot, distances)
    aside = places.axes[:, None, :, 1] * half_width * replay.car_length
    edges = places.positions[:, None] + EDGES[:, None] * aside
    for first, end in true_spans(replay.lap_at(shot.at).trace.saw(distances)):
        yield Strip(edges[first:end], replay.colour)


def _on_road(replay: Replay, shot: ShotSpec, distances: ArrayLike) -> Poses:
    """Just above the road where the run passed. They face along the road, because a car may slide."""
    motion = replay.motion(time_in_shot(replay, shot, distances))
    _, axes = replay.track.frames(motion.distance)
    lift = axes[..., 2] * STRIPE_LIFT * replay.car_length
    return Poses(surface_poses(replay.track, motion).positions + lift, axes)
