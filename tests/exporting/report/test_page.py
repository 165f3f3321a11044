"""What the report says, and what it keeps to itself."""

import re

import numpy as np
import pytest
from logs import lap, oval, write
from pyproj import Transformer
from reports import loaded, report, run

from trainview.analysis.results import results
from trainview.cli.comparison_text import comparison_lines
from trainview.loading.compared_scene import compared_scene


def test_its_tables_and_sentences_are_those_of_the_terminal(tmp_path):
    logs = "sprint-fast.csv", "sprint-slow.csv"
    page = report(tmp_path, *logs, units="km/h")
    compared = loaded(*logs, units="km/h")
    lines = list(comparison_lines(results(compared.comparison, compared.speed_unit), compared.speed_unit))
    assert len(lines) > 15
    for line in filter(None, lines):
        cells = re.split(" {3,}", line.strip())
        assert cells in page.rows if len(cells) > 1 else cells[0].removesuffix(":") in page.text


def test_it_plots_the_gap_the_speed_and_the_channels(tmp_path):
    fast, slow = lap(), lap(slow=(6, 8, 0.5))
    runs = [run(name, log, rpm=100 * log["s"]) for name, log in [("a", fast), ("b", slow)]]
    page = report(tmp_path, *runs, units="km/h")
    distances = np.array(page.data["distances"])
    gaps = np.interp([5, 7, 9], distances, page.plots["time behind"][1])
    np.testing.assert_allclose(gaps, [0, 0.25, 0.5], atol=0.01)
    speeds = 3.6 * np.interp(distances, fast["s"], fast["speed"])
    np.testing.assert_allclose(page.plots["speed"][0], speeds, rtol=0.01)
    np.testing.assert_allclose(page.plots["rpm"][1], 100 * distances, atol=2)


def test_each_clock_says_where_its_car_is_in_the_video(tmp_path):
    runs = [run("a", lap(laps=2.3)), run("started elsewhere", lap(start=5, slow=(6, 8, 0.5)))]
    compared = loaded(*runs)
    comparison = compared.comparison
    scene = compared_scene(compared, comparison.entries, scenery="none")
    for clock, replay in zip(report(tmp_path, *runs).data["clocks"], scene.replays, strict=True):
        places = [np.interp(clock["distances"], comparison.distances, axis) for axis in comparison.points.T]
        np.testing.assert_allclose(replay.run.position(clock["times"])[:, :2].T, places, atol=0.02)


def test_a_lap_alone_has_its_own_corners_and_no_gap(tmp_path):
    page = report(tmp_path, "sprint-fast.csv")
    assert list(page.plots) == ["speed"] and "against" not in page.text
    assert page.rows[0][:2] == ["turn", "at (m)"] and "time" not in page.rows[0]


def test_a_straight_road_has_no_corner_table(tmp_path):
    t = np.linspace(0, 10, 200)
    runs = [run(f"run {pace}", {"t": pace * t, "x": t**2 + t, "y": 0 * t}) for pace in (1, 1.1)]
    page = report(tmp_path, *runs)
    assert [row[0] for row in page.rows] == ["run", "run 1", "run 1.1"]
    assert page.plots["time behind"][1][-1] == pytest.approx(1, abs=0.02)


def test_an_unfinished_lap_is_plotted_as_far_as_it_got(tmp_path):
    page = report(tmp_path, run("whole", lap()), run("half", lap(laps=0.5)))
    speeds = page.plots["speed"][1]
    assert speeds[900] and speeds[1100] is None and "unfinished" in page.rows[-1]


def test_of_many_laps_all_are_listed_and_eight_are_plotted(tmp_path):
    page = report(tmp_path, run("kart", oval(5, 555)), lap="all")
    assert len(page.plots["speed"]) == 8 and "first 8 of the 11 compared laps" in page.text
    assert sum(row[0] == "kart" for row in page.rows) >= 11


def test_no_coordinate_on_the_globe_gets_in_under_any_name(tmp_path):
    log = oval(5, 110)
    lat, lon = log["lat"] + 0.37211, log["lon"] + 0.92744
    east, north = Transformer.from_crs(4326, 32654).transform(lat, lon)
    places = {
        "a": lat,
        "b": np.radians(lon),
        "c": np.round(1e7 * lat),
        "d": north,
        "e": Transformer.from_crs(4979, 4978).transform(lat, lon, 0 * lat)[0],
        "home": 0 * lat + lon[0],
        "lost": np.where(log["t"] % 50 < 3, 0, 60 * lat),
    }
    harmless = {
        "lat_acc": np.gradient(log["heading"], log["t"]) * log["speed"],
        "volts": 13.8 + 0.05 * np.sin(log["t"]),
        "throttle": np.where(log["t"] % 50 < 5, 20.4, 95.3),
    }
    for name, position in [("gps", {"lat": lat, "lon": lon}), ("grid", {"x": east, "y": north})]:
        path = write(tmp_path / f"{name}.csv", t=log["t"], **position, **places, **harmless)
        page = report(tmp_path, path, channels=",".join([*position, *places, *harmless]))
        assert list(page.plots) == ["time behind", "speed", *harmless]
        assert "The channel home is not plotted" in page.text
        assert not re.search(
            rf"35\.37[12]\d|139\.92[5-9]\d|(?<![\d.])({east[0] // 1000:.0f}|3914)\d{{3}}", page.source
        )


def test_a_longitude_at_greenwich_is_left_out_too(tmp_path):
    log = oval(5, 55)
    path = write(tmp_path / "log.csv", t=log["t"], lat=log["lat"], lon=log["lon"] - 139, a=log["lon"] - 139)
    assert list(report(tmp_path, path, channels="a").plots) == ["speed"]


def test_no_folder_is_named_even_where_it_tells_two_logs_apart(tmp_path):
    logs = [tmp_path / folder / "log.csv" for folder in ("private-one", "private-two")]
    for path in logs:
        path.parent.mkdir()
        write(path, lap())
    page = report(tmp_path, *logs)
    assert "private" not in page.source and tmp_path.name not in page.source
    assert "log (2) against log (1)" in page.text
