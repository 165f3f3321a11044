"""What the `trace` command does."""

import json
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np

from trainview.bundled import locate
from trainview.cli.console import say
from trainview.cli.trace_errors import marking_trace_errors
from trainview.errors import InputError, error_context
from trainview.exporting.overlays import write_overlay
from trainview.exporting.track_table import write_points
from trainview.formats.tracks.ros_map import read_ros_map
from trainview.formatting import metres
from trainview.loading.api import read_track
from trainview.loading.picture_tracks import track_from_picture, track_from_ros_map
from trainview.loading.sources import TRACK_READERS
from trainview.options.overrides import Overrides
from trainview.options.tracks import TraceOptions, TrackOptions
from trainview.options.validation import checked
from trainview.outputs import require_not_input
from trainview.track.corners import tightest_radius
from trainview.track.crossings import find_crossings

LABEL_WIDTH = 17
STRAIGHT_RADIUS = 1e3  # times the length: a track whose tightest curve is wider is straight


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """What `trace` prints. The fields are the keys of its JSON."""

    understood: str
    length: float
    plan_length: float
    closed: bool
    width: float | None
    crossings: int
    tightest_radius: float | None
    channels: dict[str, str]
    """The unit of each of a log's channels, by name. It is empty where the log gives none."""


@marking_trace_errors()
def report(
    path: Path, output: Path | None, overlay: Path | None, pick: bool, as_json: bool, options: TrackOptions
) -> None:
    path = locate(path)
    _check_output(output, ".csv", path)
    _check_output(overlay, ".png", path)
    if pick:
        options = _picked(path, options)
        words = _as_words(options)
        (say if as_json else print)(f"To repeat this, use: {words}" if words else "No points were picked.")
    source, track = read_track(path, Overrides.from_options(options))
    if overlay and source.picture:
        require_not_input([source.picture.path], overlay)
    radius = tightest_radius(source.track)
    measurements = Measurements(
        understood=source.note,
        length=track.length,
        plan_length=track.plan_length,
        closed=track.closed,
        width=track.width,
        crossings=len(find_crossings(track)),
        tightest_radius=radius if radius < STRAIGHT_RADIUS * track.length else None,
        channels=dict(source.channels),
    )
    print(json.dumps(asdict(measurements), indent=2) if as_json else _as_text(path, measurements))
    if output:
        write_points(track, output)
        say(f"Wrote {output}")
    if overlay:
        write_overlay(source, overlay)
        say(f"Wrote {overlay}")


def _picked(path: Path, options: TrackOptions) -> TrackOptions:
    """The options, with the points that the user clicks in a window."""
    from trainview.tracing.trace import read_subject
    from trainview.window.picker import pick_points

    reader = TRACK_READERS.get(path.suffix.lower())
    with error_context(path):
        options = checked(options)
        if reader is track_from_ros_map:
            ros_map = read_ros_map(path)
            subject = read_subject(ros_map.picture, options, ros_map.shades)
        elif reader is track_from_picture:
            subject = read_subject(path, options)
        else:
            raise InputError("only a picture or a map has a line to click on. Leave out --pick.")
    return replace(options, through=pick_points(subject, options) or None)


def _as_words(options: TrackOptions) -> str:
    """The hints to the tracer, as they are typed in any system's shell."""
    words = []
    for hint in fields(TraceOptions):
        flag = hint.name.replace("_", "-")
        match getattr(options, hint.name):
            case bool(value):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            case str(text):
                words.append(f'--{flag} "{text}"')
            case numbers if numbers is not None:
                words += [f"--{flag} " + ",".join(f"{n:g}" for n in row) for row in np.atleast_2d(numbers)]
    return " ".join(words)


def _check_output(output: Path | None, suffix: str, source: Path) -> None:
    if output:
        require_not_input([source], output)
        if output.suffix.lower() != suffix:
            raise InputError(f"{output}: this output is a {suffix} file. End its name with {suffix}.")


def _as_text(path: Path, measurements: Measurements) -> str:
    length = metres(measurements.plan_length)
    if length != metres(measurements.length):
        length += f" from above, {metres(measurements.length)} with its slopes"
    radius = measurements.tightest_radius
    rows = {
        "length": length,
        "closed": "yes" if measurements.closed else "no",
        "crossings": measurements.crossings,
        "tightest radius": metres(radius) if radius else "none: it is straight",
    }
    heading = f"{path.name}: {measurements.understood}"
    lines = [heading, *(f"{name:{LABEL_WIDTH}}{value}" for name, value in rows.items())]
    for index, (name, unit) in enumerate(measurements.channels.items()):
        label = "" if index else "channels"
        lines.append(f"{label:{LABEL_WIDTH}}{name}" + (f" ({unit})" if unit else ""))
    return "\n".join(lines)
