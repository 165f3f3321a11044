"""Tables read alike however their dates, numbers, names and units are written."""

import csv
import io
from datetime import datetime, timedelta

import numpy as np
import pytest
from logs import oval, saved

import trainview as tv

LOG = oval(rate=1, seconds=200)
START = datetime(2027, 2, 1, 23, 58, 30)


def assert_is_the_log(run):
    assert (run.duration, run.length) == pytest.approx((200, LOG["s"][-1]), rel=0.002)


def japanese_clock(moment):
    return f"{'午前' if moment.hour < 12 else '午後'}{moment.hour % 12}:{moment:%M:%S}"


@pytest.mark.parametrize(
    "spelt",
    [
        "{:%Y-%m-%dT%H:%M:%SZ}".format,
        "{:%Y/%m/%d %H:%M:%S.%f}".format,
        "{:%d.%m.%Y %H:%M:%S}".format,
        "{:%m/%d/%y %I:%M:%S %p}".format,
        "{:%y-%m-%d %H:%M:%S}".format,
        "{:%a %d %b %Y %H:%M:%S} JST".format,
        "{:%Y%m%dT%H%M%S}".format,
        "{:%H:%M:%S}".format,
        "{:%M:%S}.0".format,
        "{:%H%M%S}".format,
        "{:%H%M%S}00".format,
        "{:%Y%m%d%H%M%S}".format,
        "{:%d.%m.%Y %H.%M.%S}".format,
        "{:%Y-%m-%d_%H-%M-%S}".format,
        "{:%Y-%m-%d %H:%M:%S}:000".format,
        lambda t: f"{t + timedelta(hours=1):%I:%M:%S}",
        lambda t: f"{t.year}年{t.month}月{t.day}日 {t.hour}時{t.minute}分{t.second}秒",
        japanese_clock,
        lambda t: f"{t + timedelta(hours=t.day):%Y-%m-%d %H:%M:%S}+0{t.day}:00",
        lambda t: f"{(t - datetime(1899, 12, 30)) / timedelta(days=1):.8f}",
    ],
)
def test_a_clock_runs_on_through_midnight_however_it_is_spelt(tmp_path, spelt):
    times = [spelt(START + timedelta(seconds=t)) for t in LOG["t"]]
    assert_is_the_log(tv.load_run(saved(tmp_path, time=times, lat=LOG["lat"], lon=LOG["lon"])))


def test_times_that_a_spreadsheet_cut_to_minutes_are_spread_if_the_rows_come_evenly(tmp_path):
    log = oval(rate=0.5, seconds=600)
    columns = {
        "time": [f"{START + timedelta(seconds=t):%Y/%m/%d %H:%M}" for t in log["t"]],
        "x": log["x"],
        "y": log["y"],
    }
    assert tv.load_run(saved(tmp_path, **columns)).duration == pytest.approx(600)
    uneven = np.random.default_rng(0).random(len(log["t"])) < np.linspace(0.2, 1, len(log["t"]))
    with pytest.raises(tv.InputError, match="seconds were lost"):
        tv.load_run(saved(tmp_path, **{name: np.array(cells)[uneven] for name, cells in columns.items()}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "head", ["時間[ms],X座標[mm],Y座標[mm],標高[m]", "時刻,x,y,高さ\nミリ秒,ミリ,ミリ,メートル"]
)
def test_japanese_names_and_units(tmp_path, encoding, head):
    rows = (
        f"{1000 * t:.0f},{1000 * x:.0f},{1000 * y:.0f},{t / 100}" for t, x, y in zip(*map(LOG.get, "txy"))
    )
    (tmp_path / "a.csv").write_text("\n".join([head, *rows]), encoding)
    assert_is_the_log(run := tv.load_run(tmp_path / "a.csv"))
    assert run.position(200)[2] == pytest.approx(2)


def test_western_names_and_units(tmp_path):
    rows = (
        f"{t * 1e6:.0f};{x:.2f};{y:.2f};{t / 100};20".replace(".", ",")
        for t, x, y in zip(*map(LOG.get, "txy"))
    )
    (tmp_path / "a.csv").write_text("\n".join(["Zeit (µs);x;y;Höhe;T (°C)", *rows]), "cp1252")
    assert_is_the_log(run := tv.load_run(tmp_path / "a.csv"))
    assert run.position(200)[2] == pytest.approx(2) and run.channels["T"].at(0) == 20


@pytest.mark.parametrize(
    "spelt",
    [
        lambda degrees, sign: f"{degrees:.7f}{sign}",
        lambda degrees, sign: f"{sign}{degrees:.7f}",
        lambda degrees, sign: (
            f"{degrees // 1:.0f}°{degrees % 1 * 60 // 1:.0f}'{degrees * 3600 % 60:.4f}\"{sign}"
        ),
        lambda degrees, sign: f"-{degrees // 1 * 100 + degrees % 1 * 60:.5f}",
        lambda degrees, sign: f"-{degrees * 1e7:.0f}",
    ],
)
def test_degrees_however_they_are_spelt(tmp_path, spelt):
    lat, lon = ([spelt(value, sign) for value in LOG[name]] for name, sign in (("lat", "S"), ("lon", "W")))
    assert_is_the_log(run := tv.load_run(saved(tmp_path, t=LOG["t"], lat=lat, lon=lon)))
    assert run.origin == pytest.approx((-LOG["lat"][0], -LOG["lon"][0]))


@pytest.mark.parametrize("seed", range(25))
def test_any_way_of_saving_gives_the_same_run(tmp_path, seed):
    random = np.random.default_rng(seed)
    separator = str(random.choice(list(",;\t|")))
    mark = "," if separator != "," and random.random() < 0.5 else "."
    columns = {
        name: [f"{value:.4f}".replace(".", mark) for value in LOG[name]] for name in ("t", "x", "y", "speed")
    }
    columns["note"] = random.choice(["", "ok", 'a "kerb"', "two\nlines, 1"], len(LOG["t"]))
    names = list(random.permutation(list(columns)))
    rows = [[random.choice([str.upper, str.title])(name) for name in names], *zip(*map(columns.get, names))]
    for _ in range(random.integers(3)):
        rows.insert(random.integers(1, len(rows)), [""] * random.integers(6))
    rows = [["Run 2, Suzuka"], []][: random.integers(3)] + rows
    quoting = random.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]).item()
    text = io.StringIO()
    csv.writer(
        text, delimiter=separator, quoting=quoting, lineterminator=str(random.choice(["\n", "\r\n"]))
    ).writerows(rows)
    path = tmp_path / f"a.{random.choice(['csv', 'TXT', 'out', '001'])}"
    path.write_bytes(text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16"])))
    run = tv.load_run(path)
    np.testing.assert_allclose(run.points, np.c_[LOG["x"], LOG["y"]], atol=1e-3)
    np.testing.assert_allclose(run.speed(LOG["t"]), LOG["speed"], atol=1e-3)


def test_a_quoted_line_break_may_span_two_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("trainview.formats.logs.tables.BLOCK_LINES", 7)
    notes = ["one\ntwo\nthree"] * len(LOG["t"])
    assert_is_the_log(tv.load_run(saved(tmp_path, t=LOG["t"], x=LOG["x"], y=LOG["y"], note=notes)))


def test_a_unit_that_is_written_and_not_known_is_refused(tmp_path):
    for head in ("t,x,y,altitude (cubits)", "t,x,y,z\ns,m,m,cubits"):
        (tmp_path / "a.csv").write_text(
            "\n".join([head, *(f"{t},{x},{y},1" for t, x, y in zip(*map(LOG.get, "txy")))])
        )
        with pytest.raises(tv.InputError, match=r"the unit 'cubits' .* is not known"):
            tv.load_run(tmp_path / "a.csv")
        assert tv.load_run(tmp_path / "a.csv", columns="z=4*0.457").position(0)[2] == pytest.approx(0.457)


def written(tmp_path, head, row):
    """A file with `row` filled in for each moment of the log. `d` is its date and time."""
    moments = [dict(zip(LOG, values)) for values in zip(*LOG.values())]
    rows = (row.format(d=START + timedelta(seconds=moment["t"]), **moment) for moment in moments)
    (tmp_path / "a.csv").write_text("\n".join([head, *rows, ""]), "utf-8")
    return tmp_path / "a.csv"


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("", "t:{t:.1f},x:{x:.2f},y:{y:.2f}"),
        ("Booting...", "{d:%H:%M:%S}.000 -> t = {t:.1f}  x = {x:.2f}  y = {y:.2f}"),
        ("23:58:29.120 -> t,x,y", "{d:%H:%M:%S}.000 -> {t:.1f},{x:.2f},{y:.2f}"),
        ("date,time,lat,lng\n0/0/2000,0:0:0,****,INVALID", "{d:%m/%d/%Y,%H:%M:%S},{lat:.7f},{lon:.7f}"),
        ("year,month,day,hour,minute,second,lat,lon", "{d:%Y,%m,%d,%H,%M,%S},{lat:.7f},{lon:.7f}"),
        ("%  GPST   latitude(deg) longitude(deg)", "{d:%Y/%m/%d %H:%M:%S}.000   {lat:.7f}  {lon:.7f}"),
        (
            "loggingTime(txt),locationLatitude(WGS84),locationLongitude(WGS84)",
            "{d} +0900,{lat:.7f},{lon:.7f}",
        ),
        ("__time,/car1/odom/pose/pose/position/x,/car1/odom/pose/pose/position/y", "{t},{x},{y}"),
        ("Horodatage,lat,lon", "{d:%H:%M:%S},{lat:.7f},{lon:.7f}"),
        ("t\tx\ty", "{t}\t\t{x}\t{y}"),
        ("x,y,speed (m/s),best", "{x},{y},{speed},1:23.456"),
        ("T,time,x,y", "{s},{t},{x},{y}"),
        ("t,x,y,lap,heading\n-1,,,1,90", "{t},{x},{y},Out,NE"),
        ("t,mode,lat,lon", "{t},S,{lat:.7f},{lon:.7f}"),
    ],
)
def test_tables_of_sketches_phones_and_robots(tmp_path, head, row):
    assert_is_the_log(run := tv.load_run(written(tmp_path, head, row)))
    assert run.origin is None or run.origin == pytest.approx((LOG["lat"][0], LOG["lon"][0]))


def test_channels_of_words_and_hexadecimal_digits(tmp_path):
    head = "t,x,y,gear,brake,sensors,G(x),throttle_pct\n-1,150,-11,R,OFF,0x00,0,0\n-0.5,150,-6,N,OFF,0x00,0,0"
    channels = tv.load_run(written(tmp_path, head, "{t},{x},{y},2,ON,0x1F,0.5,80")).channels
    assert channels["gear"].at([0, 0.5, 9]).tolist() == [-1, 0, 2]
    assert [channels[name].at(9) for name in ("brake", "sensors", "G x")] == [1, 31, 0.5]
    assert (channels["G x"].unit, channels["throttle"].unit) == ("", "%")


def test_an_accelerometer_s_z_does_not_hide_the_altitude(tmp_path):
    path = written(tmp_path, "t,x,y,z,lat,lon,alt", "{t},{x},{y},{s},{lat},{lon},12")
    assert tv.load_run(path).position(0)[2] == 12


@pytest.mark.parametrize("marks", [".,", ",."])
def test_a_channel_s_thousands_mark_is_the_one_that_is_not_the_decimal_mark(tmp_path, marks):
    path = written(tmp_path, "t;x;y;rpm", "{t};{x:.2f};{y:.2f};3,500")
    path.write_text(path.read_text().translate(str.maketrans(".,", marks)))
    assert tv.load_run(path).channels["rpm"].at(0) == 3500


def test_a_header_may_come_again_but_not_another(tmp_path):
    path = written(tmp_path, "t,x,y", "{t},{x},{y}")
    text = path.read_text()
    path.write_text(text.replace("\n100.0,", "\nt,x,y\n100.0,"))
    assert_is_the_log(tv.load_run(path))
    path.write_text(text.replace("\n100.0,", "\nt,y,x\n100.0,"))
    with pytest.raises(tv.InputError, match="a second header, 't y x'"):
        tv.load_run(path)
