import numpy as np
import pytest

import trainview as tv
from trainview.errors import InputError
from trainview.formats.logs.vbo import read_vbo

RADIUS_M = 100
SPEED = 20
T = np.arange(0, 30, 0.2)


def circle(place, angles, radius=RADIUS_M):
    """Latitudes, and longitudes to the west, in minutes of arc."""
    north = radius * np.sin(angles) / 1852
    east = radius * np.cos(angles) / 1852 / np.cos(np.radians(place[0]))
    return 60 * place[0] + north, -60 * place[1] - east


def vbo(place=(35, 139), start=43_200, unit="kmh", size=1 / 3.6, laptiming="", last="oil"):
    clock = (start + T).round(2) % 86_400
    rows = [
        f"009 {t // 3600:02.0f}{t // 60 % 60:02.0f}{t % 60:05.2f} {lat:+.6f} {west:+.6f} {SPEED / size:07.3f} "
        f"+12.50 {3000 + row} +8.125000E+01"
        for row, (t, lat, west) in enumerate(zip(clock, *circle(place, T * SPEED / RADIUS_M)))
    ]
    head = (
        "File created on 01/02/2027 @ 12:00\n\n"
        f"[header]\nsatellites\ntime\nlatitude\nlongitude\nvelocity {unit}\nheight\nEngine_Speed\n{last}\n\n"
        f"[channel units]\nRPM\nbar\n\n[laptiming]\n{laptiming}\n\n"
        f"[column names]\nsats time lat long velocity height Engine_Speed {last}\n\n[data]\n"
    )
    return (head + "\n".join(rows) + "\n").replace("\n", "\r\n")


def load(tmp_path, text):
    (tmp_path / "a.vbo").write_bytes(text.encode())
    return tv.load_run(tmp_path / "a.vbo")


@pytest.mark.parametrize("seed", range(6))
def test_a_random_log_is_read_back_unmirrored(tmp_path, seed):
    random = np.random.default_rng(seed)
    unit, size = [("kmh", 1 / 3.6), ("knots", 1852 / 3600), ("mph", 0.44704)][seed % 3]
    text = vbo(random.uniform([-60, -179], [60, 179]), 86_390 if seed % 2 else 3590, unit, size)
    run = load(tmp_path, text)
    angles = T * SPEED / RADIUS_M
    assert run.duration == pytest.approx(T[-1])
    moved = (run.position(T) - run.position(0))[:, :2]
    np.testing.assert_allclose(moved, RADIUS_M * np.c_[np.cos(angles) - 1, np.sin(angles)], atol=1.5)
    assert read_vbo(text)[0].columns[4].unit == unit


def test_channel_units_belong_to_the_last_columns():
    (record,) = read_vbo(vbo())
    units = [column.unit for column in record.columns]
    assert units == ["", "hhmmss", "arcmin", "arcmin", "kmh", "m", "RPM", "bar"]


def test_a_repeated_name_is_only_a_channel():
    (record,) = read_vbo(vbo(last="velocity"))
    assert [column.role for column in record.columns if column.name == "velocity"] == ["speed", ""]


def test_names_with_spaces_come_from_the_header():
    assert read_vbo(vbo(last="oil pressure"))[0].columns[-1].name == "oil pressure"


@pytest.mark.parametrize("place", [(35, 139), (43, -88), (-33, 18), (45.2, 45.1)])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("points", [[(1, 100), (0.6, 100)], [(1, 85), (1, 115)]], ids=["along", "across"])
def test_the_start_line_lies_on_the_track(place, order, points):
    numbers = [number for point in points for number in circle(place, *point)[::order]]
    (record,) = read_vbo(vbo(place, laptiming=f"Start {' '.join(f'{n:+014.6f}' for n in numbers)} ¬ Start"))
    latitude, west = circle(place, 1)
    assert record.start_line == pytest.approx((latitude / 60, -west / 60), abs=1e-6)


@pytest.mark.parametrize("cut", [3, 6, 30])
def test_a_cut_last_row_is_dropped(cut):
    (record,) = read_vbo(vbo()[:-cut])
    assert record.columns[-1].values.tolist() == [81.25] * (len(T) - 1)
    assert "cut short" in record.remarks[0]


def test_a_whole_last_row_needs_no_line_end():
    assert len(read_vbo(vbo().rstrip())[0].columns[0].values) == len(T)


def test_random_damage_is_refused_or_leaves_a_sound_run(tmp_path):
    random = np.random.default_rng(0)
    text = vbo()
    refused = 0
    for _ in range(40):
        start = int(len(text) * random.random() ** 3)
        damaged = text[:start] + random.choice(["", "x", "\n", " "]) + text[start + random.integers(200) :]
        try:
            run = load(tmp_path, damaged)
        except InputError:
            refused += 1
        else:
            assert run.length == pytest.approx(SPEED * T[-1], rel=0.05)
    assert 0 < refused < 40
