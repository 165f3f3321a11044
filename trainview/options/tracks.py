"""The options that turn a file into a track, a line or a run.

The command line can lay these over a scene file, so `None` always means "not given". The docstrings are the help.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Interval, MinLen

from trainview.options.bounds import MAX_CARS, Index, Latitude, Longitude, Metres, Ordinal, Speed
from trainview.options.cameras import Spot

CarCount = Annotated[int, Interval(ge=1, le=MAX_CARS)]
LapChoice = Literal["best", "all"] | Index
Grade = Annotated[float, Interval(ge=-0.149, le=0.149)]


@dataclass(frozen=True, kw_only=True)
class TraceOptions:
    """How a user guides the tracer."""

    through: tuple[tuple[float, float], ...] | None = None
    """A pixel X,Y on the line. Give one to choose a line. Repeat it to choose among branches."""
    line_colour: str | None = None
    """The line's colour, as a name or as #rrggbb."""
    crop: tuple[int, int, int, int] | None = None
    """Look only inside LEFT,TOP,RIGHT,BOTTOM, in pixels."""
    page: int | None = None
    """The page of a PDF file. Default: 1."""
    corners: tuple[tuple[float, float], ...] | None = None
    """A pixel X,Y at a corner of the sheet in a photo. Repeat it for all four, in any order. Default: found."""
    flatten: bool | None = None
    """Undo the slant of a photographed sheet. Default: yes, if its corners show."""


@dataclass(frozen=True, kw_only=True)
class LogOptions:
    """How a log is read."""

    columns: str | None = None
    """What the columns hold. In order: x,z,-y. Or by name, with factors and units: t=tick:ms,x=enc/600."""
    part: Ordinal | None = None
    """Which line to use, if the file holds several. The first is 1."""
    topic: str | None = None
    """The topic to read from a ROS bag, or /tf:FRAME. Default: the odometry or pose topic with most messages."""
    origin: tuple[Latitude, Longitude] | None = None
    """The LAT,LON that becomes x = 0, y = 0. Default: the first point of the first file."""


@dataclass(frozen=True, kw_only=True)
class TrackOptions(LogOptions, TraceOptions):
    """How a file becomes a track."""

    length: Metres | None = None
    """Set the scale: one lap is this many metres, seen from above."""
    picture_width: Metres | None = None
    """Set the scale: the picture, or its flattened sheet, is this many metres wide."""
    line_width: Metres | None = None
    """Set the scale: the line in the picture is this many metres wide."""
    start_at: tuple[float, float] | None = None
    """Start near this point. Give pixels for a picture, LAT,LON for a GPS file, or else X,Y."""
    reverse: bool | None = None
    """Run in the other direction."""
    closed: bool | None = None
    """Whether the points form a loop. Default: decided from their shape."""
    elevation: Literal["hills", "bridges", "flat"] | None = None
    """Default: hills for a picture, and bridges for 2D points. Heights in a file are kept."""
    car_length: Metres | None = None
    """In metres. Default: a car that suits the tight curves."""


@dataclass(frozen=True, kw_only=True)
class LineOptions(TrackOptions):
    """How a track is dressed as a line of a scene."""

    model: str | None = None
    """Draw this glTF, GLB, OBJ or STL file in place of each car."""
    head_model: str | None = None
    """Draw this model in place of each train's first car."""
    model_turn: float | None = None
    """Turn the models left by this many degrees. Use 180 if they run backward."""
    road: bool | None = None
    """Build the track as a road with barriers, as `drive` does."""
    show_picture: bool | None = None
    """Show the traced picture on the ground under the track."""


@dataclass(frozen=True, kw_only=True)
class TrainSpec:
    """One train of a line."""

    cars: CarCount = 6
    start: float | None = None
    """Metres along the line at which the lead car starts."""
    colour: str | None = None


@dataclass(frozen=True, kw_only=True)
class LineSpec(LineOptions):
    """A `[[line]]` table: a track and the trains on it."""

    track: str
    trains: Annotated[tuple[CarCount | TrainSpec, ...], MinLen(1)] | None = None
    speed: Speed | None = None
    heights: tuple[tuple[float, float], ...] = ()
    """Pairs of a distance along the line and its height, in metres."""
    grades: tuple[tuple[float, Grade], ...] = ()
    """Pairs of a distance along the line and its rise over run."""
    swap: tuple[Ordinal, ...] = ()
    """Crossings whose over and under change places."""
    spots: tuple[Spot, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RunSpec(LogOptions):
    """A `[[run]]` table: a log to replay."""

    log: str
    name: str | None = None
    colour: str | None = None
    lap: LapChoice | None = None
    replay: bool = True
    """If it is false, the log has no car. It still helps to find the course and the start line."""
    model: str | None = None
    model_turn: float = 0
    clip: str | None = None
