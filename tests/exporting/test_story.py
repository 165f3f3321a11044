"""The story that `compare` cuts: what it tells, what its cameras see, and the scene file that gives it."""

import shutil
from functools import cache

import av
import numpy as np
import pytest
from sessions import Drive, circuit, run_of

import trainview as tv
from trainview.analysis.results import results
from trainview.analysis.wording import corner_table
from trainview.bundled import TRACKS
from trainview.cameras.pacing import Pacing
from trainview.cli.main import main
from trainview.exporting.story.edit import story_scene
from trainview.loading.comparing import read_comparison
from trainview.options.comparisons import CompareOptions
from trainview.options.overrides import Overrides
from trainview.options.scenes import LookOptions
from trainview.options.tracks import TrackOptions
from trainview.scene.view_state import ViewState

SPRINTS = ("sprint-fast.csv", "sprint-slow.csv")
LANDSCAPE, PORTRAIT = (1280, 720), (720, 1280)


def told(*logs, size=LANDSCAPE, **options):
    """The story's scene, and what `compare` prints of the same logs."""
    loaded = read_comparison(logs, None, CompareOptions(**options), Overrides.from_options(TrackOptions()))
    scene = story_scene(loaded, LookOptions(scenery="none"), size)
    assert 30 <= Pacing(0, scene.shots).elapsed(scene.duration) <= 45
    return scene, results(loaded.comparison, loaded.speed_unit), loaded.speed_unit


@cache
def sprints(size):
    return told(*SPRINTS, size=size)


def visits_of(scene):
    return [shot for shot in scene.shots if shot.rig != "overview"]


def captions(scene):
    return list(dict.fromkeys(shot.caption for shot in visits_of(scene)))


def straight(name, pace):
    times = np.linspace(0, 20, 201)
    return tv.load_run(np.c_[times * pace, 10 * times, 0 * times], columns="t,x,y", name=name)


@pytest.fixture(scope="module")
def course():
    return circuit(np.random.default_rng(3))


def test_it_opens_on_the_course_visits_the_printed_findings_and_ends_on_the_table():
    scene, found, unit = sprints(LANDSCAPE)
    opening, *_, ending = scene.shots
    visits = visits_of(scene)
    (difference,) = found["differences"]
    assert (opening.at, opening.rig, opening.lap_times) == (0, "overview", True)
    assert len(visits) == 3 and sorted(captions(scene)) == sorted(difference["findings"])
    assert list(map(list, ending.table.rows)) == corner_table(found, difference, unit)
    for shot, number in zip(visits, ending.table.bright, strict=True):
        assert (
            shot.caption.startswith(f"Turn {number}:") and shot.speed < 0.5 and shot.plots == ("speed", "gap")
        )
        apex_time = scene.replays[1].best.trace.log_time_at(found["corners"][number - 1]["apex"])
        assert shot.at < apex_time < shot.until
        points = [lap["corners"][number - 1]["braking_point"] for lap in (found, difference)]
        marked = {run: point for run, point in enumerate(points) if point is not None}
        assert {mark.run: mark.at for mark in shot.marks} == pytest.approx(marked, abs=1e-3)
        assert ("judged from the speed" in shot.note) == bool(marked)


def assert_both_cars_are_seen(scene, size):
    width, height = size
    for shot in visits_of(scene):
        for t in np.linspace(shot.at, shot.until, 25)[:-1]:
            view_state = ViewState(view="director").at(scene, t)
            (pane,) = view_state.panes(scene, width / height)
            aspect = width / (height * pane.area[3])
            camera, cars = view_state.camera(scene, 0, t, aspect), view_state.poses(scene, t).positions
            on_screen = camera.project(cars, aspect)
            assert np.abs(on_screen[:, :2]).max() < 1 and on_screen[:, 2].min() > 0
            sight = camera.position - cars[1]
            assert sight[2] > 0.2 * np.linalg.norm(sight)
            assert not scene.scenery.obscures(np.tile(camera.position, (2, 1)), cars).any()


@pytest.mark.parametrize("size", [LANDSCAPE, PORTRAIT])
def test_both_cars_stay_in_the_picture(size):
    assert_both_cars_are_seen(sprints(size)[0], size)


def test_a_session_tells_its_most_telling_lap_and_sets_far_cars_level(course):
    drive = Drive.round(course, -0.05, 3.1)
    drive.lose(1.1, 1.15, 0.3)
    drive.lose(2.05, 2.35, 3)
    drive.lose(2.75, 2.85, 1.5)
    columns = drive.logged(np.random.default_rng(0))
    scene, found, _ = told(run_of(columns, "佐藤"), lap="all", size=PORTRAIT)
    slowest = found["differences"][-1]
    assert scene.subject(scene.follow).run.name == slowest["name"]
    assert sorted(captions(scene)) == sorted(slowest["findings"])
    last = scene.shots[-2]
    assert np.linalg.norm(np.diff(scene.poses(last.at).positions, axis=0)) > 30
    assert_both_cars_are_seen(scene, PORTRAIT)


def test_laps_that_do_not_differ_are_not_given_a_difference(course):
    drive = Drive.round(course, -0.05, 1.1)
    logs = [run_of(drive.logged(np.random.default_rng(seed), noise=0.3), f"car {seed}") for seed in (1, 2)]
    scene, _, _ = told(*logs)
    assert all(caption.endswith(": no difference above the noise") for caption in captions(scene))


def test_a_single_lap_gets_its_own_figures():
    scene, found, _ = told(SPRINTS[0])
    for caption, number in zip(captions(scene), scene.shots[-1].table.bright, strict=True):
        assert f"{found['corners'][number - 1]['lowest_speed']:.3g} m/s at the apex" in caption
    assert not any(shot.level_at or "gap" in shot.plots for shot in scene.shots)


def test_an_open_course_with_no_corner_gets_its_stretches_and_its_sectors():
    scene, found, _ = told(straight("quick", 1), straight("slow", 1.1))
    assert not found["corners"]
    assert captions(scene) == ["slow loses 2.000 s from 0 m to 200 m"]
    assert [row[:3] for row in scene.shots[-1].table.rows[1:]] == [
        ("quick", "1", "20.000"),
        ("slow", "1", "22.000"),
    ]


def test_the_camera_moves_in_an_opening_that_has_no_time_for_the_cars():
    scene, _, _ = told(straight("quick", 1), straight("slow", 1.1))
    times = [Pacing(0, scene.shots).scene_time(seconds) for seconds in (1, 2, 3, 4, 4.9)]
    shown = [ViewState(view="director").at(scene, t) for t in times]
    assert all(view_state.shot.lap_times for view_state in shown)
    cameras = [view_state.camera(scene, 0, t, 16 / 9) for view_state, t in zip(shown, times)]
    distances = np.array([np.linalg.norm(camera.position - camera.target) for camera in cameras])
    assert (distances[1:] < 0.99 * distances[:-1]).all()


def decoded(path):
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


def test_the_scene_file_gives_the_same_frames_from_another_folder(tmp_path, monkeypatch):
    """The third log has no car, but the course is the middle of all three."""
    logs = ["速い.csv", "遅い.csv", "third.csv"]
    for folder in ("logs", "edit"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "logs")
    for source, name in zip(SPRINTS, logs):
        shutil.copy(TRACKS / source, name)
    moved = np.loadtxt(logs[0], delimiter=",", skiprows=2) + [0, 9, 9]
    np.savetxt(logs[2], moved, delimiter=",", header="t_ms,x_mm,y_mm", comments="")
    size, video = ["--size", "180x320"], ["--fps", "0.12", "--jobs", "1", "--quality", "live"]
    main(["compare", *logs, "-o", "../edit/story.toml", "--scenery", "none", *size])
    main(["compare", *logs, "-o", "../direct.mp4", "--scenery", "none", *size, *video])
    monkeypatch.chdir(tmp_path)
    main(["render", "edit/story.toml", "-o", "edited.mp4", *size, *video])
    direct = decoded("direct.mp4")
    assert len(direct) == 5 and np.array_equal(direct, decoded("edited.mp4"))
    assert "遅い against 速い" in (tmp_path / "edit/story.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "story.avi"], ".mp4"),
        (["--size", "720x1280"], "--size does nothing for a .png file"),
        (["-o", "story.toml", "--audio", "song.mp3"], "--audio does nothing for a .toml file"),
        (["-o", "story.mp4", "--no-video"], "ends in one of: .html"),
    ],
)
def test_an_output_that_cannot_be_made_is_refused_at_once(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        main(["compare", *SPRINTS, *words])
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out and not list(tmp_path.iterdir())
