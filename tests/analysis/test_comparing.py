import json

import numpy as np
import pytest
from figures import painted, stroke
from logs import COURSE, apart, lap, oval, write
from PIL import Image, ImageColor
from sessions import run_of

import trainview as tv
from trainview.cli.main import main
from trainview.scene.looks import LOOKS
from trainview.scene.view_state import ViewState
from trainview.track.map_matching import map_match


def raced(tmp_path, *logs, course=(), **options):
    paths = [write(tmp_path / f"run{number}.csv", log) for number, log in enumerate(logs, 1)]
    return tv.load_scene(*course, run=paths, **options)


def compared(tmp_path, *logs, **options):
    return tv.compare(
        *(write(tmp_path / f"run{number}.csv", log) for number, log in enumerate(logs, 1)), **options
    )


@pytest.mark.parametrize("aside", [0, 0.04])
def test_progress_never_jumps_at_a_crossing_or_the_seam(aside):
    log = lap(laps=3, start=5, aside=aside)
    np.testing.assert_allclose(map_match(COURSE, np.c_[log["x"], log["y"]]), log["s"] + 5, atol=0.01)


@pytest.mark.parametrize(("aside", "start"), [(0, 0), (0.04, 0), (0, 15)])
def test_lost_time_is_found_at_its_place_whatever_the_line_or_the_start(tmp_path, aside, start):
    lead_in = (COURSE.length - start) % COURSE.length
    other = lap(slow=(lead_in + 6, lead_in + 8, 0.5), start=start, aside=aside, rate=50)
    steady = lap()
    for log in (steady, other):  # both at the same speed in the same place
        log["t"] -= 0.1 * np.sin(6 * np.pi * log["s"] / COURSE.length)
    result = compared(tmp_path, steady, other, track=COURSE)
    (stretch,) = result["differences"][0]["stretches"]
    assert (stretch["start"], stretch["stop"]) == pytest.approx((6, 8), abs=0.1)
    assert stretch["seconds"] == pytest.approx(0.5, abs=0.01)
    gaps = result["traces"]["laps"]["run2"]["gap"]
    assert np.abs(np.diff(gaps)).max() < 0.01 and gaps[-1] == pytest.approx(0.5, abs=0.01)


def test_several_laps_are_split_at_the_line_and_one_keeps_its_own_start(tmp_path):
    slow = (1.5 * COURSE.length, 1.6 * COURSE.length, 0.7)
    laps = compared(tmp_path, lap(laps=3.6, start=-3, slow=slow), lap(start=9), track=COURSE)["laps"]
    assert [(each["lap"], each["reason"]) for each in laps] == [
        *[(0, "out"), (1, None), (2, None), (3, None), (4, "unfinished")],
        (1, None),
    ]
    times = [each["time"] for each in laps if each["valid"]]
    np.testing.assert_allclose(times, COURSE.length / 2 + np.array([0, 0.7, 0, 0]), atol=1e-3)
    assert laps[-1]["start"] == pytest.approx(0, abs=1e-3)


def test_waiting_at_the_start_and_the_goal_is_not_part_of_the_lap(tmp_path):
    log = {name: np.pad(values, 300, mode="edge") for name, values in lap().items()}
    log["t"] = np.arange(len(log["t"])) * np.diff(lap()["t"]).mean()
    assert raced(tmp_path, log).replays[0].best.time == pytest.approx(COURSE.length / 2, abs=0.02)


@pytest.fixture(scope="module")
def drawing(tmp_path_factory):
    places = (COURSE.points @ [1, 1j, 0] * 170 * np.exp(0.7j)).conj() + 450 + 450j
    path = tmp_path_factory.mktemp("drawing") / "course.png"
    painted((stroke(np.c_[places.real, places.imag], True, (900, 900), 4), (0, 0, 0))).save(path)
    return path


@pytest.mark.parametrize(("laps", "reverse"), [(1, False), (1, True), (0.55, False), (2.3, True)])
def test_a_picture_is_fitted_to_the_runs_and_stays_flat(tmp_path, drawing, laps, reverse):
    log = lap(laps=laps, start=4)
    scene = raced(tmp_path, log, course=[drawing], reverse=reverse)
    track = scene.lines[0].track
    assert apart(track, COURSE).mean() < 0.003 and not track.points[:, 2].any()
    assert "fitted to run1 within" in scene.notes[0]
    np.testing.assert_allclose(
        scene.poses(log["t"][200]).positions[0, :2], [log["x"][200], log["y"][200]], atol=1e-6
    )


def test_a_run_from_elsewhere_is_refused(tmp_path, drawing):
    log = lap()
    with pytest.raises(tv.InputError, match=r"run1\.csv: it lies .* from the track"):
        raced(tmp_path, log | {"x": log["x"] + 50}, course=[COURSE])
    with pytest.raises(tv.InputError, match=r"course\.png: it does not fit"):
        raced(tmp_path, lap(tv.Track.from_points([[0, 0], [9, 0], [9, 1], [0, 1]], True)), course=[drawing])


def test_each_run_is_a_subject_for_all_rigs_and_the_others_are_ghosts(tmp_path):
    write(tmp_path / "a.csv", lap()), write(tmp_path / "b.csv", lap(slow=(2, 4, 0.25)))
    (tmp_path / "a.toml").write_text(
        '[[run]]\nlog = "a.csv"\nname = "Ai"\n[[run]]\nlog = "b.csv"\ncolour = "lime"'
    )
    scene = tv.load_scene(tmp_path / "a.toml")
    for rig in set(scene.rigs) - {"cab"}:
        for subject, t in np.ndindex(2, 9):
            seen = scene.camera(rig, t, subject).project(scene.poses(t).positions[subject], 16 / 9)
            assert np.abs(seen[:2]).max() < 1 and seen[2] > 0, (rig, t)
    assert (
        scene.subjects[1].readout(5)[-1] == "+0.250 to Ai"
        and scene.subjects[0].readout(5)[-1] == "-0.250 to b"
    )

    def limes(**view_state):
        renderer.view_state = ViewState(view="side", overlay=False, **view_state)
        red, green, blue = renderer.frame(1.3).astype(int).transpose(2, 0, 1)
        return ((green > 150) & (red < 40) & (blue < 40)).sum(), renderer.frame(1.3)

    with tv.Renderer(scene, size=(320, 180)) as renderer:
        assert limes(subject=1)[0] > 1.5 * limes(subject=0)[0] > 0
        assert len({limes(subject=1, colour_by=kind)[1].tobytes() for kind in ("speed", "gap", "none")}) == 3


def test_the_command_prints_times_draws_a_chart_and_speaks_json(tmp_path, capsys):
    logs = [
        str(write(tmp_path / "fast.csv", lap())),
        str(write(tmp_path / "遅い$x$.csv", lap(slow=(6, 8, 0.5)))),
    ]
    main(["compare", *logs, "-o", str(tmp_path / "chart.png")])
    assert "loses 0.50" in (printed := capsys.readouterr().out) and "+0.500" in printed
    with Image.open(tmp_path / "chart.png") as chart:
        colours = {colour[:3] for _, colour in chart.getcolors(1 << 20)}
    assert {ImageColor.getrgb(colour) for colour in LOOKS["day"].palette[:2]} <= colours
    main(["compare", *logs, "--json"])
    fast, slow = json.loads(capsys.readouterr().out)["laps"]
    assert sum(slow["sectors"]) == pytest.approx(slow["time"]) == pytest.approx(fast["time"] + 0.5)
    main(["trace", logs[0], "--json"])
    assert json.loads(capsys.readouterr().out)["plan_length"] == pytest.approx(COURSE.length, rel=1e-3)


def test_two_losses_with_a_plateau_between_are_two_stretches():
    first, second, *_ = tv.compare("sprint-fast.csv", "sprint-slow.csv")["differences"][0]["stretches"]
    assert first["stop"] < 7 and second["start"] > 13


def test_a_crashed_run_given_first_is_partial_and_not_the_reference(tmp_path):
    result = compared(tmp_path, lap(laps=0.55), lap())
    crashed, whole = result["laps"]
    assert result["reference"] == "run2" and whole["time"] == pytest.approx(COURSE.length / 2, abs=1e-3)
    assert (
        crashed["reason"] == "unfinished"
        and crashed["gap"] is None
        and crashed["sectors"][1:] == [None, None]
    )
    assert np.isfinite(result["traces"]["laps"]["run1"]["gap"]).mean() == pytest.approx(0.55, abs=0.01)


def test_a_lap_with_margins_is_timed_from_line_to_line(tmp_path):
    (only,) = raced(tmp_path, lap(laps=1.07, start=-0.6), course=[COURSE]).replays[0].laps
    assert only.time == pytest.approx(COURSE.length / 2, abs=1e-3)


def test_a_steady_loss_is_found_through_noise_and_stray_fixes(tmp_path):
    random, logs = np.random.default_rng(0), [lap(), lap(slow=(0, COURSE.length, 0.4))]
    for log in logs:
        log["x"], log["y"] = random.normal([log["x"], log["y"]], 0.003)
        log["x"][100::250] += 0.5
    stretches = compared(tmp_path, *logs)["differences"][0]["stretches"]
    assert "stray fixes" in tv.load_run(tmp_path / "run1.csv").note
    assert sum(stretch["seconds"] for stretch in stretches) == pytest.approx(0.4, abs=0.08)


def test_a_run_the_other_way_round_is_refused(tmp_path):
    with pytest.raises(tv.InputError, match="other way"):
        raced(tmp_path, lap(), lap() | {name: lap()[name][::-1] for name in "xy"})


def test_a_dropout_that_the_logger_filled_in_is_not_taken_for_driving():
    log = oval(10, 51)
    t = log["t"]
    throttle = 50 + 45 * np.sin(t)
    filled = np.where((t > 10) & (t < 30), np.interp(t, [10, 30], np.interp([10, 30], t, throttle)), throttle)
    columns = {name: log[name] for name in "txy"} | {"throttle": filled, "rpm": 3000 + 20 * t}
    found = tv.compare(run_of(columns))
    (traces,) = found["traces"]["laps"].values()
    is_blank = np.isnan(traces["channels"]["throttle"])
    assert traces["time"][is_blank][[0, -1]] == pytest.approx([10, 30], abs=0.5)
    assert np.isfinite(traces["channels"]["rpm"]).all()
    assert any("filled in part of throttle with" in remark for remark in found["remarks"])
