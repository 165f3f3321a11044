"""The tables of a scene file. Lengths are in metres. The manual gives each key's meaning."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from annotated_types import Interval, MaxLen, MinLen

from trainview.options.bounds import (
    MAX_BOIDS,
    MAX_LINES,
    MAX_PANES,
    MAX_RUNS,
    Coordinate,
    Index,
    Metres,
    Speed,
)
from trainview.options.cameras import Pane, ShotSpec
from trainview.options.tracks import LineOptions, LineSpec, RunSpec

Weight = Annotated[float, Interval(ge=0, le=100)]
BodyLengths = Annotated[float, Interval(ge=0.01, le=1000)]
Azimuth = Annotated[float, Interval(ge=-360, le=360)]
PlanPoint = tuple[Coordinate, Coordinate]


@dataclass(frozen=True, kw_only=True)
class PropSpec:
    """A `[[prop]]` table: a loose thing on the first line."""

    kind: Literal["crate", "cone"]
    at: float
    """Along the line."""
    aside: float = 0
    """To the left."""


@dataclass(frozen=True, kw_only=True)
class IslandSpec:
    """One of the sea's islands."""

    at: PlanPoint
    radius: Metres
    """Of its shore."""
    height: Metres
    """Above the sea."""


@dataclass(frozen=True, kw_only=True)
class SeaSpec:
    """The `[sea]` table."""

    level: Coordinate | None = None
    depth: Metres | None = None
    visibility: Metres | None = None
    islands: Annotated[tuple[IslandSpec, ...], MaxLen(20)] = ()


@dataclass(frozen=True, kw_only=True)
class FlockSpec:
    """A `[[flock]]` table: boids, and the box that they stay in."""

    kind: Literal["fish", "birds"] = "fish"
    name: str | None = None
    count: Annotated[int, Interval(ge=1, le=MAX_BOIDS)] = 120
    size: Metres | None = None
    centre: tuple[Coordinate, Coordinate, Coordinate] | None = None
    extent: tuple[Metres, Metres, Metres] | None = None
    edges: Literal["turn", "wrap"] = "turn"
    speed: Speed | None = None
    turn: Annotated[float, Interval(ge=0.01, le=20)] | None = None
    cohesion: Weight = 1
    alignment: Weight = 1
    separation: Weight = 1
    radii: tuple[BodyLengths, BodyLengths, BodyLengths] = (20, 5, 1.3)
    leaders: Annotated[int, Interval(ge=0, le=MAX_BOIDS)] = 0
    pull: Annotated[float, Interval(ge=1, le=1000)] = 8
    wander: bool = False
    colour: str | None = None
    model: str | None = None
    model_turn: float = 0
    clip: str | None = None


@dataclass(frozen=True, kw_only=True)
class WallSpec:
    """A `[[wall]]` table."""

    points: Annotated[tuple[PlanPoint, ...], MinLen(2), MaxLen(200)]
    height: Metres
    thickness: Metres | None = None


@dataclass(frozen=True, kw_only=True)
class ItemSpec:
    """An `[[item]]` table: a gem for the walker to find."""

    at: Annotated[tuple[Coordinate, ...], MinLen(2), MaxLen(3)]


@dataclass(frozen=True, kw_only=True)
class WalkerSpec:
    """The `[walker]` table: where a walk starts, and who walks."""

    at: PlanPoint | None = None
    heading: float | None = None
    """Degrees anticlockwise from east."""
    model: str | None = None
    model_turn: float = 0
    clip: str | None = None


@dataclass(frozen=True, kw_only=True)
class LookOptions:
    """What surrounds the track. `None` means "not given". The docstrings are the help."""

    look: str | None = None
    """day, galaxy, sunset, night or contest. Default: day, or contest for runs on a traced stroke."""
    scenery: Literal["landscape", "none"] | None = None
    """none gives plain ground. Default: landscape, unless the scene has a sea, walls or a picture on the ground."""


@dataclass(frozen=True, kw_only=True)
class SceneOptions(LookOptions):
    """The keys of a scene that the command line has too. `None` means "not given". The docstrings are the help."""

    title: str | None = None
    """Shown when the window opens, and at the start of an export. Default: the file's name, in the window only."""
    sky: str | None = None
    """A panorama picture (.hdr too), or a folder with six cube faces. It lights the scene."""
    sky_turn: Azimuth | None = None
    """Turn the sky and its sun anticlockwise, in degrees."""
    sun: tuple[Azimuth, Annotated[float, Interval(ge=5, le=90)]] | None = None
    """Where the sun is, as AZIMUTH,ELEVATION: degrees anticlockwise from east, and above the horizon."""
    ground: str | None = None
    """The ground's colour, such as tan or #c2b280."""
    seed: Index | None = None
    """Another number gives other camera cuts and other flock paths. Default: 0."""
    colour_by: str | None = None
    """Colour a run's line by speed, gap, none, or a channel of its log, such as throttle. Default: speed."""
    units: str | None = None
    """Show speeds in km/h, mph or m/s. Default: the unit of the first log, or m/s."""
    lap: str | int | None = None
    """The lap to replay: best, all or a number. 3,5 gives one for each log, or two of one log.
    Default: best for several logs, and all for one."""
    labels: bool | None = None
    """Show the rig's name in each pane. Default: on."""
    readout: bool | None = None
    """Show the speed and the lap. Default: on."""
    minimap: bool | None = None
    """Show the minimap. Default: on."""
    legend: bool | None = None
    """Show what the colours of a run's line mean. Default: on."""
    pedals: bool | None = None
    """Show a run's pedals and steering. Default: on."""
    captions: bool | None = None
    """Show the shots' captions. Default: on."""
    gate: bool | None = None
    """Build the start and finish gates. Default: on, except for trains among stars."""
    trails: bool | None = None
    """Show trails of sparks. Default: on among stars."""
    lines: bool | None = None
    """Show the tracks. Default: on, except for trains among stars."""


@dataclass(frozen=True, kw_only=True)
class SceneSpec(SceneOptions):
    """A whole scene file."""

    version: Literal[1] = 1
    follow: Index | None = None
    """What the cameras follow at first."""
    view: str | None = None
    rig: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Changes to the built-in rigs, and new rigs, by name. The keys are those of `Rig`, and `like`."""
    layout: dict[str, Annotated[tuple[Pane, ...], MinLen(1), MaxLen(MAX_PANES)]] = field(default_factory=dict)
    shot: tuple[ShotSpec, ...] = ()
    line: Annotated[tuple[LineSpec, ...], MaxLen(MAX_LINES)] = ()
    run: Annotated[tuple[RunSpec, ...], MaxLen(MAX_RUNS)] = ()
    course: LineOptions = LineOptions()
    """The options of the course that the runs imply, in a scene with no line."""
    prop: Annotated[tuple[PropSpec, ...], MaxLen(500)] = ()
    sea: SeaSpec | None = None
    flock: Annotated[tuple[FlockSpec, ...], MaxLen(20)] = ()
    wall: Annotated[tuple[WallSpec, ...], MaxLen(200)] = ()
    item: Annotated[tuple[ItemSpec, ...], MaxLen(2000)] = ()
    walker: WalkerSpec = WalkerSpec()
