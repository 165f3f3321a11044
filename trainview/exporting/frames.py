"""A frame of a recording: all that is needed to draw again what a window showed."""

from dataclasses import dataclass

from trainview.play.live import Snapshot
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
