"""What is plotted: the user's choices, and the quantities and laps that they stand for in a scene."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from trainview.options.cameras import ShotSpec
from trainview.scene.logs import DRIVER_INPUTS, LapKey
from trainview.scene.scene import Scene

SPEED, GAP = "speed", "gap"
MIN_SPAN = 0.005  # of the lap, for a zoom: a small part of a corner
MAX_COMPARED_LAPS = 7  # beside the followed one. More could not be told apart by colour


@dataclass(frozen=True, kw_only=True)
class PlotChoices:
    """The part of the view state that is about plots. `None` leaves a choice to the scene."""

    quantities: tuple[str, ...] | None = None
    """What is plotted under the cameras, from the top down: `speed`, `gap` or a channel's name."""
    laps: tuple[LapKey, ...] | None = None
    """Those that the followed lap is compared with."""
    zoom: tuple[float, float] = (0, 1)
    """The part of the lap that all plots show, as shares of its length."""
    shows_list: bool = False
    scroll: tuple[int, int] = (0, 0)
    """The first rows that the list shows, of quantities and of laps."""

    def quantities_in(self, scene: Scene) -> tuple[str, ...]:
        """The chosen ones that this scene has; or else speed, gap and the driver's inputs."""
        chosen = tuple(name for name in self.quantities or () if is_plottable(scene, name))
        if chosen or not scene.logs:
            return chosen
        has_gap = any(replay.rival_lap for replay in scene.replays)
        inputs = (name for name in DRIVER_INPUTS if any(name in log.driver_inputs for log in scene.logs))
        return (SPEED, GAP, *inputs) if has_gap else (SPEED, *inputs)

    def for_shot(self, scene: Scene, shot: ShotSpec) -> Self:
        """With what the shot chooses laid over the user's choices."""
        choices = replace(self, quantities=shot.plots) if shot.plots else self
        if shot.stretch is None:
            return choices
        start, stop = (place / scene.logs[0].lap_length for place in shot.stretch)
        return replace(choices, zoom=(start, min(stop, 1)))

    def laps_in(self, scene: Scene) -> tuple[LapKey, ...]:
        """The chosen ones that this scene has; or else the best lap of each replay."""
        if self.laps is None:
            best = (replay.key_of(replay.best) for replay in scene.replays if replay.first_lap)
            return tuple(dict.fromkeys(best))
        logs = scene.logs
        return tuple(key for key in self.laps if key.log < len(logs) and key.lap < len(logs[key.log].laps))


def is_plottable(scene: Scene, name: str) -> bool:
    return any(name in (SPEED, GAP) or name in log.run.channels for log in scene.logs)


def plottable(scene: Scene) -> list[str]:
    """All that can be plotted, with what a driver looks at first."""
    logged = [name for log in scene.logs for name in log.run.channels]
    standard = [name for name in scene.plotted_channels if name in logged]
    spellings: dict[str, str] = {}
    for name in (SPEED, GAP, *standard, *logged):
        spellings.setdefault(name.casefold(), name)  # a channel is found in any letter case
    return list(spellings.values())


def with_channels_of(scene: Scene, choices: Iterable[PlotChoices]) -> Scene:
    """The scene, such that an export's workers are also sent the channels that these choices plot."""
    chosen = (name for choice in choices for name in choice.quantities or ())
    channels = tuple(dict.fromkeys([*scene.plotted_channels, *chosen]))
    return replace(scene, plotted_channels=channels) if scene.logs else scene
