"""Charts as Matplotlib draws them, with a track and without one."""

import matplotlib.style
import numpy as np
import pytest
from figures import angles, errors, length
from matplotlib.figure import Figure

import trainview as tv
from trainview.tracing.sampling import right_normals

TURNS = angles(360)
LAP = (30 + 7 * np.cos(3 * TURNS))[:, None] * np.c_[1.3 * np.cos(TURNS), np.sin(TURNS)]
OUTER, INNER = (LAP + offset * right_normals(LAP, True) for offset in (-2.5, 2.5))


def cones(axes):
    axes.scatter(*INNER[::6].T, c="blue", s=20)
    axes.scatter(*OUTER[::5].T, c="gold", s=20)


def cones_on_two_axes(axes):
    cones(axes)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#cccccc")


def markers_on_a_line(axes):
    axes.plot(*np.vstack([LAP[::6], LAP[0]]).T, "o-")


def grey_road(axes):
    axes.fill(*OUTER.T, "#cccccc", edgecolor="black")
    axes.fill(*INNER.T, "white", edgecolor="black")
    axes.margins(0.02)


def bars(axes):
    axes.bar(range(7), [3, 8, 2, 6, 7, 4, 5])


def empty(axes):
    axes.grid()


@pytest.fixture
def chart(tmp_path):
    def save(draw, style="default"):
        with matplotlib.style.context(style):
            figure = Figure(figsize=(6.4, 4.8), dpi=100)
            axes = figure.subplots()
            draw(axes)
            figure.savefig(tmp_path / "a.png")
        return tmp_path / "a.png", axes.transData.transform(LAP) * [1, -1] + [-0.5, 479.5]

    return save


@pytest.mark.parametrize(
    ("draw", "style"),
    [
        (cones, "seaborn-v0_8"),
        (cones, "ggplot"),
        (cones_on_two_axes, "default"),
        (markers_on_a_line, "default"),
        (grey_road, "default"),
    ],
)
def test_the_plotted_track_is_traced(chart, draw, style):
    path, truth = chart(draw, style)
    trace = tv.trace_image(path)
    assert trace.closed
    assert length(trace.pixels, True) == pytest.approx(length(truth, True), rel=0.03)
    assert errors(trace.pixels, truth, True).mean() < 2


@pytest.mark.parametrize("draw", [bars, empty])
def test_axes_are_no_track(chart, draw):
    with pytest.raises(tv.InputError, match="only a frame"):
        tv.trace_image(chart(draw)[0])


def test_a_long_graph_is_not_preferred_to_the_lap_above_it(tmp_path):
    figure = Figure(figsize=(8, 9), dpi=100)
    above, below = figure.subplots(2)
    above.plot(*np.vstack([LAP, LAP[0]]).T, linewidth=1)
    above.set_aspect(1)
    below.plot(np.sin(7 * TURNS) + np.sin(12 * TURNS), "red", linewidth=2)
    figure.savefig(tmp_path / "a.png")
    with pytest.raises(tv.InputError, match="more than one line"):
        tv.trace_image(tmp_path / "a.png")
