import errno
from pathlib import Path

import numpy as np
import pytest
from figures import figure_eight, write_csv

import trainview as tv
from trainview.cli.main import main
from trainview.cli.playing import load_road
from trainview.loading.saved_laps import SavedLap
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import LineOptions
from trainview.play.autopilot import Autopilot
from trainview.play.course import Course
from trainview.play.driving import Drive
from trainview.play.handling import PRESETS, Controls
from trainview.play.lap_store import LapStore
from trainview.play.race import Race


@pytest.fixture
def track(tmp_path):
    return write_csv(tmp_path / "eight.csv", figure_eight(25))


def started(track, said=None, preset="grip", **options):
    say = [].append if said is None else said.append
    return Drive(
        tv.load_scene(track, road=True, car_length=2, elevation="hills", **options),
        LapStore(say),
        say,
        preset,
    )


def lapped(game, laps):
    pilot = Autopilot(game.race.course, game.race.preset)
    while len([messages for messages in game.messages if "·" in messages]) < laps:
        held = [name for name, down in pilot.controls(game.race)._asdict().items() if down]
        game.advance(game.race.world.time + 0.03 + 0.01 * len(game.messages), held)
    return game


def podium(game):
    return [ghost.replay.period for ghost in game.ghosts if ghost.replay]


def test_the_best_three_are_there_after_a_restart_and_a_renaming(track, data_folder):
    first = started(track)
    assert len(podium(first)) == 1
    other = started(track)  # a second window
    other.advance(0.5, ["left"])
    lapped(first, 3), lapped(other, 1)
    times = sorted(SavedLap.read(path).header.time for path in data_folder.iterdir())
    assert len(times) == 5
    assert podium(started(track.rename(track.with_name("renamed.csv")))) == pytest.approx(times[:3])
    for elsewhere in (
        started(track.with_name("renamed.csv"), preset="snow"),
        started(track.with_name("renamed.csv"), reverse=True),
    ):
        assert len(podium(elsewhere)) == 1


def test_a_damaged_file_is_reported_and_kept(track, data_folder):
    started(track)
    (path,) = data_folder.iterdir()
    damaged = path.with_name("cut.lap")
    damaged.write_text(path.read_text()[:-40])
    assert len(podium(started(track, said := []))) == 1
    assert len(said) == 1 and "cut.lap: it is damaged" in said[0] and damaged.exists()


def test_only_the_podium_is_decoded_and_only_once(track, monkeypatch):
    lapped(started(track), 3)
    decoded = []
    decode = SavedLap.run
    monkeypatch.setattr(SavedLap, "run", lambda lap: decoded.append(lap.header.time) or decode(lap))
    assert podium(started(track)) == pytest.approx(decoded)


def test_a_full_disk_loses_nothing(track, data_folder, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    game = started(track, said := [])
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", full)
        lapped(game, 1)
    assert (
        len(list(data_folder.iterdir())) == 1 and "No space" in game.messages[-1] and len(podium(game)) == 2
    )
    assert SavedLap.from_text(said[-1].splitlines()[-1]).run().duration > 10
    lapped(game, 2)
    assert len(list(data_folder.iterdir())) == 3


@pytest.mark.parametrize(("scale", "offset"), [(0.002, 0), (1, 0), (400, 5e6)])
def test_a_rough_minute_is_shared_in_10_kb_and_true_to_a_hundredth_of_a_car(scale, offset):
    line = tv.load_scene(
        figure_eight(40) * scale + offset, road=True, car_length=2 * scale, elevation="hills"
    ).lines[0]
    course, random, lap = Course(line.track, line.car_length), np.random.default_rng(0), None
    race, pilot = Race(course, PRESETS["snow"]), Autopilot(course, PRESETS["snow"])
    while not lap:
        wild = Controls(True, False, *(random.random(2) < 0.5).tolist())
        controls = wild if race.world.time % 4 > 2 else pilot.controls(race)
        lap = next(filter(None, [race.step(controls) for _ in range(10)]), None)
    text = SavedLap.from_run(lap, line.track, "eight", "snow", "").text
    run = SavedLap.from_text(f" `{text[:70]}\n{text[70:]}`\r\n").run()
    assert len(text) < 10_000 * lap.duration / 60 and run.duration == pytest.approx(lap.duration, abs=1e-6)
    assert np.linalg.norm(run.position(lap.times) - lap.points, axis=1).max() < 0.01 * line.car_length


def test_a_best_time_says_whose_it_is(track, data_folder):
    def best(game):
        return game.car.readout(0)[-1].rpartition(" ")[0]

    game = started(track)
    assert best(game) == "autopilot's best"
    (autopilots,) = data_folder.iterdir()
    autopilots.unlink()
    lapped(game, 1)
    (own,) = data_folder.iterdir()
    text = own.read_text()
    main(["laps", "import", text])
    assert list(data_folder.iterdir()) == [own]
    assert best(started(track)) == "your best"
    own.unlink()
    main(["laps", "import", text])
    assert best(started(track)) == "imported best"


def test_laps_are_exported_imported_compared_and_replayed_on_their_own_hills(track, data_folder, capsys):
    road = lapped(started(track), 1).race.course.track
    first, second = sorted(data_folder.iterdir())
    main(["laps", "export", first.name])
    text = capsys.readouterr().out
    first.unlink()
    main(["laps", "import", text])
    main(["laps"])
    (first,) = set(data_folder.iterdir()) - {second}
    assert first.read_text() == text and str(first) in capsys.readouterr().out
    main(["compare", str(first), str(second), "--json"])
    assert '"sectors"' in capsys.readouterr().out
    for inputs in ([], [track]):
        line = tv.load_scene(*inputs, run=first).lines[0]
        assert (line.car_length, line.track.width, line.has_barriers) == (2, road.width, True)
        shares = np.linspace(0, 1, 50)
        np.testing.assert_allclose(
            *(t.position(shares * t.length)[:, 2] for t in (line.track, road)), atol=0.1
        )


def test_a_lap_of_format_1_opens():
    run = tv.load_run(Path(__file__).parent / "format-1.lap")
    assert (run.duration, run.length) == pytest.approx((14.134, 76.351), abs=1e-3)
    with pytest.raises(tv.InputError, match="newer trainview"):
        SavedLap.from_text("trainview-lap:2:a:b")


ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False)
BEAN = (20 + 4 * np.cos(2 * ANGLES) + 2 * np.sin(3 * ANGLES))[:, None] * np.c_[np.cos(ANGLES), np.sin(ANGLES)]


def on_bean(points=BEAN, width=6, car_length=1.5):
    scene = tv.load_scene(tv.Track.from_points(points, True, width), road=True, car_length=car_length)
    return Drive(scene, LapStore(print), print)


@pytest.mark.parametrize(
    "road",
    [
        {"width": 4.5},
        {"width": 5 + np.sin(ANGLES)},
        {"points": BEAN * (1 + 0.04 * np.sin(5 * ANGLES))[:, None]},
        {"points": np.roll(BEAN, 70, axis=0)},
        {"points": 1.3 * BEAN + 5, "width": 6, "car_length": 1.3 * 1.5},
    ],
    ids=["narrower", "varying width", "another centre line", "another start", "another scale"],
)
def test_a_lap_finds_its_road_when_that_is_read_a_little_differently(road, data_folder):
    times = podium(on_bean())
    game = on_bean(**road)
    assert podium(game) == pytest.approx(times) and len(list(data_folder.iterdir())) == 1
    track, ghost = game.race.course.track, game.ghosts[0].replay
    assert np.linalg.norm(ghost.run.points[0] - track.position(0)) < 1.5
    beside = track.position(np.interp(ghost.run.times, ghost.times, ghost.along))
    assert np.linalg.norm(ghost.run.points - beside, axis=1).max() < 2


@pytest.mark.parametrize(
    ("points", "width", "car_length"),
    [(BEAN[::-1], 6, 1.5), (BEAN * [1.25, 1], 6, 1.5), (BEAN, 12, 1.5), (BEAN, 6, 1.4), (1.2 * BEAN, 6, 1.5)],
    ids=["reversed", "stretched", "twice as wide", "another car", "longer for the same car"],
)
def test_a_lap_is_not_compared_with_those_of_another_road_or_car(points, width, car_length, data_folder):
    on_bean()
    lap = SavedLap.read(*data_folder.iterdir())
    assert not lap.is_on(tv.Track.from_points(points, True, width), car_length)


def test_the_store_knows_the_car_that_a_roads_laps_were_driven_with():
    track = on_bean().race.course.track
    cars = [LapStore(print).earlier_car(track, default) for default in (1.2, 1.5, 0.5)]
    assert cars == [1.5, None, None]


def test_drive_keeps_the_car_of_the_saved_laps_unless_another_is_given(tmp_path):
    on_bean(car_length=1.5)
    path = tmp_path / "bean.csv"
    np.savetxt(path, np.c_[BEAN, np.full(len(BEAN), 4.4)], delimiter=",", header="x,y,width", comments="")
    scenes = [load_road(path, SceneOptions(), LineOptions(car_length=given)) for given in (None, 1.8)]
    assert [scene.lines[0].car_length for scene in scenes] == [1.5, 1.8]
