"""The commands, their options and their help. Each imports its work only when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from trainview.options.comparisons import CompareOptions
from trainview.options.scenes import LookOptions, SceneOptions
from trainview.options.tracks import LineOptions, TrackOptions
from trainview.options.views import ExportOptions, VideoOptions, ViewOptions

app = App(
    name="trainview",
    help_format="plaintext",
    default_parameter=Parameter(show_default=False, negative_iterable=()),
    result_action="return_value",
)
app.register_install_completion_command()

TrackGroup = Annotated[TrackOptions, Parameter(name="*", group="Track")]
LineGroup = Annotated[LineOptions, Parameter(name="*", group="Track")]
SceneGroup = Annotated[SceneOptions, Parameter(name="*", group="Scene")]
ViewGroup = Annotated[ViewOptions, Parameter(name="*", group="View")]
ClipGroup = Annotated[ExportOptions, Parameter(name="*", group="Clip")]
CompareGroup = Annotated[CompareOptions, Parameter(name="*", group="Comparison")]
VideoGroup = Annotated[VideoOptions, Parameter(name="*", group="Story")]
LookGroup = Annotated[LookOptions, Parameter(name="*", group="Story")]
Flag = Annotated[bool, Parameter(negative=())]
Runs = Annotated[tuple[Path, ...], Parameter(help="Replay a log. Repeat for more.")]
OneInput = Annotated[Path, Parameter(name="INPUT")]
Output = Annotated[Path | None, Parameter(alias="-o")]


@app.default
def window(
    *inputs: Path,
    run: Runs = (),
    watch: Flag = False,
    view: ViewGroup = ViewOptions(),
    scene: SceneGroup = SceneOptions(),
    line: LineGroup = LineOptions(),
) -> None:
    """Run trains on a track, and watch them from eight cameras. Press h in the window to see the keys.

    For example:
      trainview sketch.png
      trainview robotrace --look galaxy
      trainview sprint --run sprint-fast.csv --run sprint-slow.csv

    Parameters
    ----------
    inputs
        Track files, logs or scene files. With none, the bundled stages open.
    watch
        Load the inputs again each time you save them.
    """
    from trainview.cli.watching import open_window

    open_window(inputs, run, scene, line, view, watch)


@app.command
def render(
    *inputs: Path,
    output: Annotated[Path, Parameter(alias="-o")],
    run: Runs = (),
    clip: ClipGroup = ExportOptions(),
    scene: SceneGroup = SceneOptions(),
    line: LineGroup = LineOptions(),
) -> None:
    """Write a video or pictures. No window opens.

    For example:
      trainview render robotrace -o clip.mp4 --view director
      trainview render robotrace -o still.png --start 12 --size 1920x1080
      trainview render robotrace -o scene.glb

    Parameters
    ----------
    inputs
        Track files, logs or one scene file. With none, the first bundled stage is used.
    output
        A .mp4, .mov, .webm, .gif or .png file. For numbered pictures, use a name like frame%04d.png.
        A .glb file holds the scene in 3D, for Blender or a web page.
    """
    from trainview.cli.rendering import render

    render(inputs, run, scene, line, output, clip)


@app.command
def trace(
    source: OneInput,
    /,
    *,
    output: Output = None,
    overlay: Path | None = None,
    pick: Flag = False,
    json: Flag = False,
    track: TrackGroup = TrackOptions(),
) -> None:
    """Measure a track. Save it as a table, or draw it to check it. For a log, list its channels.

    For example:
      trainview trace robotrace --overlay check.png
      trainview trace robotrace --length 40 -o track.csv
      trainview trace photo.jpg --pick -o track.csv

    Parameters
    ----------
    source
        A picture, a ROS map or a log.
    output
        Save the track in this CSV file. It opens again as the same track.
    overlay
        Draw the line, its direction, its start and its crossings in this PNG file.
    pick
        Show the picture in a window, and click points on its line.
    json
        Print the results as JSON, in metres.
    """
    from trainview.cli.tracing import report

    report(source, output, overlay, pick, json, track)


@app.command
def compare(
    *logs: Path,
    track: Path | None = None,
    output: Output = None,
    json: Flag = False,
    no_video: Flag = False,
    options: CompareGroup = CompareOptions(),
    video: VideoGroup = VideoOptions(),
    look: LookGroup = LookOptions(),
    line: TrackGroup = TrackOptions(),
) -> None:
    """Print lap times and sector times. Show in which corners time is gained and lost, and why.

    For example:
      trainview compare sprint-fast.csv sprint-slow.csv
      trainview compare session.csv -o chart.pdf
      trainview compare session.csv --lap 3,5 --sectors 4
      trainview compare session.csv -o report.html
      trainview compare session.csv -o story.mp4 --size 720x1280

    Parameters
    ----------
    logs
        The logs. The reference is the best lap of the first log that has a valid lap.
    track
        The course. Default: the middle of the valid laps.
    output
        A chart (.png, .svg or .pdf); the traces by distance (.csv); a report (.html); a story, which is
        a clip that explains the lap (.mp4, .mov, .webm or .gif); or the story's shots (.toml).
        Default: a new comparison.png, or none with --json.
    json
        Print the results as JSON, in metres and seconds.
    no_video
        Leave the video out of a report. It is then much quicker to make.
    """
    from trainview.cli import comparing
    from trainview.cli.comparison_outputs import OutputOptions

    comparing.compare(logs, track, output, json, options, line, OutputOptions(video, look, no_video))


@app.command
def drive(
    source: OneInput = Path("robotrace"),
    /,
    *,
    preset: Literal["grip", "drift", "snow"] = "grip",
    view: ViewGroup = ViewOptions(),
    scene: SceneGroup = SceneOptions(),
    line: LineGroup = LineOptions(),
) -> None:
    """Drive on a track, against the clock and your best laps. Use the arrow keys or WASD.

    For example:
      trainview drive sprint --preset drift

    Parameters
    ----------
    source
        A track file, or a scene file. You drive on its first line. Default: robotrace.
    preset
        How the car handles. Press m to change it. Default: grip.
    """
    from trainview.cli import playing

    playing.drive(playing.load_road(source, scene, line), preset, view)


@app.command
def walk(
    source: OneInput = Path("ocean"),
    /,
    *,
    view: ViewGroup = ViewOptions(),
    scene: SceneGroup = SceneOptions(),
    line: LineGroup = LineOptions(),
) -> None:
    """Explore a scene on foot. Use the arrow keys or WASD, and the mouse.

    For example:
      trainview walk robotrace

    Parameters
    ----------
    source
        A track file or a scene file. Default: ocean.
    """
    from trainview.cli import playing
    from trainview.cli.loading import load

    playing.walk(load([source], (), scene, line), view)


laps = App(name="laps")
app.command(laps)


@laps.default
def list_laps() -> None:
    """List your saved laps, or share them. You can give a lap's file to --run and to compare.

    For example:
      trainview laps
    """
    from trainview.cli import laps

    laps.list_laps()


@laps.command(name="export")
def export_lap(lap: Path, /) -> None:
    """Print a saved lap as one line of text.

    For example:
      trainview laps export my.lap
    """
    from trainview.cli import laps

    laps.export_lap(lap)


@laps.command(name="import")
def import_lap(lap: Annotated[str, Parameter(allow_leading_hyphen=True)], /) -> None:
    """Add a lap to your saved laps. Give its text, a file that holds it, or - to read standard input.

    For example:
      trainview laps import friend.lap
    """
    from trainview.cli import laps

    laps.import_lap(lap)


@app.command
def spots(*inputs: Path, output: Output = None, track: TrackGroup = TrackOptions()) -> None:
    """Write the trackside camera's positions into a scene file. You can then edit them.

    For example:
      trainview spots robotrace -o scene.toml
      trainview spots scene.toml

    Parameters
    ----------
    inputs
        A scene file to add them to. Or give track files and --output.
    output
        A new scene file for those tracks.
    """
    from trainview.cli.spots import save_spots

    save_spots(inputs, output, track)
