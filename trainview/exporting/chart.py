"""The chart of a comparison: speed, gap and channels against distance, beside a map of where the time went.

Its layout is worked out here, in inches, so that every label's place is known and none prints over another.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import MaxNLocator

from trainview import formatting
from trainview.analysis.comparison import Comparison
from trainview.analysis.findings import findings
from trainview.analysis.gaps import MIN_GAP_RANGE_S
from trainview.colours import RAMPS
from trainview.exporting.chart_labels import FAINT, GREY, INK, fitted, spread_in_row, text_width
from trainview.exporting.chart_map import draw_map
from trainview.fonts import font_file
from trainview.formats.logs.units import Unit
from trainview.motion.speed_units import METRES_PER_SECOND
from trainview.outputs import atomic_write
from trainview.scene.looks import LOOKS

DPI = 110
WIDTH = 14
LEFT, PLOT_WIDTH = 0.95, 7.9
SIDE_LEFT, SIDE_WIDTH = 9.2, 4.55
MAIN_HEIGHT, CHANNEL_HEIGHT = 2.9, 1.0
ROW_GAP, LABEL_ROW, BOTTOM = 0.16, 0.26, 0.65
LINE_HEIGHT = 0.24
LEGEND_COLUMNS = 4
MAX_LEGEND_ENTRIES = 12
TEXT_SIZE, SMALL_SIZE = 10.5, 9
STYLE: Any = {
    "text.parse_math": False,  # a file's name may hold dollar signs
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-9, 9),
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": FAINT,
    "font.size": TEXT_SIZE,
}


@matplotlib.rc_context(STYLE)
def write_chart(comparison: Comparison, path: Path, speed_unit: Unit, channels: Sequence[str]) -> None:
    with atomic_write(path) as draft:
        quick: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if path.suffix.lower() == ".png" else {}
        draw_chart(comparison, speed_unit, channels).savefig(draft, **quick)


@matplotlib.rc_context(STYLE)
def draw_chart(
    comparison: Comparison, speed_unit: Unit = METRES_PER_SECOND, channels: Sequence[str] = ()
) -> Figure:
    entries = comparison.entries
    rows = {"speed": (f"speed ({speed_unit.symbol})", [entry.speeds / speed_unit.size for entry in entries])}
    if len(entries) > 1:
        rows["gap"] = ("time behind (s)", [gap.seconds for gap in comparison.gaps])
    heights = [MAIN_HEIGHT * 2 / len(rows) if not channels else MAIN_HEIGHT] * len(rows)
    for name in channels:
        rows[f"channel {name}"] = _channel_row(comparison, name)
    heights += [CHANNEL_HEIGHT] * len(channels)
    spaces = [LABEL_ROW, *[LABEL_ROW + ROW_GAP] * (len(entries) > 1), *[ROW_GAP] * len(channels)]
    legend_height = LINE_HEIGHT * (-(-min(len(entries), MAX_LEGEND_ENTRIES) // LEGEND_COLUMNS) + 1.2)
    height = legend_height + sum(heights) + sum(spaces) + BOTTOM

    figure = Figure(figsize=(WIDTH, height), dpi=DPI)
    colours = _colours(len(entries))
    _draw_legend(figure, comparison, colours)
    top = height - legend_height
    plots = {}
    for (name, (label, series)), row_height, space in zip(rows.items(), heights, spaces):
        top -= space + row_height
        plot = plots[name] = add_axes(figure, LEFT, top, PLOT_WIDTH, row_height, name)
        _draw_row(plot, comparison, label, series, colours, row_height)
    plot.tick_params(labelbottom=True)
    plot.set_xlabel("distance from the start (m)")
    _number_corners(plots["speed"], comparison)
    if "gap" in plots:
        _mark_stretches(plots["gap"], comparison)
    _draw_side(figure, comparison, speed_unit, height - legend_height)
    return figure


def add_axes(figure: Figure, left: float, bottom: float, width: float, height: float, name: str) -> Axes:
    """At a place in inches."""
    across, down = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / down, width / across, height / down), label=name)


def _colours(count: int) -> list[str]:
    """Those of a replay's cars, and grey for any more."""
    return [*LOOKS["day"].palette, *[GREY] * count][:count]


def _font(text: str, size: float = TEXT_SIZE) -> FontProperties:
    return FontProperties(fname=font_file(text), size=size)


def _write(
    figure: Figure, x: float, y: float, text: str, room: float, size: float = TEXT_SIZE, **style: Any
) -> None:
    """A line of users' text at a place in inches, shortened to its room."""
    font = _font(text, size)
    figure.text(
        x, y, fitted(text, font, room), fontproperties=font, transform=figure.dpi_scale_trans, **style
    )


def _draw_legend(figure: Figure, comparison: Comparison, colours: Sequence[str]) -> None:
    entries = comparison.entries[:MAX_LEGEND_ENTRIES]
    room = (WIDTH - LEFT) / min(max(len(entries), 2), LEGEND_COLUMNS)
    for index, (entry, colour) in enumerate(zip(entries, colours)):
        row, column = divmod(index, LEGEND_COLUMNS)
        x, y = LEFT + column * room, figure.get_figheight() - LINE_HEIGHT * (row + 1.4)
        time = entry.lap.reason or formatting.lap_time(entry.lap.time)
        font = _font(entry.name)
        name = fitted(entry.name, font, room - 0.5 - text_width(f"   {time}", font))
        figure.text(x, y, "━━", color=colour, transform=figure.dpi_scale_trans, size=TEXT_SIZE)
        _write(figure, x + 0.3, y, f"{name}   {time}", room)


def _channel_row(comparison: Comparison, name: str) -> tuple[str, list[Any]]:
    unit, series = comparison.channel(name)
    return f"{name}\n({unit})" if unit else name, series


def _draw_row(
    plot: Axes,
    comparison: Comparison,
    label: str,
    series: Sequence[Any],
    colours: Sequence[str],
    height: float,
) -> None:
    """The reference and the lap that the map shows are drawn boldest, and on top."""
    for index, (values, colour) in enumerate(zip(series, colours)):
        if values is not None:
            width, opacity = (1.5, 1.0) if index < 2 or len(series) < 5 else (0.8, 0.6)
            plot.plot(
                comparison.distances, values, color=colour, lw=width, alpha=opacity, zorder=3 - (index > 1)
            )
    spans = [(corner.entry, corner.exit - corner.entry) for corner in comparison.corners]
    plot.broken_barh(
        spans, (0, 1), transform=plot.get_xaxis_transform(), color="#f1f2f5", linewidth=0, zorder=0
    )
    plot.vlines(
        comparison.sector_lines[1:-1], 0, 1, GREY, ":", transform=plot.get_xaxis_transform(), linewidth=0.8
    )
    plot.set_xlim(0, comparison.length)
    known = np.concatenate([values[np.isfinite(values)] for values in series if values is not None] or [[]])
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    margin = max(0.06 * (high - low), 0.02 * max(abs(low), abs(high)), MIN_GAP_RANGE_S / 2)
    plot.set_ylim(low - margin, high + margin)
    plot.yaxis.set_major_locator(
        MaxNLocator(
            round(2.4 * height) + 1, steps=[1, 2, 5, 10], integer=not (known % 1).any() and high > low
        )
    )
    plot.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    plot.grid(True, axis="y")
    plot.set_axisbelow(True)
    plot.tick_params(labelbottom=False, labelsize=SMALL_SIZE)
    font = _font(label, TEXT_SIZE if height > CHANNEL_HEIGHT else SMALL_SIZE)
    plot.set_ylabel("\n".join(fitted(line, font, height) for line in label.splitlines()), fontproperties=font)
    plot.yaxis.set_label_coords(-0.6 / PLOT_WIDTH, 0.5)


def _number_corners(plot: Axes, comparison: Comparison) -> None:
    corners = comparison.corners
    _label_above(plot, [(corner.apex, str(corner.number), INK) for corner in corners])


def _mark_stretches(plot: Axes, comparison: Comparison) -> None:
    labels = []
    for stretch in sorted(comparison.gaps[1].stretches(), key=lambda stretch: stretch.start):
        colour = RAMPS["gap"][-1 if stretch.seconds > 0 else 0]
        plot.axvspan(stretch.start, stretch.stop, 0.975, 1, color=colour, linewidth=0)
        decimals = 3 if abs(stretch.seconds) < 0.02 else 2
        labels.append(((stretch.start + stretch.stop) / 2, f"{stretch.seconds:+.{decimals}f} s", colour))
    _label_above(plot, labels)


def _label_above(plot: Axes, labels: Sequence[tuple[float, str, str]]) -> None:
    """Each text at its distance, or as near as the others allow. If they are too many, every other one is left out."""
    scale = PLOT_WIDTH / plot.get_xlim()[1]
    font = _font("", SMALL_SIZE)
    widths = np.array([text_width(text, font) + 0.06 for _, text, _ in labels])
    stride = int(widths.sum() / (0.8 * PLOT_WIDTH)) + 1
    places = spread_in_row(
        np.array([at for at, _, _ in labels])[::stride] * scale, widths[::stride], PLOT_WIDTH
    )
    for place, (_, text, colour) in zip(places, labels[::stride]):
        plot.annotate(
            text,
            (place / PLOT_WIDTH, 1),
            (0, 4),
            xycoords="axes fraction",
            textcoords="offset points",
            ha="center",
            color=colour,
            size=SMALL_SIZE,
        )


def _draw_side(figure: Figure, comparison: Comparison, speed_unit: Unit, top: float) -> None:
    """The map, with its title above it and the findings below."""
    entries = comparison.entries
    title = entries[0].name
    if len(entries) > 1:
        is_same_run = entries[1].run is entries[0].run
        title = f"{entries[1].name} against {f'lap {entries[0].lap.number}' if is_same_run else title}"
    _write(figure, SIDE_LEFT + SIDE_WIDTH / 2, top - LINE_HEIGHT, title, SIDE_WIDTH, ha="center")
    found = findings(comparison, 1, speed_unit) if len(entries) > 1 else []
    lines = [_wrapped(finding.text) for finding in found]
    text_height = sum(LINE_HEIGHT * (0.4 + 0.85 * len(parts)) for parts in lines)
    top -= 1.5 * LINE_HEIGHT
    tall = np.ptp(comparison.points[:, 1]) / max(np.ptp(comparison.points[:, 0]), 1e-9)
    map_height = min(top - text_height - 1.1, SIDE_WIDTH * max(tall, 0.5) + 0.3)
    plot = add_axes(figure, SIDE_LEFT, top - map_height, SIDE_WIDTH, map_height, "map")
    top -= map_height + 0.2
    draw_map(
        plot, add_axes(figure, SIDE_LEFT + 0.8, top, SIDE_WIDTH - 1.6, 0.1, "scale"), comparison, speed_unit
    )
    top -= 0.45
    for finding, (heading, *details) in zip(found, lines):
        top -= LINE_HEIGHT * 1.25
        _write(
            figure,
            SIDE_LEFT + 0.2,
            top,
            heading,
            SIDE_WIDTH,
            color=RAMPS["gap"][-1 if finding.seconds > 0 else 0],
        )
        for detail in details:
            top -= LINE_HEIGHT * 0.85
            _write(figure, SIDE_LEFT + 0.2, top, detail, SIDE_WIDTH, SMALL_SIZE + 0.5)


def _wrapped(finding: str) -> list[str]:
    """Its heading, and its causes two to a line."""
    heading, _, causes = finding.partition("; ")
    parts = causes.split(", ") if causes else []
    return [heading, *(", ".join(parts[first : first + 2]) for first in range(0, len(parts), 2))]
