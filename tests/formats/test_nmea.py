from datetime import UTC, datetime, timedelta
from functools import reduce
from operator import xor

import numpy as np
import pytest

import trainview as tv
from trainview.errors import InputError
from trainview.formats.logs.nmea import read_nmea

NEW_YEAR = datetime(2026, 12, 31, 23, 59, 55, tzinfo=UTC)
ROWS = 50
STEP_S = 0.2
STEP_DEG = 2e-5
KNOTS = STEP_DEG * 60 / STEP_S * 3600


def sentence(body):
    return f"${body}*{reduce(xor, body.encode()):02X}"


def angle(degrees, digits, letters):
    whole, minutes = divmod(abs(degrees) * 60, 60)
    return f"{whole:0{digits}.0f}{minutes:09.6f},{letters[int(degrees < 0)]}"


def epoch(row, kinds=("RMC", "GGA"), place=(35, 139), talker="GP", status="A"):
    moment = NEW_YEAR + timedelta(seconds=STEP_S * row)
    clock = f"{moment:%H%M%S.%f}"[:9]
    position = f"{angle(place[0] + STEP_DEG * row, 2, 'NS')},{angle(place[1], 3, 'EW')}"
    bodies = {
        "RMC": f"{clock},{status},{position},{KNOTS:.2f},0.0,{moment:%d%m%y},,,A,V",
        "GGA": f"{clock},{position},{int(status == 'A')},09,0.8,{row}.5,M,39.0,M,,",
        "GLL": f"{position},{clock},{status},A",
        "VTG": f"0.0,T,,M,{KNOTS:.2f},N,{KNOTS * 1.852:.2f},K,A",
    }
    return [sentence(f"{talker}{kind},{bodies[kind]}") for kind in kinds]


def log(**options):
    return [line for row in range(ROWS) for line in epoch(row, **options)]


def read(lines):
    (record,) = read_nmea("\r\n".join(lines))
    return {column.name: column.values for column in record.columns}, record.remarks


@pytest.mark.parametrize("seed", range(8))
def test_a_random_log_is_read_back(seed):
    random = np.random.default_rng(seed)
    place = random.uniform([-80, -179], [80, 179])
    talker = random.choice(["GP", "GN", "GA", "BD", "II"])
    wrapping = random.choice(["{}", "NMEA,{},1798761595000", "12:00:01.123 -> {}"])
    kinds = [*random.permutation(["RMC", "GGA", "GLL"]), "VTG"]
    values, remarks = read(map(wrapping.format, log(kinds=kinds, place=place, talker=talker)))
    rows = np.arange(ROWS)
    np.testing.assert_allclose(values["time"] - NEW_YEAR.timestamp(), STEP_S * rows, atol=1e-6)
    np.testing.assert_allclose(values["latitude"], place[0] + STEP_DEG * rows, atol=1e-7, rtol=0)
    np.testing.assert_allclose(values["longitude"], place[1], atol=1e-7, rtol=0)
    np.testing.assert_array_equal(values["altitude"], rows + 0.5)
    assert (values["satellites"][0], values["hdop"][0], values["speed"][0]) == (9, 0.8, pytest.approx(KNOTS))
    assert not remarks


@pytest.mark.parametrize("kinds", [["RMC"], ["GGA"], ["GGA", "VTG"], ["GLL"]])
def test_any_sentence_with_a_position_makes_a_run_across_midnight(tmp_path, kinds):
    (tmp_path / "a.nmea").write_text("\n".join(log(kinds=kinds)))
    run = tv.load_run(tmp_path / "a.nmea")
    assert run.duration == pytest.approx(STEP_S * (ROWS - 1))
    assert (run.position(run.duration) - run.position(0))[:2] == pytest.approx([0, 108.7], abs=0.2)


@pytest.mark.parametrize("dated_row", [3, 40])
def test_one_date_serves_both_sides_of_midnight(dated_row):
    lines = [epoch(row, ["RMC" if row == dated_row else "GGA"])[0] for row in range(ROWS)]
    np.testing.assert_allclose(
        read(lines)[0]["time"] - NEW_YEAR.timestamp(), STEP_S * np.arange(ROWS), atol=1e-6
    )


def test_void_fixes_and_failed_checksums_are_dropped_and_counted():
    lines = [epoch(row, ["RMC"], status="V" if row < 3 else "A")[0] for row in range(ROWS)]
    lines[10] = lines[10].replace(",N,", ",S,")
    lines[-1] = lines[-1][:-20]
    values, remarks = read([*lines, sentence("PGRMC,A,218.8,100")])
    assert len(values["time"]) == ROWS - 5
    assert remarks == ["3 void fixes were dropped", "2 damaged sentences were dropped"]


def test_a_log_with_no_checksums_is_read():
    assert len(read(line[:-3] for line in log())[0]["time"]) == ROWS


def test_a_log_with_no_fix_is_refused():
    with pytest.raises(InputError, match=r"no valid fix .50 void"):
        read(log(status="V"))


def test_random_damage_is_refused_or_leaves_only_true_fixes():
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(40):
        letters = np.array(list("\n".join(log())))
        letters[random.random(len(letters)) < random.uniform(0, 0.5) ** 2] = "~"
        try:
            values, _ = read(["".join(letters)])
        except InputError:
            refused += 1
        else:
            rows = (values["time"] - NEW_YEAR.timestamp()) % 86_400 / STEP_S
            np.testing.assert_allclose(values["latitude"], 35 + STEP_DEG * rows, atol=1e-7, rtol=0)
    assert 0 < refused < 40
