"""The table of camera rigs. Distances are in car lengths, from the lead car's centre on the rails."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Interval

Offset = Annotated[float, Interval(ge=-2000, le=2000)]
Smoothing = Annotated[float, Interval(ge=0, le=20)]


@dataclass(frozen=True, kw_only=True)
class Rig:
    mount: Literal["car", "rail", "boom", "compass", "trackside"] = "boom"
    """What carries the camera: the lead car, a dolly on the rails, a level arm that turns with the
    train, a level arm whose `ahead` is east and `aside` north, or the ground beside the line."""
    ahead: Offset = 0
    aside: Offset = 0
    """To the left."""
    above: Offset = 0
    aim: Offset = 0
    """How far along the line from the lead car the camera looks."""
    aim_above: Offset = 0.15
    lag: Smoothing = 0
    """The distance over which an arm's motion is averaged."""
    steady: Smoothing = 0.8
    """The distance over which the aim is averaged, so that a wiggly line does not shake the picture."""
    spin: Annotated[float, Interval(ge=-6, le=6)] = 0
    """Radians a second at which an arm circles."""
    fov: Annotated[float, Interval(ge=1, le=140)] = 46
    """Vertical, in degrees, in a landscape pane."""
    suits: tuple[Literal["straight", "hairpin", "bridge", "meeting"], ...] = ("straight",)
    """What the director favours it for. With nothing listed, the director never uses it."""


@dataclass(frozen=True)
class Spot:
    """Where the trackside rig stands."""

    begin: float
    """The distance along the track, in metres, from which this spot has the train."""
    position: tuple[float, float, float]


DIRECTOR = "director"
RIGS = {
    "drone": Rig(
        ahead=-9,
        aside=-2,
        above=2.9,
        aim=-2,
        lag=6,
        steady=3,
        fov=44,
        suits=("straight", "hairpin", "meeting"),
    ),
    "cab": Rig(mount="car", ahead=0.46, above=0.22, aim=3, aim_above=0.16, steady=1.4, fov=60, suits=()),
    "chase": Rig(
        mount="rail",
        ahead=-4,
        above=0.62,
        aim=-0.3,
        aim_above=0.2,
        steady=1.2,
        fov=50,
        suits=("straight", "bridge"),
    ),
    "lead": Rig(
        mount="rail",
        ahead=2.5,
        aside=0.34,
        above=0.12,
        aim=-0.2,
        aim_above=0.24,
        steady=0.6,
        fov=34,
        suits=("hairpin", "bridge"),
    ),
    "top": Rig(mount="compass", above=50, lag=4, steady=4, fov=28, suits=("meeting",)),
    "side": Rig(aside=-5, above=4, aim=-1.8, lag=4, steady=2, fov=42, suits=("straight", "meeting")),
    "orbit": Rig(
        mount="compass",
        ahead=7.5,
        above=1.7,
        aim=-1.5,
        lag=2.5,
        steady=2,
        spin=0.6,
        fov=38,
        suits=("straight", "hairpin"),
    ),
    "trackside": Rig(mount="trackside", aim=-0.6, fov=58, suits=("straight", "hairpin", "bridge")),
}
