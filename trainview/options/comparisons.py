"""The options of a comparison. `None` means "not given". The docstrings are the help."""

from dataclasses import dataclass

MAX_SECTORS = 20
MAX_CHART_CHANNELS = 12


@dataclass(frozen=True, kw_only=True)
class CompareOptions:
    """What is compared, and how it is shown."""

    lap: str | int | None = None
    """The laps to compare: best, all or a number. 3,5 gives one for each log, or two of one log. The first valid
    one is the reference. Default: each log's best lap; or of one log, up to eight of its best."""
    sectors: str | int | None = None
    """A count of equal sectors, or the distances at which they part, such as 300,650. Default: 3."""
    channels: str | None = None
    """The channels to plot, such as throttle,rpm; or none. Default: throttle, brake, steering, gear and rpm."""
    units: str | None = None
    """Show speeds in km/h, mph or m/s. Default: the unit of the first log, or m/s."""
