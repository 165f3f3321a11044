"""Drawing the map in a comparison's chart."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize

from trainview.analysis.comparison import Comparison
from trainview.arrays import as_points
from trainview.colours import RAMPS
from trainview.exporting.chart_labels import GREY, INK
from trainview.exporting.course_map import course_on_page, place_labels, shading_of, start_arrow
from trainview.formats.logs.units import Unit


def draw_map(plot: Axes, scale: Axes, comparison: Comparison, speed_unit: Unit) -> None:
    """`scale` takes the colour bar."""
    size = plot.get_position().size * plot.get_figure(root=True).get_size_inches()  # type: ignore[union-attr]
    course = course_on_page(comparison, size)
    points = as_points(course)
    plot.set(xlim=(0, size[0]), ylim=(0, size[1]))
    plot.set_axis_off()

    shading = shading_of(comparison, speed_unit)
    colours = LinearSegmentedColormap.from_list(shading.ramp, RAMPS[shading.ramp]).with_extremes(bad=GREY)
    norm = Normalize(shading.low, shading.high)
    segments = list(np.stack([points[:-1], points[1:]], axis=1))
    line = LineCollection(
        segments, array=shading.values, cmap=colours, norm=norm, linewidth=5, capstyle="round", zorder=2
    )
    plot.plot(*points.T, color=INK, linewidth=6.5, solid_capstyle="round", zorder=1)
    plot.add_collection(line)
    bar = plot.figure.colorbar(line, cax=scale, orientation="horizontal")
    bar.set_label(shading.label, size=9)
    bar.outline.set_visible(False)
    scale.tick_params(labelsize=9)
    scale.locator_params(nbins=5)

    plot.fill(*as_points(start_arrow(course)).T, facecolor="white", edgecolor=INK, linewidth=1.2, zorder=3)
    for text, place in place_labels(comparison, course).items():
        plot.text(place.real, place.imag, text, ha="center", va="center", size=9)
