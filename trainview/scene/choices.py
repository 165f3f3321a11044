"""What the user has chosen to see. Keys replace this value, and the renderer reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

from trainview.cameras.camera import Adjustment, Camera
from trainview.scene.scene import Scene


@dataclass(frozen=True, kw_only=True)
class Choices:
    view: str = "all"
    main: str = "drone"
    """The rig in the large pane of `all`."""
    subject: int = 0
    adjustments: Mapping[str, Adjustment] = field(default_factory=dict)
    leaving: "Choices | None" = None
    """What the cameras are gliding from."""
    glide: float = 0
    """How far they have come, from 0 to 1."""
    trails: bool | None = None
    """None leaves it to the look."""
    lines: bool | None = None
    colour_by: str | None = None
    overlay: bool = True
    status: str = ""
    """A few words that stay on screen, such as "paused"."""
    headline: str = ""
    """What a player must be able to read at a glance."""
    notice: str = ""
    notice_opacity: float = 0
    help: tuple[tuple[str, str], ...] = ()
    """Keys and their meanings, while they are shown."""

    def camera(self, scene: Scene, pane: int, t: float, aspect: float) -> Camera:
        """The camera of the pane with this index."""
        rig = scene.panes(self.view, self.main, aspect)[pane].rig
        camera = scene.camera(rig, t, self.subject, aspect)
        subject = scene.subjects[self.subject]
        if rig in self.adjustments or subject.period == inf:
            mount = scene.rigs[scene.rig_at(rig, t, self.subject)].mount
            if rig in self.adjustments:
                camera = camera.adjusted(self.adjustments[rig], mount in ("car", "trackside"))
            camera = scene.cleared(camera, self.subject, pulls_in=mount == "rail" and not subject.track)
        return (
            self.leaving.camera(scene, pane, t, aspect).toward(camera, self.glide) if self.leaving else camera
        )

    def colouring(self, scene: Scene) -> str:
        return self.colour_by or scene.colour_by

    def shows_trails(self, scene: Scene) -> bool:
        return scene.look.trails if self.trails is None else self.trails

    def shows_lines(self, scene: Scene) -> bool:
        return scene.look.lines or bool(scene.fleet.racers) if self.lines is None else self.lines
