"""What `compare` writes: the chart, and the traces as a table."""

import csv
from itertools import combinations

import numpy as np
import pytest
from logs import lap, write
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from sessions import STATIONS, Drive, circuit, run_of

import trainview as tv
from trainview.cli.main import main
from trainview.exporting.chart import draw_chart
from trainview.loading.comparing import read_comparison
from trainview.options.comparisons import CompareOptions
from trainview.options.overrides import Overrides
from trainview.options.tracks import TrackOptions


def chart(*logs, **options):
    loaded = read_comparison(logs, None, CompareOptions(**options), Overrides.from_options(TrackOptions()))
    return draw_chart(loaded.comparison, loaded.speed_unit, loaded.shown_channels)


def plot(figure, name):
    return next(axes for axes in figure.axes if axes.get_label() == name)


def with_pedals(drive, name):
    log = drive.logged(np.random.default_rng(0), rate=20)
    change = np.gradient(log["speed"], log["t"])
    return run_of(log | {"throttle": 100.0 * (change > -0.5), "brake": 40.0 * (change < -4)}, name)


def test_the_chart_plots_each_run_s_speed_gap_and_channels(tmp_path):
    fast, slow = lap(), lap(slow=(6, 8, 0.5))
    logs = [
        write(tmp_path / f"{name}.csv", log, rpm=100 * log["s"]) for name, log in [("a", fast), ("b", slow)]
    ]
    figure = chart(*logs, units="km/h")
    distances, speeds = plot(figure, "speed").lines[0].get_data()
    np.testing.assert_allclose(speeds / 3.6, np.interp(distances, fast["s"], fast["speed"]), rtol=0.01)
    assert plot(figure, "speed").get_ylabel() == "speed (km/h)"
    gaps = plot(figure, "gap").lines[1].get_data()
    np.testing.assert_allclose(np.interp([5, 7, 9], *gaps), [0, 0.25, 0.5], atol=0.01)
    np.testing.assert_allclose(plot(figure, "channel rpm").lines[1].get_ydata(), 100 * distances, atol=2)
    numbers = [text.get_text() for text in plot(figure, "speed").texts]
    assert numbers and set(numbers) <= {text.get_text() for text in plot(figure, "map").texts}


@pytest.mark.parametrize(("seed", "count"), [(0, 1), (1, 2), (2, 2), (3, 9)])
def test_no_label_prints_over_another_or_off_the_page(seed, count):
    random = np.random.default_rng(seed)
    course = circuit(random, eight=seed == 2)
    drives = [Drive.round(course, 0, 1.05) for _ in range(count)]
    for drive in drives:
        drive.vary(random)
        drive.lose(0.5, 0.51, random.random()), drive.lose(0.53, 0.54, random.random())
    name = "とても長い名前の走行ログ " * (1 + 2 * seed)
    figure = chart(*(with_pedals(drive, f"{name}{number}") for number, drive in enumerate(drives)))
    drawn = []
    with pytest.MonkeyPatch.context() as patch:
        draw = Text.draw
        patch.setattr(Text, "draw", lambda text, renderer: (drawn.append(text), draw(text, renderer)))
        FigureCanvasAgg(figure).draw()
    boxes = {text: text.get_window_extent() for text in drawn if text.get_visible() and text.get_text()}
    assert len(boxes) > 30
    assert all(figure.bbox.contains(*corner) for box in boxes.values() for corner in box.corners())
    assert not [pair for pair in combinations(boxes, 2) if boxes[pair[0]].overlaps(boxes[pair[1]])]


def test_braking_early_is_named_as_the_cause():
    course = circuit(np.random.default_rng(1))
    apex = course.speeds.argmin()
    drives = [Drive.round(course, apex / STATIONS - 0.5, 1.05) for _ in "ab"]
    earlier = course.at(drives[1].laps + 20 / course.length, course.speeds)
    is_approach = np.abs(drives[1].laps - apex / STATIONS + 0.05) < 0.05
    drives[1].paces = np.where(is_approach, np.maximum(drives[1].paces, 1 / earlier), drives[1].paces)
    finding = tv.compare(*map(with_pedals, drives, "ab"))["differences"][0]["findings"][0]
    assert "s lost; brakes " in finding and "m earlier" in finding
    assert float(finding.split("brakes ")[1].split()[0]) == pytest.approx(20, abs=3)


def test_the_traces_are_written_by_distance_and_names_stay_text(tmp_path):
    logs = [
        write(tmp_path / "速い.csv", lap()),
        write(tmp_path / "=1+1.csv", lap(laps=0.5, slow=(2, 3, 0.5))),
    ]
    main(["compare", *map(str, logs), "-o", str(tmp_path / "traces.csv")])
    with (tmp_path / "traces.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    middle, last = rows[len(rows) // 3], rows[-1]
    assert float(middle["'=1+1: gap (s)"]) == pytest.approx(0.5, abs=0.002) and last["'=1+1: gap (s)"] == ""
    assert float(last["速い: time (s)"]) == pytest.approx(float(last["distance (m)"]) / 2, rel=1e-3)


@pytest.mark.parametrize("start", "=+-@＝")  # noqa: RUF001
def test_no_heading_of_the_traces_is_a_formula(tmp_path, start):
    log = write(tmp_path / f"{start}1+1.csv", lap(), **{f"{start}volts": lap()["s"] % 1})
    main(["compare", str(log), "-o", str(tmp_path / "traces.csv")])
    with (tmp_path / "traces.csv").open(encoding="utf-8-sig", newline="") as file:
        headings = next(csv.reader(file))[3:]
    assert len(headings) > 3 and all(heading.startswith(f"'{start}1+1: ") for heading in headings)
