"""What the `trace` command does."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from trainview.bundled import locate
from trainview.cli.console import say
from trainview.cli.trace_errors import marking_trace_errors
from trainview.errors import InputError
from trainview.exporting.overlays import write_overlay
from trainview.exporting.track_table import write_points
from trainview.formatting import metres
from trainview.loading.api import read_track
from trainview.options.overrides import Overrides
from trainview.options.tracks import TrackOptions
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
    path: Path, output: Path | None, overlay: Path | None, as_json: bool, options: TrackOptions
) -> None:
    path = locate(path)
    _check_output(output, ".csv", path)
    _check_output(overlay, ".png", path)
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
