import numpy as np
import pytest
from gps_files import fit_file, fit_message

import trainview as tv
from trainview.errors import InputError
from trainview.formats.logs.fit import read_fit

START = 1_100_000_000
ROWS = 40
RECORD, EVENT, FIELD_DESCRIPTION, DEVELOPER = 20, 21, 206, 207


def ride(place=(35, 139), rates=(150,) * ROWS, has_gps=True):
    """Northwards at 70 m/s, which only the enhanced speed can hold."""
    description = [(0, "B", 0), (1, "B", 0), (2, "B", 0x84), (3, "8s", b"Boost"), (8, "8s", b"kPa")]
    messages = [fit_message(DEVELOPER, [(3, "B", 0)]), fit_message(FIELD_DESCRIPTION, description)]
    for row, rate in enumerate(rates):
        latitude, longitude = (round(deg * 2**31 / 180) for deg in (place[0] + row * 70 / 111_100, place[1]))
        position = [(0, "i", latitude), (1, "i", longitude)] if has_gps else []
        rest = [(73, "I", 70_000), (6, "H", 65_534), (78, "I", 5 * (500 + 12)), (3, "B", rate)]
        messages.append(fit_message(RECORD, [(253, "I", START + row), *position, *rest], 100 + row))
    return messages


def saved(tmp_path, data):
    (tmp_path / "a.fit").write_bytes(data)
    return tmp_path / "a.fit"


@pytest.mark.parametrize("seed", range(4))
def test_a_random_activity_is_read_back(tmp_path, seed):
    random = np.random.default_rng(seed)
    rates = random.choice([90, 120, 180, 255], ROWS)  # 255 is "no value"
    path = saved(tmp_path, fit_file(ride(random.uniform([-60, -179], [60, 179]), rates)))
    (record,) = read_fit(path)
    columns = {(column.name, column.unit): column.values for column in record.columns}
    np.testing.assert_array_equal(columns["heart_rate", "bpm"], np.where(rates == 255, np.nan, rates))
    np.testing.assert_array_equal(columns["Boost", "kPa"], 100 + np.arange(ROWS))
    assert set(columns["speed", "m/s"]) == {70}
    assert set(columns["altitude", "m"]) == {12}
    assert not record.remarks
    run = tv.load_run(path)
    assert run.duration == ROWS - 1
    assert (run.position(10) - run.position(0))[:2] == pytest.approx([0, 700], abs=5)


def test_a_timer_stop_is_a_break_wherever_it_is_written(tmp_path):
    events = [
        fit_message(EVENT, [(253, "I", START + row), (0, "e", 0), (1, "e", kind)])
        for row, kind in [(0, 0), (9, 4), (10, 0), (ROWS - 1, 4)]
    ]
    assert read_fit(saved(tmp_path, fit_file(events + ride())))[0].breaks == [10]


def test_a_cut_file_gives_what_it_has(tmp_path):
    (record,) = read_fit(saved(tmp_path, fit_file(ride())[:-10]))
    assert len(record.columns[0].values) == ROWS - 1
    assert record.remarks == ["it is cut short"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (fit_file(ride(has_gps=False)), "indoors"),
        (fit_file(ride()[:2]), "no recording"),
        (b"t,x,y", "not a FIT file"),
    ],
    ids=["indoors", "empty", "text"],
)
def test_a_file_with_no_positions_is_refused_by_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        tv.load_run(saved(tmp_path, data))


def test_random_damage_is_refused_or_remarked_on(tmp_path):
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(100):
        data = bytearray(fit_file(ride()))
        data[int(len(data) * random.random() ** 3)] ^= int(random.integers(1, 256))
        try:
            (record,) = read_fit(saved(tmp_path, data))
        except InputError:
            refused += 1
        else:
            assert record.remarks
            assert len({len(column.values) for column in record.columns}) == 1
    assert 0 < refused < 100
