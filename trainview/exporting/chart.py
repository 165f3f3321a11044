"""The chart of a comparison: speed and gap against distance, beside a map of where the time went."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import MaxNLocator

from trainview import formatting
from trainview.analysis.comparison import SECTORS, Comparison
from trainview.colours import RAMPS
from trainview.fonts import font_file
from trainview.formats.logs.units import Unit
from trainview.motion.speed_units import METRES_PER_SECOND
from trainview.outputs import atomic_write

INK, FAINT = "#30343c", "#e3e5ea"
STYLE: Any = {
    "text.parse_math": False,  # a file's name may hold dollar signs
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa0aa",
    "axes.xmargin": 0,
    "axes.grid": True,
    "grid.color": FAINT,
    "font.size": 11,
}


@matplotlib.rc_context(STYLE)
def write_chart(comparison: Comparison, path: Path, speed_unit: Unit = METRES_PER_SECOND) -> None:
    with atomic_write(path) as draft:
        draw_chart(comparison, speed_unit).savefig(draft)


@matplotlib.rc_context(STYLE)
def draw_chart(comparison: Comparison, speed_unit: Unit = METRES_PER_SECOND) -> Figure:
    figure = Figure(figsize=(14, 7), dpi=110, layout="constrained")
    axes = figure.subplot_mosaic([["speed", "map"], ["gap", "map"]], width_ratios=[3, 2])
    speed, gap, at = axes["speed"], axes["gap"], comparison.distances
    reference, second = comparison.entries[:2]
    for index, entry in enumerate(comparison.entries):
        colour = entry.replay.colour if len(comparison.replays) > 1 else f"C{index}"
        speed.plot(at, entry.speeds / speed_unit.size, color=colour, linewidth=1.5)
        gap.plot(at, entry.gaps, color=colour, linewidth=1.8 if index else 1)
    labels = [f"{entry.name}  {formatting.lap_time(entry.lap.duration)}" for entry in comparison.entries]
    font = FontProperties(fname=font_file("".join(labels)), size=11)
    figure.legend(list(speed.lines), labels, loc="outside upper left", ncols=4, frameon=False, prop=font)
    for plot in (speed, gap):
        plot.grid(False, axis="x")
        for line in np.linspace(0, at[-1], SECTORS + 1)[1:-1]:
            plot.axvline(line, color="#9aa0aa", linewidth=0.8, linestyle=":")
        for stretch in second.stretches:
            tint = RAMPS["gap"][-1 if stretch.seconds > 0 else 0]
            plot.axvspan(stretch.start, stretch.stop, color=tint, alpha=0.09, linewidth=0)
    for stretch in second.stretches:
        middle, where = (stretch.start + stretch.stop) / 2, gap.get_xaxis_transform()
        gap.text(middle, 1.01, f"{stretch.seconds:+.2f} s", transform=where, ha="center", color=INK, size=10)
    speed.set(ylabel=f"speed ({speed_unit.symbol})", ylim=(0, None))
    speed.tick_params(labelbottom=False)
    gap.set(xlabel="distance from the start (m)", ylabel="time behind (s)")
    gap.sharex(speed)
    axes["map"].set_title(f"{second.name} against {reference.name}", fontproperties=font)
    _draw_map(axes["map"], comparison)
    return figure


def _draw_map(plot: Any, comparison: Comparison) -> None:
    track, at = comparison.replays[0].track, comparison.distances[::4]
    points = track.position(comparison.start + at)[:, :2]
    rates = 1000 * np.diff(comparison.entries[1].gaps[::4]) / np.diff(at)
    line = LineCollection(
        list(np.stack([points[:-1], points[1:]], axis=1)),
        array=rates,
        cmap=LinearSegmentedColormap.from_list("gap", RAMPS["gap"]),
        norm=CenteredNorm(halfrange=max(np.nanpercentile(np.abs(rates), 98), 1e-3)),
        linewidth=5,
        capstyle="round",
    )
    plot.plot(
        *track.position(np.linspace(0, track.length, 2000))[:, :2].T, color=INK, linewidth=6.5, zorder=1
    )
    plot.add_collection(line)
    span = np.ptp(points, axis=0).max()
    for mark in (mark for mark in MaxNLocator(9).tick_values(0, at[-1]) if 0 <= mark < 0.97 * at[-1]):
        place = track.position(comparison.start + mark)[:2]
        (onward, left, _) = track.axes(comparison.start + mark).T
        plot.plot(*place, "o", color="white", markeredgecolor=INK, markersize=5 if mark else 9)
        plot.text(
            *place + 0.05 * span * left[:2],
            f"{mark:g}" if mark else "start",
            ha="center",
            va="center",
            size=9,
        )
        if not mark:
            tail = place - 0.04 * span * left[:2]
            plot.annotate(
                "",
                tail + 0.07 * span * onward[:2],
                tail,
                annotation_clip=False,
                arrowprops={"arrowstyle": "-|>", "color": INK},
            )
    plot.set(aspect="equal", xmargin=0.08, ymargin=0.08)
    plot.set_axis_off()
    plot.figure.colorbar(line, location="bottom", shrink=0.7, aspect=35, label="milliseconds lost in a metre")
