"""How much of a scene is exported, if the user does not say."""

from trainview.cameras.rigs import DIRECTOR
from trainview.options.views import ExportOptions
from trainview.scene.scene import Scene

# A train only repeats itself, but a replay is wanted whole.
MAX_LAP_S = 30
MAX_REPLAY_S = 600
MIN_REPLAY_S = 1  # for a clip that starts after the runs have ended


def default_seconds(scene: Scene, options: ExportOptions) -> float:
    """Of the scene's time: to the last shot's end, or the rest of the runs, or else one lap of the subject."""
    subject = scene.subject(scene.follow if options.follow is None else options.follow)
    until = scene.shots[-1].until if scene.shots and (options.view or scene.view) == DIRECTOR else None
    if until is not None and until > options.start:
        return until - options.start
    if scene.duration:
        remaining = scene.duration - options.start
        return min(max(remaining, MIN_REPLAY_S), MAX_REPLAY_S)
    return subject.period if options.loop else min(subject.period, MAX_LAP_S)
