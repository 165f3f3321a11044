import struct

import numpy as np
import pytest
from fitdecode.utils import compute_crc

import trainview as tv
from trainview.errors import InputError
from trainview.formats.logs.fit import read_fit

START = 1_100_000_000
ROWS = 40
BASE_TYPES = {"e": 0x00, "B": 0x02, "H": 0x84, "i": 0x85, "I": 0x86, "8s": 0x07}
RECORD, EVENT, FIELD_DESCRIPTION, DEVELOPER = 20, 21, 206, 207


def message(number, fields, developer_value=None):
    """A definition and its data. `fields` has each field's number, struct code (or e for an enum) and value."""
    cells = [struct.pack("<" + code.replace("e", "B"), value) for _, code, value in fields]
    definition = struct.pack("<BBHB", 0, 0, number, len(fields))
    for (field, code, _), cell in zip(fields, cells):
        definition += bytes([field, len(cell), BASE_TYPES[code]])
    if developer_value is None:
        return b"\x40" + definition + b"\0" + b"".join(cells)
    return (
        b"\x60" + definition + bytes([1, 0, 2, 0, 0]) + b"".join(cells) + struct.pack("<H", developer_value)
    )


def fit(messages):
    body = b"".join(messages)
    data = struct.pack("<BBHI4s", 12, 0x20, 2100, len(body), b".FIT") + body
    return data + struct.pack("<H", compute_crc(data))


def ride(place=(35, 139), rates=(150,) * ROWS, has_gps=True):
    """Northwards at 70 m/s, which only the enhanced speed can hold."""
    description = [(0, "B", 0), (1, "B", 0), (2, "B", 0x84), (3, "8s", b"Boost"), (8, "8s", b"kPa")]
    messages = [message(DEVELOPER, [(3, "B", 0)]), message(FIELD_DESCRIPTION, description)]
    for row, rate in enumerate(rates):
        latitude, longitude = (round(deg * 2**31 / 180) for deg in (place[0] + row * 70 / 111_100, place[1]))
        position = [(0, "i", latitude), (1, "i", longitude)] if has_gps else []
        rest = [(73, "I", 70_000), (6, "H", 65_534), (78, "I", 5 * (500 + 12)), (3, "B", rate)]
        messages.append(message(RECORD, [(253, "I", START + row), *position, *rest], 100 + row))
    return messages


def saved(tmp_path, data):
    (tmp_path / "a.fit").write_bytes(data)
    return tmp_path / "a.fit"


@pytest.mark.parametrize("seed", range(4))
def test_a_random_activity_is_read_back(tmp_path, seed):
    random = np.random.default_rng(seed)
    rates = random.choice([90, 120, 180, 255], ROWS)  # 255 is "no value"
    path = saved(tmp_path, fit(ride(random.uniform([-60, -179], [60, 179]), rates)))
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
        message(EVENT, [(253, "I", START + row), (0, "e", 0), (1, "e", kind)])
        for row, kind in [(0, 0), (9, 4), (10, 0), (ROWS - 1, 4)]
    ]
    assert read_fit(saved(tmp_path, fit(events + ride())))[0].breaks == [10]


def test_a_cut_file_gives_what_it_has(tmp_path):
    (record,) = read_fit(saved(tmp_path, fit(ride())[:-10]))
    assert len(record.columns[0].values) == ROWS - 1
    assert record.remarks == ["it is cut short"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(fit(ride(has_gps=False)), "indoors"), (fit(ride()[:2]), "no recording"), (b"t,x,y", "not a FIT file")],
    ids=["indoors", "empty", "text"],
)
def test_a_file_with_no_positions_is_refused_by_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        tv.load_run(saved(tmp_path, data))


def test_random_damage_is_refused_or_remarked_on(tmp_path):
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(100):
        data = bytearray(fit(ride()))
        data[int(len(data) * random.random() ** 3)] ^= int(random.integers(1, 256))
        try:
            (record,) = read_fit(saved(tmp_path, data))
        except InputError:
            refused += 1
        else:
            assert record.remarks
            assert len({len(column.values) for column in record.columns}) == 1
    assert 0 < refused < 100
