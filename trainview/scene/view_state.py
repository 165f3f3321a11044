"""What the user has chosen to see. Keys replace this value, and the renderer reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from trainview.cameras.camera import Adjustment, Camera
from trainview.cameras.layouts import Area, plots_top, squeezed
from trainview.cameras.pacing import Pacing
from trainview.cameras.rigs import DIRECTOR
from trainview.motion.subjects import Poses
from trainview.options.cameras import Pane, ShotSpec
from trainview.scene.levelling import time_shifts
from trainview.scene.plots import PlotChoices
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
    skimming: bool = False
    """A drag is crossing the scene's time in long jumps, so the rigs do not plan their way round the scenery."""
    trails: bool | None = None
    lines: bool | None = None
    colour_by: str | None = None
    overlay: bool = True
    plots: bool = False
    """Whether the runs are plotted under the cameras, in a view that places no plots of its own."""
    plot_choices: PlotChoices = field(default_factory=PlotChoices)
    shot: ShotSpec | None = None
    """The scene's own shot that the director is showing. `at` sets it."""

    def at(self, scene: Scene, t: float) -> "ViewState":
        """What is shown at time t. In the director's view, a listed shot may bring its own choices."""
        shot = scene.cameras.listed_shot(t) if self.view == DIRECTOR else None
        if shot is None:
            return replace(self, shot=None)
        state = replace(self, shot=shot)
        if shot.follow is not None and (shot.layout or shot.is_about_runs):
            state = replace(state, subject=shot.follow)
        if shot.layout is not None:
            state = replace(state, view=shot.layout, main=shot.rig, leaving=None)
        if shot.plots is not None:
            state = replace(state, plots=bool(shot.plots))
        return replace(state, plot_choices=self.plot_choices.for_shot(scene, shot))

    def pacing(self, scene: Scene, start: float) -> Pacing:
        """How the scene's clock runs on from `start`. The shots set its pace in the director's view alone."""
        return Pacing(start, scene.shots if self.view == DIRECTOR else ())

    def poses(self, scene: Scene, t: float) -> Poses:
        """The fleet's cars as they are shown: a shot may set the runs level."""
        return scene.fleet.poses(t, time_shifts(scene, self.shot, self.subject))

    def panes(self, scene: Scene, aspect: float) -> list[Pane]:
        """The panes that show rigs. They make room for the plots under them."""
        panes = scene.cameras.panes(self.view, self.main, aspect)
        under = self.plots_under_cameras(scene)
        return squeezed(panes, plots_top(len(under), aspect)) if under else panes

    def plot_areas(self, scene: Scene, aspect: float) -> list[tuple[tuple[str, ...], Area]]:
        """Each area that has plots, after the quantities that are stacked in it."""
        if under := self.plots_under_cameras(scene):
            return [(under, (0, plots_top(len(under), aspect), 1, 1))]
        return [((pane.plot,), pane.area) for pane in self.placed_plots(scene)]

    def placed_plots(self, scene: Scene) -> list[Pane]:
        return [pane for pane in scene.layouts.get(self.view, ()) if pane.plot]

    def plots_under_cameras(self, scene: Scene) -> tuple[str, ...]:
        return self.plot_choices.quantities_in(scene) if self.plots and not self.placed_plots(scene) else ()

    def camera(self, scene: Scene, pane: int, t: float, aspect: float) -> Camera:
        """The camera of the pane with this index."""
        rig = scene.cameras.panes(self.view, self.main, aspect)[pane].rig
        camera = scene.cameras.adjusted(
            rig, t, self.subject, aspect, self.adjustments.get(rig), self.skimming
        )
        if self.leaving is None:
            return camera
        return self.leaving.camera(scene, pane, t, aspect).glide_to(camera, self.glide)

    def colouring(self, scene: Scene) -> str:
        return self.colour_by or scene.colour_by

    def shows_trails(self, scene: Scene) -> bool:
        default = scene.look.trails if scene.spec.trails is None else scene.spec.trails
        return default if self.trails is None else self.trails

    def shows_lines(self, scene: Scene) -> bool:
        if self.lines is not None:
            return self.lines
        if scene.spec.lines is not None:
            return scene.spec.lines
        return scene.look.lines or bool(scene.fleet.racers)
