"""What the user has chosen to see. Keys replace this value, and the renderer reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from trainview.cameras.camera import Adjustment, Camera
from trainview.scene.scene import Scene


@dataclass(frozen=True, kw_only=True)
class Choices:
    view: str = "all"
    main: str = "drone"
    """The rig in the large pane of `all`."""
    subject: int = 0
    adjustments: Mapping[str, Adjustment] = field(default_factory=dict)
    trails: bool | None = None
    """None leaves it to the look."""
    lines: bool | None = None
    overlay: bool = True
    status: str = ""
    """A few words that stay on screen, such as "paused"."""
    notice: str = ""
    notice_opacity: float = 0
    help: tuple[tuple[str, str], ...] = ()
    """Keys and their meanings, while they are shown."""

    def camera(self, scene: Scene, rig: str, t: float, aspect: float) -> Camera:
        camera = scene.camera(rig, t, self.subject, aspect)
        if rig in self.adjustments:
            camera = camera.adjusted(self.adjustments[rig], scene.rigs[rig].mount in ("car", "trackside"))
            camera = scene.above_ground(camera)
        return camera

    def shows_trails(self, scene: Scene) -> bool:
        return scene.look.trails if self.trails is None else self.trails

    def shows_lines(self, scene: Scene) -> bool:
        return scene.look.lines if self.lines is None else self.lines
