"""Every option, declared once. Scene files, the command line and Python all read these classes.

Nothing heavy is imported here, so that `--help` is quick.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from annotated_types import Ge, Gt, Interval, Le, MaxLen, MinLen

from trainview.cameras.layouts import MAX_PANES, Pane
from trainview.cameras.rigs import Spot
from trainview.tracing.hints import Hints

MAX_CARS = 100_000
MAX_LINES = 100
MAX_RUNS = 40
MAX_BOIDS = 20_000
Place = Annotated[float, Interval(ge=-1e9, le=1e9)]
Speed = Annotated[float, Interval(ge=1e-4, le=1e4)]
Weight = Annotated[float, Interval(ge=0, le=100)]
Lengths = Annotated[float, Interval(ge=0.01, le=1000)]
Metres = Annotated[float, Interval(ge=1e-4, le=1e7)]
Cars = Annotated[int, Interval(ge=1, le=MAX_CARS)]


@dataclass(frozen=True, kw_only=True)
class LogOptions:
    """How a table, GPX or GeoJSON file is read."""

    columns: str | None = None
    """What a table's columns hold: in order, as x,z,-y; or by name, with factors and units, as t=tick:ms,x=enc/600."""
    part: Annotated[int, Ge(1)] | None = None
    """Which of the lines in a GPX or GeoJSON file, counted from 1."""
    origin: (
        tuple[Annotated[float, Interval(ge=-90, le=90)], Annotated[float, Interval(ge=-360, le=360)]] | None
    ) = None
    """The latitude and longitude that become x = y = 0. By default, the first file's first point."""


@dataclass(frozen=True, kw_only=True)
class TrackOptions(LogOptions, Hints):
    """How a file becomes a track."""

    length: Metres | None = None
    """Scale so that a lap is this many metres, seen from above."""
    picture_width: Metres | None = None
    """Scale so that the picture is this many metres wide."""
    line_width: Metres | None = None
    """Scale so that the picture's line is this many metres wide."""
    start_at: tuple[float, float] | None = None
    """Start at the place nearest this: pixels in a picture, latitude and longitude in a GPS file, otherwise x and y."""
    reverse: bool = False
    """Run the other way."""
    closed: bool | None = None
    """Whether a file's points form a loop, where their shape misleads."""
    elevation: Literal["hills", "bridges", "flat"] | None = None
    """By default pictures get hills and bridges, 2D points get bridges, and given heights are kept."""
    car_length: Metres | None = None
    """In metres. By default it suits the track's tight curves."""


@dataclass(frozen=True, kw_only=True)
class TrainSpec:
    cars: Cars = 6
    start: float | None = None
    """Metres along the line at which the lead car starts."""
    colour: str | None = None


@dataclass(frozen=True, kw_only=True)
class ShotSpec:
    at: float
    """Seconds."""
    rig: str
    follow: Annotated[int, Ge(0)] | None = None
    glide: Annotated[float, Ge(0)] = 0
    """Seconds that the camera takes to come from the shot before."""


@dataclass(frozen=True, kw_only=True)
class LineOptions(TrackOptions):
    model: str | None = None
    """A glTF, GLB, OBJ or STL file to draw instead of each box car."""
    model_turn: float = 0
    """Degrees to turn the model left, such as 180 if it runs backward."""
    road: bool = False
    """Lay it as for driving: a road with barriers, and a car to suit."""
    show_picture: bool = False
    """Lay the traced picture on the ground under the track."""


@dataclass(frozen=True, kw_only=True)
class LineSpec(LineOptions):
    track: str
    trains: Annotated[tuple[Cars | TrainSpec, ...], MinLen(1)] | None = None
    speed: Speed | None = None
    heights: tuple[tuple[float, float], ...] = ()
    """Pairs of a distance along the line and its height, in metres."""
    grades: tuple[tuple[float, Annotated[float, Interval(ge=-0.149, le=0.149)]], ...] = ()
    """Pairs of a distance along the line and its rise over run."""
    swap: tuple[Annotated[int, Ge(1)], ...] = ()
    """Crossings whose over and under change places."""
    spots: tuple[Spot, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RunSpec(LogOptions):
    log: str
    name: str | None = None
    colour: str | None = None


@dataclass(frozen=True, kw_only=True)
class PropSpec:
    kind: Literal["crate", "cone"]
    at: float
    """Metres along the first line."""
    aside: float = 0
    """Metres to the left."""


@dataclass(frozen=True, kw_only=True)
class IslandSpec:
    at: tuple[Place, Place]
    radius: Metres
    """Of its shore."""
    height: Metres
    """Above the sea."""


@dataclass(frozen=True, kw_only=True)
class SeaSpec:
    level: Place | None = None
    depth: Metres | None = None
    visibility: Metres | None = None
    islands: Annotated[tuple[IslandSpec, ...], MaxLen(20)] = ()


@dataclass(frozen=True, kw_only=True)
class FlockSpec:
    kind: Literal["fish", "birds"] = "fish"
    name: str | None = None
    count: Annotated[int, Interval(ge=1, le=MAX_BOIDS)] = 120
    size: Metres | None = None
    centre: tuple[Place, Place, Place] | None = None
    extent: tuple[Metres, Metres, Metres] | None = None
    edges: Literal["turn", "wrap"] = "turn"
    speed: Speed | None = None
    turn: Annotated[float, Interval(ge=0.01, le=20)] | None = None
    cohesion: Weight = 1
    alignment: Weight = 1
    separation: Weight = 1
    radii: tuple[Lengths, Lengths, Lengths] = (20, 5, 1.3)
    leaders: Annotated[int, Interval(ge=0, le=MAX_BOIDS)] = 0
    pull: Annotated[float, Interval(ge=1, le=1000)] = 8
    wander: bool = False
    colour: str | None = None
    model: str | None = None
    model_turn: float = 0
    clip: str | None = None


@dataclass(frozen=True, kw_only=True)
class WallSpec:
    points: Annotated[tuple[tuple[Place, Place], ...], MinLen(2), MaxLen(200)]
    height: Metres
    thickness: Metres | None = None


@dataclass(frozen=True, kw_only=True)
class ItemSpec:
    at: Annotated[tuple[Place, ...], MinLen(2), MaxLen(3)]


@dataclass(frozen=True, kw_only=True)
class WalkerSpec:
    at: tuple[Place, Place] | None = None
    heading: float | None = None
    """Degrees anticlockwise from east."""


@dataclass(frozen=True, kw_only=True)
class SceneOptions:
    """How a scene looks."""

    look: str | None = None
    """day or galaxy."""
    title: str | None = None
    """Shown as the window opens. By default it is the file's name."""
    sky: str | None = None
    """A panorama, or a folder of six faces."""
    seed: Annotated[int, Ge(0)] = 0
    """Gives the director other cuts, and flocks other paths."""
    colour_by: Literal["speed", "gap", "none"] | None = None
    """Colour the line by the followed run's speed (the default), or by the time that it gains and loses."""


@dataclass(frozen=True, kw_only=True)
class SceneSpec(SceneOptions):
    version: Literal[1] = 1
    follow: Annotated[int, Ge(0)] | None = None
    """What the cameras follow at first."""
    view: str | None = None
    rig: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Changes to the built-in rigs, and new rigs, by name. The keys are those of `Rig`, and `like`."""
    layout: dict[str, Annotated[tuple[Pane, ...], MinLen(1), MaxLen(MAX_PANES)]] = field(default_factory=dict)
    shot: tuple[ShotSpec, ...] = ()
    line: Annotated[tuple[LineSpec, ...], MaxLen(MAX_LINES)] = ()
    run: Annotated[tuple[RunSpec, ...], MaxLen(MAX_RUNS)] = ()
    prop: Annotated[tuple[PropSpec, ...], MaxLen(500)] = ()
    sea: SeaSpec | None = None
    flock: Annotated[tuple[FlockSpec, ...], MaxLen(20)] = ()
    wall: Annotated[tuple[WallSpec, ...], MaxLen(200)] = ()
    item: Annotated[tuple[ItemSpec, ...], MaxLen(2000)] = ()
    walker: WalkerSpec = WalkerSpec()


Side = Annotated[int, Interval(ge=16, le=8192)]


@dataclass(frozen=True, kw_only=True)
class ViewOptions:
    """What is drawn."""

    view: str | None = None
    """all (the default), quad1, quad2, director, or one rig: drone, cab, chase, lead, top, side, orbit or trackside."""
    size: tuple[Side, Side] = (1280, 720)
    """Width and height in pixels, such as 1920x1080."""
    follow: Annotated[int, Ge(0)] | None = None
    """The train or run that the cameras follow, counted from 0."""
    quality: Literal["live", "high"] | None = None
    """high has smooth edges, and is the default for files; live is the default for the window."""
    overlay: bool = True
    """Show labels and figures."""


@dataclass(frozen=True, kw_only=True)
class ExportOptions(ViewOptions):
    """Which frames are written."""

    fps: Annotated[float, Interval(ge=0.1, le=240)] = 30
    """Frames a second."""
    start: Annotated[float, Interval(ge=-1e7, le=1e7)] = 0
    """The first frame's time, in seconds."""
    duration: Annotated[float, Gt(0), Le(86_400)] | None = None
    """In seconds. By default a train's lap, up to 30; or the whole of the runs, up to 600."""
    loop: bool = False
    """Make the last frame lead into the first: a whole lap, or speeds fitted to the duration."""
    jobs: Annotated[int, Interval(ge=1, le=256)] | None = None
    """Worker processes. By default, as many as make this clip quickest."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then draw the clip."""
