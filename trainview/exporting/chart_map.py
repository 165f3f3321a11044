"""The map in a comparison's chart: the course in the colours of the time lost, with its corners numbered."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from scipy.ndimage import gaussian_filter1d

from trainview.analysis.comparison import Comparison
from trainview.arrays import Array, as_complex, as_points, unit_circle
from trainview.colours import RAMPS
from trainview.exporting.chart_labels import GREY, INK
from trainview.formats.logs.units import Unit

STRIDE = 4  # of the comparison's distances, for each coloured segment
SMOOTHING_SEGMENTS = 2
MIN_RATE_RANGE = 0.01  # of the mean pace, so that equal laps stay pale
# In inches:
MARGIN = 0.38
LABEL_REACHES = (0.17, 0.23, 0.3)  # from its place on the course
LABEL_CLEARANCE = 0.23  # between the middles of two labels
LINE_CLEARANCE = 0.14
START_WIDTH = 0.3  # that the word "start" has more than a number
LABEL_DIRECTIONS = 16


def draw_map(plot: Axes, scale: Axes, comparison: Comparison, speed_unit: Unit) -> None:
    """A lap alone is coloured by its speed. `scale` takes the colour bar."""
    size = plot.get_position().size * plot.get_figure(root=True).get_size_inches()  # type: ignore[union-attr]
    points = comparison.points[::STRIDE]
    zoom = np.min((size - 2 * MARGIN) / np.maximum(np.ptp(points, axis=0), 1e-9))
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * zoom + size / 2
    plot.set(xlim=(0, size[0]), ylim=(0, size[1]))
    plot.set_axis_off()

    values, norm, ramp, label = _shading(comparison, speed_unit)
    colours = LinearSegmentedColormap.from_list(ramp, RAMPS[ramp]).with_extremes(bad=GREY)
    segments = list(np.stack([points[:-1], points[1:]], axis=1))
    line = LineCollection(
        segments, array=values, cmap=colours, norm=norm, linewidth=5, capstyle="round", zorder=2
    )
    plot.plot(*points.T, color=INK, linewidth=6.5, solid_capstyle="round", zorder=1)
    plot.add_collection(line)
    bar = plot.figure.colorbar(line, cax=scale, orientation="horizontal")
    bar.set_label(label, size=9)
    bar.outline.set_visible(False)
    scale.tick_params(labelsize=9)
    scale.locator_params(nbins=5)
    _draw_labels(plot, comparison, as_complex(points))


def _shading(comparison: Comparison, speed_unit: Unit) -> tuple[Array, Normalize, str, str]:
    """A value for each segment, their range, their ramp and their name."""
    reference = comparison.entries[0]
    if len(comparison.entries) == 1:
        speeds = reference.speeds[:-1:STRIDE] / speed_unit.size
        low, high = np.nanmin(speeds), np.nanmax(speeds)
        return speeds, Normalize(min(low, 0.95 * high), high), "speed", f"speed ({speed_unit.symbol})"
    rates = 1000 * np.diff(comparison.gaps[1].seconds[::STRIDE]) / np.diff(comparison.distances[::STRIDE])
    is_known = np.isfinite(rates)
    rates = np.where(is_known, gaussian_filter1d(np.nan_to_num(rates), SMOOTHING_SEGMENTS), np.nan)
    least = MIN_RATE_RANGE * 1000 * reference.lap.time / comparison.length
    limit = max(np.percentile(np.abs(np.nan_to_num(rates)), 98), least)
    return rates, Normalize(-limit, limit), "gap", "milliseconds lost in a metre"


def _draw_labels(plot: Axes, comparison: Comparison, course: Array) -> None:
    """The start, with the way round, and then each corner's number. One that finds no room is left out."""
    forward = (course[2] - course[0]) / max(abs(course[2] - course[0]), 1e-9)
    arrow = as_points(course[0] + 0.085 * forward * np.array([1.3, -0.8 + 0.9j, -0.8 - 0.9j]))
    plot.fill(*arrow.T, facecolor="white", edgecolor=INK, linewidth=1.2, zorder=3)
    taken: list[complex] = []
    apexes = np.searchsorted(comparison.distances[::STRIDE], [corner.apex for corner in comparison.corners])
    labels = [("start", 0, forward * 1j)]
    for corner, index in zip(comparison.corners, apexes):
        heading = np.gradient(course)[index]
        outward = heading / max(abs(heading), 1e-9) * (-1j if corner.direction == "left" else 1j)
        labels.append((str(corner.number), index, outward))
    for text, index, outward in labels:
        extent = np.linspace(-0.5, 0.5, 3) * START_WIDTH if text == "start" else np.zeros(1)
        place = _clear_place(course, int(index), outward, extent, np.array(taken))
        if place is not None:
            taken += (place + extent).tolist()
            plot.text(place.real, place.imag, text, ha="center", va="center", size=9)


def _clear_place(course: Array, index: int, outward: complex, extent: Array, taken: Array) -> complex | None:
    """Beside a point of the course: off the line, nearer to that point than to the rest, and best on its outside."""
    turns = unit_circle(LABEL_DIRECTIONS)
    offsets = np.outer(LABEL_REACHES, outward * turns).ravel()
    places = course[index] + offsets + np.ptp(extent) / 2 * offsets.real / np.abs(offsets)
    covered = (places[:, None] + extent)[..., None]
    from_line = np.abs(covered - course).min(axis=(1, 2))
    from_labels = np.abs(covered - taken).min(axis=(1, 2), initial=np.inf)
    costs = np.abs(offsets) - 0.04 * (offsets / np.abs(offsets) * np.conj(outward)).real
    costs += 2 * np.maximum(np.abs(offsets) - from_line, 0) + 10 * np.maximum(LINE_CLEARANCE - from_line, 0)
    costs[from_labels < LABEL_CLEARANCE] = np.inf
    return complex(places[costs.argmin()]) if np.isfinite(costs.min()) else None
