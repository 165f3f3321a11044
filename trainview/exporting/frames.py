"""A frame of a recording: all that is needed to draw again what a window showed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from trainview.play.live import Snapshot
from trainview.scene.plots import with_channels_of
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    """A scene, its time and the user's choices. In a game, it also has the headline and the game's state."""

    scene: Scene
    t: float
    view_state: ViewState
    headline: str = ""
    snapshot: Snapshot = ()


def with_plotted_channels(frames: Sequence[Frame]) -> list[Frame]:
    """The same frames, whose scenes take the channels that the user chose to plot with them to the workers."""
    choices = {frame.view_state.plot_choices for frame in frames}
    scenes = {scene: with_channels_of(scene, choices) for scene in {frame.scene for frame in frames}}
    return [replace(frame, scene=scenes[frame.scene]) for frame in frames]
