"""The commands and their options. Each imports its work only when it runs, so that `--help` is quick."""

import gc
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import fields
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from trainview.bundled import TRACKS, locate
from trainview.cli.console import say
from trainview.errors import InputError, require_known
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import LineOptions, TrackOptions
from trainview.options.views import ExportOptions, ViewOptions

app = App(
    name="trainview",
    help_format="plaintext",
    default_parameter=Parameter(show_default=False),
    result_action="return_value",
)
app.register_install_completion_command()
Track = Annotated[TrackOptions, Parameter(name="*", group="Track")]
Line = Annotated[LineOptions, Parameter(name="*", group="Track")]
Look = Annotated[SceneOptions, Parameter(name="*", group="Scene")]
View = Annotated[ViewOptions, Parameter(name="*", group="View")]
Flag = Annotated[bool, Parameter(negative=())]
Runs = Annotated[tuple[Path, ...], Parameter(negative=(), help="A log to replay. Repeat it for more.")]


@app.default
def window(
    *inputs: Path,
    run: Runs = (),
    watch: Flag = False,
    view: View = ViewOptions(),
    scene: Look = SceneOptions(),
    track: Line = LineOptions(),
) -> None:
    """Run trains on a track and watch them from eight cameras. Press h in the window for the keys.

    Parameters
    ----------
    inputs
        Track files, which become lines; timed tables, which are replayed; or scene files, which become stages.
        With none, the bundled stages.
    watch
        Reload the inputs whenever they are saved.
    """
    from trainview.cli.watching import open_window

    open_window(inputs, _given(scene, track) | {"run": run}, _given(view), watch)


@app.command
def render(
    *inputs: Path,
    output: Annotated[Path, Parameter(alias="-o")],
    run: Runs = (),
    clip: Annotated[ExportOptions, Parameter(name="*", group="Clip")] = ExportOptions(),
    scene: Look = SceneOptions(),
    track: Line = LineOptions(),
) -> None:
    """Write a video or pictures, with no window.

    Parameters
    ----------
    inputs
        Track files, timed tables or one scene file. With none, the first bundled stage.
    output
        A .mp4, .mov, .webm, .gif or .png file, or numbered pictures such as frame%04d.png.
    """
    from trainview.cli.rendering import load, write_clip

    write_clip(load(inputs, _given(scene, track) | {"run": run}), output, _given(clip))


@app.command
def trace(
    source: Annotated[Path, Parameter(name="INPUT")],
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    overlay: Path | None = None,
    json: Flag = False,
    track: Track = TrackOptions(),
) -> None:
    """Measure a track, and save it or draw it.

    Parameters
    ----------
    source
        A picture, a table, a map, or a GPX or GeoJSON file.
    output
        Write the track to this CSV file, which opens again as the same track.
    overlay
        Draw the line, its direction, its start and its crossings in this PNG file.
    json
        Print the figures as JSON, in metres.
    """
    from trainview.cli.tracing import report

    report(source, output, overlay, json, _given(track))


@app.command
def compare(
    *logs: Path,
    track: Path | None = None,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    json: Flag = False,
    options: Track = TrackOptions(),
) -> None:
    """Print lap and sector times and where the time went, and draw a chart.

    Parameters
    ----------
    logs
        The runs. Each is measured against the best lap of the first that finishes one.
    track
        The course. By default it is the path of the first run that goes right round.
    output
        The chart, as .png, .svg or .pdf. By default it is a new comparison.png; with --json, there is none.
    json
        Print the figures as JSON, in metres and seconds.
    """
    from trainview.cli import comparing

    comparing.compare(logs, track, output, json, _given(options))


@app.command
def drive(
    source: Annotated[Path, Parameter(name="INPUT")] = Path("robotrace"),
    /,
    *,
    preset: Literal["grip", "drift", "snow"] = "grip",
    view: View = ViewOptions(),
    scene: Look = SceneOptions(),
    track: Line = LineOptions(),
) -> None:
    """Drive a track against the clock and your ghosts, with the arrows or WASD.

    Parameters
    ----------
    source
        A track file, or a scene file whose first line is driven. By default, robotrace.
    preset
        The handling to start with; m changes it.
    """
    from trainview.cli import playing

    playing.drive(source, preset, _given(scene, track), _given(view))


@app.command
def walk(
    source: Annotated[Path, Parameter(name="INPUT")] = Path("ocean"),
    /,
    *,
    view: View = ViewOptions(),
    scene: Look = SceneOptions(),
    track: Line = LineOptions(),
) -> None:
    """Explore a scene on foot, with the arrows or WASD and the mouse.

    Parameters
    ----------
    source
        A track file or a scene file. By default, the bundled ocean.
    """
    from trainview.cli import playing

    playing.walk(source, _given(scene, track), _given(view))


app.command(laps := App(name="laps", help="List your saved laps, or share them."))


@laps.default
def list_laps() -> None:
    """List your saved laps. Any of their files works with --run, render and compare."""
    from trainview.cli import laps

    laps.show()


@laps.command(name="export")
def export_lap(lap: Path, /) -> None:
    """Print a saved lap as one line of text."""
    from trainview.cli import laps

    laps.export(lap)


@laps.command(name="import")
def import_lap(lap: Annotated[str, Parameter(allow_leading_hyphen=True)], /) -> None:
    """Add a lap to yours: its line of text, a file that holds it, or - for standard input."""
    from trainview.cli import laps

    laps.take(lap)


@app.command
def spots(
    *inputs: Path, output: Annotated[Path | None, Parameter(alias="-o")] = None, track: Track = TrackOptions()
) -> None:
    """Write the trackside camera's spots into a scene file, where you can move them.

    Parameters
    ----------
    inputs
        A scene file to add them to; or track files, with --output.
    output
        A new scene file for those tracks.
    """
    from trainview.cli.spots import save_spots

    save_spots(inputs, output, _given(track))


def _given(*groups: Any) -> dict[str, Any]:
    """The options that the user set, so that the rest do not override a scene file."""
    values = ((field, getattr(group, field.name)) for group in groups for field in fields(group))
    return {field.name: value for field, value in values if value != field.default}


def _pairs_split(words: Sequence[str]) -> list[str]:
    """Options of several numbers are also typed as one word, such as `--size 1280x720` or `--start-at 3,4`."""
    number, result = r"-?\d+\.?\d*(?:e-?\d+)?", list[str]()
    for index, word in enumerate(words):
        option, _, value = word.rpartition("=") if word.startswith("--") else ("", "", word)
        numbers = re.fullmatch(rf"{number}([xX×,]{number})+", value)
        if numbers and (option or (result and result[-1].startswith("--"))):
            result += [*filter(None, [option]), *re.findall(number, value)]
        elif (option or (result and result[-1])) == "--size" and not (
            value.isdecimal() and "".join(words[index + 1 : index + 2]).isdecimal()
        ):
            raise InputError(f"{value!r} is not a size. Give width and height, such as --size 1280x720.")
        else:
            result.append(word)
    return result


def _require_command(words: Sequence[str]) -> None:
    """A first word that is no file, but is like a command, is a mistyped command."""
    if words and words[0].isalpha() and words[0] not in app and not locate(words[0]).exists():
        commands = [name for name in app if name.isalpha()]
        bundled = sorted({path.stem for path in TRACKS.iterdir()})
        require_known("file, command or bundled track", words[0], commands + bundled)


def main(words: Sequence[str] | None = None) -> None:
    gc.set_threshold(100_000)  # starting up makes many objects and little garbage
    if isinstance(sys.stdout, TextIOWrapper):  # on Windows, a pipe may have no letters for a Japanese name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        words = _pairs_split(sys.argv[1:] if words is None else words)
        _require_command(words)
        app(words)
    except InputError as refusal:
        say(f"trainview: {refusal}")
        sys.exit(1)
    except BrokenPipeError:  # whatever reads the output, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
