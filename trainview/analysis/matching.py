"""Where along a track a run is."""

from trainview.arrays import Array
from trainview.motion.runs import Run
from trainview.track.map_matching import map_match
from trainview.track.spline import Track

MAX_SAMPLES = 120_000  # of a run: one for each frame of an hour's video
MIN_UP_Z = 0.5  # where the track's up vector rises less than this, a place in plan is not enough


def along_track(track: Track, run: Run) -> Array:
    """The run's distance along the track at each of its times. Heights count only where the track overhangs."""
    overhangs = track.up(track.knots)[:, 2].min() < MIN_UP_Z
    return map_match(track, run.points[:, : 3 if overhangs else 2])
