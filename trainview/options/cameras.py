"""The options that describe cameras. Offsets are in car lengths, from the lead car's centre on the rails."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Interval, MaxLen, MinLen

from trainview.options.bounds import Coordinate, Fraction, Index

Offset = Annotated[float, Interval(ge=-2000, le=2000)]
Smoothing = Annotated[float, Interval(ge=0, le=20)]
Vector = tuple[Coordinate, Coordinate, Coordinate]
Words = Annotated[str, MaxLen(300)]
Cell = Annotated[str, MaxLen(60)]
MIN_SHOT_SPEED, MAX_SHOT_SPEED = 1e-4, 100
MAX_TABLE_ROWS, MAX_TABLE_COLUMNS = 30, 10  # more could not be read in a video
MAX_PLOTS = 8  # under the cameras. More would be too low to read
Row = Annotated[tuple[Cell, ...], MinLen(1), MaxLen(MAX_TABLE_COLUMNS)]
TOUCHING = 1e-6  # of the picture's side: panes that overlap by less only share an edge


@dataclass(frozen=True, kw_only=True)
class Rig:
    """A `[rig.NAME]` table: how one camera is carried and aimed."""

    mount: Literal["car", "rail", "boom", "compass", "trackside", "course"] = "boom"
    """What carries the camera: the lead car, a dolly on the rails, a level arm that turns with the
    train, a level arm whose `ahead` is east and `aside` north, or the ground beside the line. On `course`
    it stands as far off as shows every line, and its offset gives only the direction."""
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
    portrait_width: Annotated[float, Interval(ge=0.2, le=5)] = 1
    """A factor on how far it sees to the sides in a portrait pane."""
    suits: tuple[Literal["straight", "hairpin", "bridge", "meeting"], ...] = ("straight",)
    """What the director favours it for. With nothing listed, the director never uses it."""
    position: Vector | None = None
    """Where a `trackside` rig stands for good, in the scene's metres."""


@dataclass(frozen=True)
class Spot:
    """Where the trackside rig stands."""

    begin: float
    """The distance along the track, in metres, from which this spot has the train."""
    position: tuple[float, float, float]


@dataclass(frozen=True)
class Pane:
    """One rectangle of a layout, and the rig or the plot that it shows."""

    rig: str = ""
    area: tuple[Fraction, Fraction, Fraction, Fraction] = (0, 0, 1, 1)
    """Left, top, right and bottom, as fractions of the picture from its top left."""
    plot: str = ""
    """Instead of a rig: `speed`, `gap` or a channel of the runs, against distance."""

    def overlaps(self, other: "Pane") -> bool:
        left, top = map(max, self.area[:2], other.area[:2])
        right, bottom = map(min, self.area[2:], other.area[2:])
        return min(right - left, bottom - top) > TOUCHING

    @property
    def is_empty(self) -> bool:
        left, top, right, bottom = self.area
        return right <= left or bottom <= top


@dataclass(frozen=True, kw_only=True)
class FixedCamera:
    """A shot's `camera` table: a camera that stands still. Its points are in the scene's metres."""

    position: Vector
    target: Vector
    up: Vector = (0, 0, 1)
    fov: Annotated[float, Interval(gt=0, le=150)] = Rig.fov


@dataclass(frozen=True, kw_only=True)
class MarkSpec:
    """One of a shot's `marks`: a place on the lap, with its name."""

    at: Coordinate
    """Metres from the start line."""
    text: Cell = ""
    run: Index | None = None
    """The subject whose place it is. A bar in that colour is then painted across its line."""


@dataclass(frozen=True, kw_only=True)
class TableSpec:
    """A shot's `table`, which is shown over the picture."""

    rows: Annotated[tuple[Row, ...], MinLen(1), MaxLen(MAX_TABLE_ROWS)]
    """The headings first."""
    bright: tuple[Index, ...] = ()
    """The rows that stand out. The first under the headings is 1."""


@dataclass(frozen=True, kw_only=True)
class ShotSpec:
    """A `[[shot]]` table: a cut in the director's view."""

    at: float
    """The scene's time at which it starts, in seconds."""
    until: float | None = None
    """The scene's time at which it ends. The clock then jumps to the next shot; after the last, a video ends."""
    rig: str = ""
    """It may be left out if the shot has a `layout` or a `camera`."""
    follow: Index | None = None
    glide: Annotated[float, Ge(0)] = 0
    """Seconds that the camera takes to come from the shot before."""
    turn: float = 0
    """Degrees by which the rig is turned, as by a drag to the side."""
    tilt: float = 0
    """Degrees by which it is tilted down."""
    zoom: Annotated[float, Interval(ge=0.001, le=1000)] = 1
    camera: FixedCamera | None = None
    """If it is given, it is used in place of the rig's."""
    layout: str | None = None
    """Panes to show instead of one camera. In `all`, the shot's rig has the large one."""
    speed: Annotated[float, Interval(ge=MIN_SHOT_SPEED, le=MAX_SHOT_SPEED)] = 1
    """Seconds of the scene to a second of watching. Under 1 is slow motion."""
    overlay: bool = True
    """If it is false, the labels, the readout and the minimap are hidden."""
    caption: Words = ""
    note: Words = ""
    """Smaller words, at the top."""
    lap_times: bool = False
    """Show each run's colour, name and lap time."""
    table: TableSpec | None = None
    plots: Annotated[tuple[str, ...], MaxLen(MAX_PLOTS)] | None = None
    """What is plotted under the cameras: `speed`, `gap` or channels. If it is empty, nothing is."""
    stretch: tuple[Coordinate, Coordinate] | None = None
    """The part of the lap that it is about, in metres from the start line. The plots show only that part, and
    each run's own line is painted on it."""
    level_at: Coordinate | None = None
    """Metres from the start line. The other runs are shifted in time, to pass there with the followed one."""
    marks: Annotated[tuple[MarkSpec, ...], MaxLen(100)] = ()

    @property
    def is_about_runs(self) -> bool:
        """Whether it has a key that needs the followed subject to be a run."""
        return bool(self.lap_times or self.plots or self.stretch or self.marks or self.level_at is not None)
