"""Writing the report: its parts are worked out, and filled into one template with all that it needs."""

from base64 import b64encode
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from trainview import formatting
from trainview.analysis import wording
from trainview.analysis.comparison import Comparison
from trainview.analysis.results import results
from trainview.analysis.wording import Results
from trainview.exporting.progress import Progress
from trainview.exporting.report import privacy
from trainview.exporting.report.plots import MAX_PLOTTED_LAPS, clock_of, drawn, duration_of, plots_of
from trainview.exporting.report.sections import lap_name, sections_of
from trainview.exporting.report.svg_map import svg_map
from trainview.loading.comparing import LoadedComparison
from trainview.outputs import atomic_write
from trainview.scene.looks import LOOKS

MAX_BYTES = 14_500_000  # with room for the video's poster under 15 MB, which mail still carries
BASE64_GROWTH = 4 / 3
MAX_FILMED_LAPS = 3  # side by side. With more, a pane is too narrow for a phone
PLOTLY_SCRIPT = "package_data/plotly.min.js"


def write_report(
    loaded: LoadedComparison, path: Path, *, with_video: bool, progress: Progress | None = None
) -> None:
    """The comparison must have a valid lap. `progress` is told the video's frames done, and their total."""
    with atomic_write(path) as draft:
        environment = Environment(
            loader=PackageLoader(__package__, "assets"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        template = environment.get_template("report.html.jinja", globals=_contents(loaded))
        page = template.render(video=None).encode()
        if with_video:
            video = _video(loaded, MAX_BYTES - len(page), draft.parent, progress)
            page = template.render(video=video).encode()
        draft.write_bytes(page)


def _video(loaded: LoadedComparison, room: int, folder: Path, progress: Progress | None) -> dict[str, Any]:
    """What the template needs of a video that fills no more than `room` bytes of the page."""
    from trainview.exporting.report.video import film, poster_of  # it loads FFmpeg

    entries = loaded.comparison.entries[:MAX_FILMED_LAPS]
    video = film(loaded, entries, int(room / BASE64_GROWTH), folder, progress)
    return {
        "panes": len(entries),
        "base64": b64encode(video).decode(),
        "poster": b64encode(poster_of(video)).decode(),
    }


def _contents(loaded: LoadedComparison) -> dict[str, Any]:
    """All that the template shows but the video. The notes on the inputs are left out: they name files."""
    comparison = privacy.without_folders(loaded.comparison, loaded.files)
    speed_unit = loaded.speed_unit
    found = results(comparison, speed_unit)
    withheld = [name for name in loaded.shown_channels if privacy.gives_place_away(comparison, name)]
    plots = plots_of(comparison, speed_unit, [name for name in loaded.shown_channels if name not in withheld])
    course_map = svg_map(comparison, speed_unit)
    return {
        "runs": [run.name for run in comparison.runs],
        "length": formatting.metres(comparison.length),
        "laps": _plotted_laps(comparison),
        "palettes": {"light": LOOKS["day"].palette, "dark": LOOKS["night"].palette},
        "sections": sections_of(comparison, found, speed_unit),
        "no_difference": wording.NO_DIFFERENCE,
        "plots": plots,
        "map": course_map,
        "lap_table": wording.lap_table(found),
        "lap_rows": _lap_rows(comparison),
        "summaries": wording.summaries(found),
        "remarks": [*found["remarks"], *_own_remarks(comparison, withheld)],
        "data": {
            **_course(comparison, found),
            "map": course_map.course,
            "duration": duration_of(comparison.entries[:MAX_FILMED_LAPS]),
            "clocks": [clock_of(entry.lap.trace) for entry in comparison.entries[:MAX_PLOTTED_LAPS]],
            "plots": list(map(vars, plots)),
        },
        "plotly": Markup(files("plotly").joinpath(PLOTLY_SCRIPT).read_text("utf-8")),
    }


def _plotted_laps(comparison: Comparison) -> list[dict[str, Any]]:
    entries = comparison.entries[:MAX_PLOTTED_LAPS]
    return [
        {
            "name": lap_name(comparison, index),
            "time": formatting.lap_time(entry.lap.time),
            "gap": entry.lap.reason or formatting.gap(entry.lap.time - entries[0].lap.time),
            "seconds": entry.lap.time - entries[0].lap.time if entry.lap.valid else None,
        }
        for index, entry in enumerate(entries)
    ]


def _lap_rows(comparison: Comparison) -> list[dict[str, Any]]:
    """For each row of the lap table: whether its lap is valid, and its index if it is plotted."""
    indices = {entry.lap: index for index, entry in enumerate(comparison.entries[:MAX_PLOTTED_LAPS])}
    laps = (lap for run in comparison.timing.runs for lap in run.laps)
    return [{"is_valid": lap.valid, "plotted": indices.get(lap)} for lap in laps]


def _course(comparison: Comparison, found: Results) -> dict[str, Any]:
    """What all plots share. Distances count from the start line."""
    return {
        "distances": drawn(comparison.distances),
        "distanceDecimals": wording.distance_decimals(comparison.length),
        "sectors": found["sectors"][1:-1],
        "corners": list(map(asdict, comparison.corners)),
    }


def _own_remarks(comparison: Comparison, withheld: list[str]) -> list[str]:
    """What the report leaves out."""
    remarks = [f"The channel {name} is not plotted, since it could tell where this was." for name in withheld]
    if len(comparison.entries) > MAX_PLOTTED_LAPS:
        remarks.append(
            f"The first {MAX_PLOTTED_LAPS} of the {len(comparison.entries)} compared laps are plotted."
        )
    return remarks
