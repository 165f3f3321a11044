"""What the user has chosen to see. Keys replace this value, and the renderer reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from trainview.cameras.camera import Adjustment, Camera
from trainview.scene.scene import Scene


@dataclass(frozen=True, kw_only=True)
class ViewState:
    """The view, the subject and the switches. A switch that is `None` is left to the scene."""

    view: str = "all"
    main: str = "drone"
    """The rig in the large pane of `all`."""
    subject: int = 0
    adjustments: Mapping[str, Adjustment] = field(default_factory=dict)
    """What the mouse has done to each rig."""
    leaving: "ViewState | None" = None
    """What the cameras are gliding from."""
    glide: float = 0
    """How far they have come, from 0 to 1."""
    trails: bool | None = None
    lines: bool | None = None
    colour_by: str | None = None
    overlay: bool = True

    def camera(self, scene: Scene, pane: int, t: float, aspect: float) -> Camera:
        """The camera of the pane with this index."""
        rig = scene.cameras.panes(self.view, self.main, aspect)[pane].rig
        camera = scene.cameras.adjusted(rig, t, self.subject, aspect, self.adjustments.get(rig))
        if self.leaving is None:
            return camera
        return self.leaving.camera(scene, pane, t, aspect).glide_to(camera, self.glide)

    def colouring(self, scene: Scene) -> str:
        return self.colour_by or scene.colour_by

    def shows_trails(self, scene: Scene) -> bool:
        return scene.look.trails if self.trails is None else self.trails

    def shows_lines(self, scene: Scene) -> bool:
        if self.lines is not None:
            return self.lines
        return scene.look.lines or bool(scene.fleet.racers)
