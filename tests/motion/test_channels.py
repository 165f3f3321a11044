import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from logs import lap, write

import trainview as tv
from trainview.cli.commands import app
from trainview.formatting import range_ends
from trainview.motion.channels import Channel, Channels
from trainview.scene.line_colours import ColourScale
from trainview.scene.view_state import ViewState
from trainview.window.keys import Keymap
from trainview.window.state import State

NAN = np.nan
LAP = lap(rate=20)
WAVE = np.sin(LAP["t"])


def channel(values, name="a", logged_name=""):
    return Channel(name, "", np.arange(len(values), dtype=float), np.array(values, float), logged_name)


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    columns = {
        "Speed (km/h)": 3.6 * LAP["speed"],
        "TPS (%)": 50 + 50 * WAVE,
        "Engine RPM (rpm)": 9000 + 4000 * WAVE,
        "Oil Temp (C)": -20 + 10 * WAVE,
        "Battery (V)": 12.6 + 0 * WAVE,
        "Button": np.arange(len(WAVE)) == 50,
    }
    return write(tmp_path_factory.mktemp("logs") / "kart.csv", LAP, **columns)


@pytest.fixture(scope="module")
def race(log):
    """The second run has no channels but its positions."""
    return tv.load_scene(run=[log, write(log.with_name("plain.csv"), LAP)], colour_by="OIL TEMP")


def test_a_sparse_channel_is_interpolated_between_its_own_samples():
    sparse = channel([NAN, 0.5, NAN, NAN, 3.5, NAN])
    assert sparse.times.tolist() == [1, 4]
    assert sparse.at([-1, 1, 2, 4, 9]) == pytest.approx([0.5, 0.5, 1.5, 3.5, 3.5])
    assert sparse.at(2).shape == () and sparse.at(np.ones((2, 3))).shape == (2, 3)
    assert sparse.covers([-9, 0, 5, 9]).tolist() == [False, True, True, False]


def test_a_gear_holds_until_its_next_sample():
    gear = channel([1, NAN, 4, NAN, 2])
    assert gear.at([-1, 1.99, 2, 3.99, 4, 99]).tolist() == [1, 1, 4, 4, 2, 2]
    assert gear.covers(99)
    assert channel(100 * np.arange(50)).at(0.5) == 50  # many whole numbers are a quantity, such as rpm


def test_each_channel_of_a_log_keeps_its_own_rate(tmp_path):
    slow = np.where(np.arange(len(WAVE)) % 10, NAN, 0.3 * LAP["t"])
    path = write(tmp_path / "rates.csv", LAP, fast=WAVE, slow=slow)
    path.write_text(path.read_text().replace("nan", ""))
    channels = tv.load_run(path).channels
    assert len(channels["fast"].times) == len(WAVE)
    assert channels["slow"].times == pytest.approx(LAP["t"][::10])
    assert channels["slow"].at([1.23, 4.56]) == pytest.approx([0.369, 1.368])


def test_a_name_is_found_in_any_case_and_before_another_channels_logged_name():
    throttle = channel([1], "throttle", "Pedal Pos")
    channels = Channels([throttle, channel([2], "rpm", "Motor"), channel([3], "Motor")])
    assert channels["THROTTLE"] is channels["pedal_pos"] is throttle
    assert channels["motor"].name == "Motor"
    assert list(channels) == ["throttle", "rpm", "Motor"]
    assert not any(name in channels for name in ("brake", "", "?", 3))


@pytest.mark.parametrize(
    "headings",
    [
        "Throttle,Brake,Steering,Gear,RPM",
        "TPS (%),Brake Pressure (bar),Steering Angle (deg),nGear,Engine Speed (rpm)",
        "throttle_pct,brake_pos,steer,gear_position,engine_rpm",
        "アクセル開度,ブレーキ,舵角,ギア,エンジン回転数",
    ],
)
def test_standard_channels_get_their_names_under_their_usual_spellings(tmp_path, headings):
    path = write(tmp_path / "log.csv", LAP, **{f"c{index}": index + 0 * WAVE for index in range(5)})
    path.write_text(path.read_text().replace("c0,c1,c2,c3,c4", headings), "utf-8")
    channels = tv.load_run(path).channels
    assert [channels[name].at(1) for name in ("throttle", "brake", "steering", "gear", "rpm")] == [*range(5)]


def test_a_pickled_scene_carries_only_the_channels_that_it_draws(log):
    run = tv.load_run(log)
    times = np.linspace(0, run.duration, 20_000)
    names = ["rpm", *(f"sensor {number}" for number in range(100))]
    channels = Channels(Channel(name, "", times, np.sin(times + len(name))) for name in names)
    bare = tv.load_scene(run=replace(run, channels=Channels()))
    scene = tv.load_scene(run=replace(run, channels=channels), colour_by="sensor 7")
    data = pickle.dumps(scene)
    assert len(data) < len(pickle.dumps(bare)) + 4 * times.nbytes
    assert len(scene.replays[0].run.channels) == len(names)
    for kind in ("rpm", "sensor 7"):
        sent, kept = (each.replays[0].shades(kind, times) for each in (pickle.loads(data), scene))
        np.testing.assert_array_equal(sent, kept)


@pytest.mark.parametrize(
    ("kind", "labels"),
    [
        ("Oil Temp", ("Oil Temp   -30", "-10 C")),
        ("throttle", ("throttle   0", "100 %")),
        ("Battery", ("Battery   12.6", "12.6 V")),
        ("Button", ("Button   0", "1")),
    ],
)
def test_the_legend_gives_a_channels_name_range_and_unit(race, kind, labels):
    scale = ColourScale.from_subject(race.replays[0], kind)
    assert scale.labels(race.speed_unit) == labels
    assert np.isfinite(scale.colours(np.linspace(0, 20, 50))).all()
    assert ColourScale.from_subject(race.replays[1], kind) is None


def test_the_ends_of_a_range_are_plain_numbers_that_differ():
    assert range_ends(4200.4, 13_500.2) == ("4,200", "13,500")
    assert range_ends(35.12341, 35.12672) == ("35.1234", "35.1267")
    assert range_ends(-0.001, 2.5) == ("0.0", "2.5")


def test_the_stripe_has_the_channels_value_at_each_place(race):
    shades = race.replays[0].shades("rpm", LAP["s"][10:-10])
    assert shades == pytest.approx(9000 + 4000 * WAVE[10:-10], abs=100)


def test_k_steps_through_the_chosen_and_the_standard_channels(race):
    state = State(view_state=ViewState(colour_by="a channel of another stage"))
    seen = []
    for _ in range(7):
        state = Keymap().press(state, race, "k")
        seen.append(state.view_state.colouring(race))
    assert seen == ["speed", "gap", "Oil Temp", "throttle", "rpm", "none", "speed"]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"colour_by": "BATERY"}, "Did you mean 'battery'"),
        ({"colour_by": "zzz"}, "Use one of: speed, gap, none, .*rpm"),
        ({"units": "furlongs"}, "Use km/h, mph or m/s"),
    ],
)
def test_an_unknown_channel_or_unit_is_refused_with_a_remedy(log, options, remedy):
    with pytest.raises(tv.InputError, match=remedy):
        tv.load_scene(run=log, **options)


def test_all_runs_are_shown_in_the_first_logs_unit(race):
    assert ColourScale.from_subject(race.replays[1], "speed").labels(race.speed_unit)[1].endswith(" km/h")
    for replay in race.replays:
        assert f"{3.6 * replay.run.speed(3):.2f} km/h" in replay.readout(3, race.speed_unit)


@pytest.mark.parametrize(("units", "shown"), [(None, "2.00 m/s"), ("KPH", "7.20 km/h"), ("mph", "4.47 mph")])
def test_a_trains_speed_is_shown_in_the_chosen_unit(units, shown):
    scene = tv.load_scene(np.c_[LAP["x"], LAP["y"]], speed=2, elevation="flat", units=units)
    assert scene.subjects[0].readout(1, scene.speed_unit)[0] == shown


def test_trace_lists_the_channels_with_their_units(log, capsys):
    app(["trace", str(log)])
    assert "throttle (%)" in capsys.readouterr().out
    app(["trace", str(log), "--json"])
    channels = json.loads(capsys.readouterr().out)["channels"]
    assert channels.items() >= {"throttle": "%", "Battery": "V", "Button": ""}.items()
