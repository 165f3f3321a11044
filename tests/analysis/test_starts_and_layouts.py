"""Standing starts, goals, second layouts, shuttles and episodes."""

import numpy as np
import pytest
from logs import COURSE, lap, write
from sessions import Drive, circuit, run_of

import trainview as tv

CIRCUIT = circuit(np.random.default_rng(3))
ACCELERATION = 4


def from_rest(start, stop, speed=2.0, wait=3.0):
    """Times and distances, for one who waits, speeds up, cruises, and brakes to rest."""
    along = np.linspace(start, stop, 20_000)
    speeds = np.minimum(np.sqrt(2 * ACCELERATION * np.minimum(along - start, stop - along)), speed)
    times = wait + np.r_[0, np.cumsum(2 * np.diff(along) / (speeds[1:] + speeds[:-1]))]
    return times, along


def robot(path, start, stop, speed=2.0, course=COURSE):
    times, along = from_rest(start, stop, speed)
    t = np.arange(0, times[-1] + 1, 0.01)
    x, y, _ = course.position(np.interp(t, times, along)).T
    return write(path, t=t, x=x, y=y)


def reasons(result):
    return [each["reason"] for each in result["laps"]]


def test_a_lap_from_a_standing_start_on_the_line_is_valid(tmp_path):
    logs = [robot(tmp_path / f"{laps}.csv", 0, laps * COURSE.length + 0.5) for laps in (3, 1)]
    assert reasons(tv.compare(*logs, track=COURSE)) == [None] * 4


@pytest.mark.parametrize(
    ("track", "ends"),
    [
        (None, (-0.3, -0.3)),
        (None, (-0.1, -0.5)),
        (None, (-0.2, 0.1)),
        (COURSE, (-0.2, -0.5)),
        (COURSE, (-0.2, 0.1)),
    ],
)
def test_robots_that_stand_anywhere_between_goal_and_start_are_timed_alike(tmp_path, track, ends):
    """From the track's own line, a longer run-up is a real gain. So those cases start from one place."""
    places = [(-0.2, -0.8), ends]
    logs = [
        robot(tmp_path / f"{name}.csv", start, COURSE.length + stop)
        for name, (start, stop) in zip("ab", places)
    ]
    result = tv.compare(*logs, track=track)
    assert reasons(result) == [None, None]
    assert result["laps"][1]["gap"] == pytest.approx(0, abs=0.03)


def test_a_goal_is_a_metre_before_the_start_of_a_small_course_too(tmp_path):
    small = COURSE.transformed(lambda points: points / 2, 0.5)
    log = robot(tmp_path / "a.csv", 0, small.length - 1, course=small)
    assert reasons(tv.compare(log, track=small)) == [None]


def test_a_run_that_gets_nowhere_near_the_goal_is_listed(tmp_path):
    logs = [robot(tmp_path / "a.csv", 0, 5), robot(tmp_path / "b.csv", 0, COURSE.length - 0.01)]
    assert reasons(tv.compare(*logs)) == ["unfinished", None]


def test_a_lower_top_speed_is_not_called_late_braking(tmp_path):
    log = lap()
    logs = []
    for name, top in [("a", 9), ("b", 1.8)]:
        speeds = np.minimum(log["speed"], top)
        t = np.r_[0, np.cumsum(np.diff(log["s"]) / speeds[1:])]
        logs.append(write(tmp_path / f"{name}.csv", t=t, x=log["x"], y=log["y"]))
    findings = tv.compare(*logs)["differences"][0]["findings"]
    assert any("slower on the approach" in text for text in findings)
    assert not any("later" in text for text in findings)


def two_layouts(are_short):
    """The short layout cuts across the deepest bend, at a proper pace."""
    drive = Drive.round(CIRCUIT, 0, len(are_short) + 0.05)
    chords = np.abs(np.roll(CIRCUIT.points, -len(CIRCUIT.points) // 4) - CIRCUIT.points)
    first = np.clip(chords.argmin() / len(chords), 0.1, 0.7)
    for number in np.flatnonzero(are_short):
        drive.cut(number + first, number + first + 1 / 4)
    return [each.reason for each in run_of(drive.logged(np.random.default_rng(0), drift=2)).laps]


@pytest.mark.parametrize("are_short", [[0, 1], [1, 0], [0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0, 0, 1, 1]])
def test_the_shorter_layout_cuts_the_course(are_short):
    assert two_layouts(are_short) == ["cut the course" if is_short else None for is_short in are_short]


def test_a_rare_lap_of_a_longer_layout_is_a_detour():
    assert two_layouts([1, 1, 1, 0, 1, 1, 1]) == [None] * 3 + ["detour"] + [None] * 3


def test_shuttles_are_not_timed_where_they_stand():
    t = np.arange(0, 72, 0.05)
    x, y = np.random.default_rng(0).normal(0, 0.01, (2, len(t)))
    run = tv.load_run(np.c_[t, x - 10 * np.cos(t * np.pi / 6), y], columns="t:s,x:m,y:m")
    assert [each.time for each in run.laps if each.valid] == pytest.approx([12] * 5, abs=0.02)


def test_an_offset_is_no_gain_where_a_climb_starts_and_ends_at_rest():
    times, along = from_rest(0, 0.7 * CIRCUIT.length, speed=20, wait=30)
    laps = along / CIRCUIT.length
    paces = np.gradient(times, along)
    drive = Drive(CIRCUIT, laps, CIRCUIT.at(laps, CIRCUIT.points), paces, np.r_[30, np.zeros(len(laps) - 1)])
    random = np.random.default_rng(0)
    runs = [
        run_of(drive.logged(random, offset=offset, drift=2, noise=0.2), name)
        for name, offset in [("a", 0), ("b", 3)]
    ]
    result = tv.compare(*runs)
    assert result["laps"][1]["gap"] == pytest.approx(0, abs=0.1)
    assert result["differences"][0]["findings"] == []


def episodes(path, shares):
    """A training log. Each episode starts further on, and covers that share of a lap."""
    parts = [lap(laps=share, start=2.5 * number, rate=15) for number, share in enumerate(shares)]
    numbers = np.concatenate([np.full(len(part["t"]), number) for number, part in enumerate(parts)])
    x, y = (np.concatenate([part[name] for part in parts]) for name in "xy")
    t = np.arange(len(x)) / 15 + numbers
    return write(path, tstamp=t, X=x, Y=y, episode=numbers, all_wheels_on_track=np.ones(len(x)))


def test_each_episode_is_one_row_with_its_own_number(tmp_path):
    laps = tv.load_run(episodes(tmp_path / "a.csv", [0.3, 1, 0.8, 0.988, 0.7, 1])).laps
    assert [(each.number, each.valid) for each in laps] == [(number, number % 2 == 1) for number in range(6)]


def test_the_longest_of_episodes_that_all_fail_is_no_lap(tmp_path):
    assert (
        reasons(tv.compare(episodes(tmp_path / "a.csv", [0.3, 0.2, 0.6, 0.5, 0.4, 0.5])))
        == ["unfinished"] * 6
    )


def test_a_stop_in_the_pits_after_the_line_is_part_of_the_out_lap():
    drive = Drive.round(CIRCUIT, 0, 4.05)
    drive.pit(1.93, 2.13, 20, 30)
    log = drive.logged(np.random.default_rng(0))
    result = tv.compare(run_of(log), start_at=(log["lat"][0], log["lon"][0]))
    assert reasons(result) == [None, "in", "out", None]


def test_logs_of_different_places_are_refused_by_name(tmp_path):
    log = lap()
    far = write(tmp_path / "far.csv", t=log["t"], x=log["x"] + 100, y=log["y"])
    with pytest.raises(tv.InputError, match=r"from .*\.csv\. Give logs of one course"):
        tv.compare(write(tmp_path / "a.csv", log), far)


def test_noise_in_a_runner_s_speed_is_not_called_braking():
    runs = []
    for seed, pace in enumerate([0.3, 0.31]):
        drive = Drive.round(CIRCUIT, 0, 1.05)
        drive.paces[:] = pace
        log = drive.logged(np.random.default_rng(seed), rate=1, drift=3, noise=1, with_speed=False)
        runs.append(run_of(log, str(pace)))
    findings = tv.compare(*runs)["differences"][0]["findings"]
    assert findings and not any("brakes" in text or "faster" in text for text in findings)
