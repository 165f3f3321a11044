"""The logs behind a scene's replays, whole, so that any of their laps can be plotted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from trainview.analysis.laps import Lap
from trainview.analysis.runs import Run
from trainview.motion.channels import Channels

DRIVER_INPUTS = ("throttle", "brake", "steering")


class LapKey(NamedTuple):
    """One lap of a scene's logs, by their indices."""

    log: int
    lap: int


@dataclass(frozen=True, eq=False)
class TimedLog:
    """A run, with all its laps on its own clock."""

    run: Run
    laps: Sequence[Lap]
    lap_length: float
    """Metres from the start line to the finish."""

    @cached_property
    def driver_inputs(self) -> list[str]:
        """Those that it logged, and that vary."""
        channels = self.run.channels
        return [name for name in DRIVER_INPUTS if name in channels and np.ptp(channels[name].values) > 0]

    def with_only(self, names: Iterable[str]) -> Self:
        """Without its other channels, of which a long log may have hundreds."""
        logged = self.run.channels
        kept = Channels(logged[name] for name in names if name in logged)
        return replace(self, run=replace(self.run, channels=kept))
