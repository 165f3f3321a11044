"""Arrays, `.npy` files and data frames as logs."""

import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import trainview as tv
from trainview.errors import InputError
from trainview.formats.logs.arrays import read_npy, record_from_array, record_from_frame

TIMES = np.arange(201) / 10
X = 100 * np.cos(TIMES * np.pi / 10)
Y = 100 * np.sin(TIMES * np.pi / 10)
LENGTH_M = 200 * np.pi
DURATIONS = pd.to_timedelta(np.arange(201) * 100, unit="ms")
DATES = pd.Timestamp("2026-10-25 00:59:50") + DURATIONS
ZONED = DATES.tz_localize("UTC").tz_convert("Europe/Berlin")  # summer time ends among them


def values_of(record):
    return {column.name: column.values for column in record.columns}


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "f2", "i2", "u8"])
@pytest.mark.parametrize("order", "CF")
def test_a_random_array_is_read_back(tmp_path, dtype, order):
    array = np.random.default_rng(0).uniform(0, 99, (30, 3)).astype(dtype, order=order)
    np.save(tmp_path / "a.npy", array)
    values = values_of(read_npy(tmp_path / "a.npy")[0])
    assert np.array_equal(np.c_[values["x"], values["y"], values["z"]], array)


def test_fields_name_the_columns(tmp_path):
    array = np.zeros(201, [("time", "M8[ms]"), ("x", "f4"), ("y", "f8"), ("mode", "S4"), ("scan", "f4", 5)])
    array["time"], array["x"], array["y"], array["mode"] = DATES, X, Y, b"auto"
    np.save(tmp_path / "a.npy", array)
    assert tv.load_run(tmp_path / "a.npy").duration == pytest.approx(20)
    assert "scan" in read_npy(tmp_path / "a.npy")[0].remarks[0]


def test_masked_values_are_missing():
    array = np.ma.masked_equal([[1, 2, 3], [4, -1, 6]], -1)
    assert np.array_equal(values_of(record_from_array(array))["y"], [2, np.nan], equal_nan=True)


def test_pickles_archives_and_lying_headers_are_refused(tmp_path):
    np.save(tmp_path / "pickle.npy", np.array([[{}, {}]]), allow_pickle=True)
    with (tmp_path / "archive.npy").open("wb") as file:
        np.savez(file, X)
    for name, descr in (("lying", "<f8"), ("hollow", [("x", "S0")])):
        with (tmp_path / f"{name}.npy").open("wb") as file:
            np.lib.format.write_array_header_1_0(
                file, {"descr": descr, "fortran_order": False, "shape": (10**12,)}
            )
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=r"numpy\.save|too many"):
            read_npy(path)


def test_random_damage_gives_a_refusal_or_a_sound_record(tmp_path):
    np.save(tmp_path / "a.npy", np.rec.fromarrays([TIMES[:5], X[:5], Y[:5]], names="t,x,y"))
    whole = (tmp_path / "a.npy").read_bytes()
    random = np.random.default_rng(1)
    refusals = 0
    for trial in range(200):
        data = bytearray(whole)
        data[random.integers(len(data))] = random.integers(256)
        path = tmp_path / f"{trial}.npy"
        path.write_bytes(data)
        try:
            (record,) = read_npy(path)
        except InputError:
            refusals += 1
        else:
            assert len({column.values.shape for column in record.columns}) == 1
            assert all(column.fault or not np.isinf(column.values).any() for column in record.columns)
    assert 0 < refusals < 200


@pytest.mark.parametrize("times", [TIMES, DATES, ZONED, DURATIONS, DATES.astype(str)])
def test_pandas_times_are_read_from_a_column_or_the_index(times):
    frame = pd.DataFrame({"time": times, "x": X, "y": Y})
    for source in (frame, frame.set_index("time"), frame.assign(car="a").set_index(["car", "time"])):
        assert tv.load_run(source).duration == pytest.approx(20)


def test_an_index_of_times_needs_no_name():
    assert tv.load_run(pd.DataFrame({"x": X, "y": Y}, index=ZONED)).duration == pytest.approx(20)


def test_polars_times_are_read():
    dates = pl.Series(DATES.to_numpy())
    zoned = dates.dt.replace_time_zone("UTC").dt.convert_time_zone("Europe/Berlin")
    for times in (dates, zoned, dates - dates[0], dates.dt.time()):
        assert tv.load_run(pl.DataFrame({"time": times, "x": X, "y": Y})).duration == pytest.approx(20)


def test_every_kind_of_column_gives_numbers_or_nan():
    cells = {
        "count": [1, None, 0],
        "flag": [True, None, False],
        "gear": ["1", None, "0"],
        "note": ["a", None, "b"],
    }
    frames = [
        pd.DataFrame(cells),
        pd.DataFrame(cells).convert_dtypes(),
        pd.DataFrame(cells).astype("category"),
        pl.DataFrame(cells | {"list": [[1], [], [2, 3]], "struct": [{"a": 1, "b": 2}] * 3}),
        pl.DataFrame(cells).cast({"gear": pl.Categorical, "count": pl.Decimal(9, 2)}),
    ]
    for frame in frames:
        values = values_of(record_from_frame(frame))
        for name in ("count", "flag", "gear"):
            assert np.array_equal(values[name], [1, np.nan, 0], equal_nan=True)
        assert np.isnan(values["note"]).all()


@pytest.mark.parametrize("columns", [(X, Y), (X, Y, 0 * X)])
def test_a_frame_with_numbered_columns_is_read_as_its_array(columns):
    array = np.column_stack(columns)
    assert tv.load_track(pd.DataFrame(array)).length == tv.load_track(array).length


@pytest.mark.parametrize("library", [pd, pl])
def test_a_scene_takes_frames(library):
    frame = library.DataFrame({"t": TIMES, "x": X, "y": Y})
    assert tv.load_track(frame).length == pytest.approx(LENGTH_M, rel=0.01)
    assert tv.load_scene(frame, run=frame).duration == pytest.approx(20, abs=1)


def test_fastf1_positions_are_tenths_of_a_metre():
    class Telemetry(pd.DataFrame):
        __module__ = "fastf1.core"

    positions = {"Time": DURATIONS, "X": 10 * X, "Y": 10 * Y, "Z": 0 * X}
    car = {"Date": DATES, "SessionTime": DURATIONS, "Speed": 113.1, "nGear": 3, "DRS": 0, "Brake": False}
    for frame in (
        pd.DataFrame(positions | car),
        pd.DataFrame(positions | {"Status": "OnTrack"}),
        Telemetry(positions),
    ):
        assert tv.load_track(frame).length == pytest.approx(LENGTH_M, rel=0.01)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame(), "empty"),
        (pl.DataFrame({"x": [], "y": []}), "empty"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "one name"),
        (pl.LazyFrame({"x": [1]}), "collect"),
    ],
)
def test_unusable_frames_are_refused_by_cause(frame, cause):
    with pytest.raises(InputError, match=cause):
        record_from_frame(frame)


def test_no_frame_or_bag_library_is_imported():
    code = "import sys, trainview.loading.sources; print({'pandas', 'polars', 'rosbags'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
