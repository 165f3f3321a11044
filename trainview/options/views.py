"""The options of a renderer and of an export. The docstrings are the command's help."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Gt, Interval, Le

from trainview.options.bounds import Index

MIN_SIDE_PX = 16
Pixels = Annotated[int, Interval(ge=MIN_SIDE_PX, le=8192)]


@dataclass(frozen=True, kw_only=True)
class PictureOptions:
    """How large and how fine a picture is."""

    size: tuple[Pixels, Pixels] = (1280, 720)
    """Width and height in pixels. Default: 1280x720."""
    quality: Literal["live", "high"] | None = None
    """high has smooth edges. live is faster. Default: high for files, live for the window."""


@dataclass(frozen=True, kw_only=True)
class VideoOptions(PictureOptions):
    """How a video is made, whatever it shows."""

    fps: Annotated[float, Interval(ge=0.1, le=240)] = 30
    """Frames per second. Default: 30."""
    audio: str | None = None
    """A music file to lay under the video. It is cut to length, and fades out."""
    jobs: Annotated[int, Interval(ge=1, le=256)] | None = None
    """The number of processes that draw. Default: the number that is fastest for this clip."""


@dataclass(frozen=True, kw_only=True)
class ViewOptions(PictureOptions):
    """What is drawn."""

    view: str | None = None
    """all, quad1, quad2, director, or one rig: drone, cab, chase, lead, top, side, orbit, trackside, overview.
    Default: all."""
    follow: Index | None = None
    """The train or run that the cameras follow. The first is 0."""
    overlay: bool = True
    """Show the labels, the readout and the minimap. Default: on."""
    plots: bool | None = None
    """Plot the runs' speed, gap and inputs under the cameras. Default: on in the window, off in files."""


@dataclass(frozen=True, kw_only=True)
class ExportOptions(VideoOptions, ViewOptions):
    """Which frames are written."""

    start: Annotated[float, Interval(ge=-1e7, le=1e7)] = 0
    """The time of the first frame, in seconds. Default: 0."""
    duration: Annotated[float, Gt(0), Le(86_400)] | None = None
    """In seconds. Default: one lap of a train (30 at most), or the whole of the runs (600 at most)."""
    loop: bool = False
    """Make a clip that repeats with no jump."""
    scheduler: str | None = None
    """The address of a Dask scheduler. Its workers draw the clip."""
