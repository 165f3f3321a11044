"""Setting runs level: in a shot, cars that are seconds apart can drive one corner side by side."""

from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.motion.racers import Racer
from trainview.options.cameras import ShotSpec
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene


def time_shifts(scene: Scene, shot: ShotSpec | None, subject: int) -> dict[Racer, float]:
    """For each other run, the seconds to add to its clock so that it passes `level_at` with the subject."""
    followed = scene.subjects[subject]
    if shot is None or shot.level_at is None or not isinstance(followed, Replay):
        return {}
    passing = time_in_shot(followed, shot, shot.level_at)
    others = (replay for replay in scene.replays if replay is not followed)
    return {other: float(time_in_shot(other, shot, shot.level_at) - passing) for other in others}


def time_in_shot(replay: Replay, shot: ShotSpec, distances: ArrayLike) -> Array:
    """When a run reaches distances from the start line, in the lap that it is on as the shot starts."""
    return replay.lap_at(shot.at).trace.log_time_at(distances)
