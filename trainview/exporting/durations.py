"""How much of a scene is exported, if the user does not say."""

from trainview.options.views import ExportOptions
from trainview.scene.scene import Scene

# A train only repeats itself, but a replay is wanted whole.
MAX_LAP_S = 30
MAX_REPLAY_S = 600
MIN_REPLAY_S = 1  # for a clip that starts after the runs have ended


def default_seconds(scene: Scene, options: ExportOptions) -> float:
    """Of the scene's time: the rest of the runs if there are any, or else one lap of the subject."""
    subject = scene.subject(scene.follow if options.follow is None else options.follow)
    if scene.duration:
        remaining = scene.duration - options.start
        return min(max(remaining, MIN_REPLAY_S), MAX_REPLAY_S)
    return subject.period if options.loop else min(subject.period, MAX_LAP_S)
