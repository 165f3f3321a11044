"""Shots that are saved from a view, and loaded again."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import trainview as tv
from trainview.bundled import STAGES, TRACKS
from trainview.cameras.camera import Adjustment
from trainview.exporting.scene_text import scene_text, with_shot
from trainview.exporting.shots import ShotSaver, shot_from_view
from trainview.formats.scene_file import read_scene_file
from trainview.options.cameras import ShotSpec
from trainview.scene.view_state import ViewState

DRAGGED = Adjustment(turn=0.7, tilt=0.3, zoom=1.6)
T = 3.14159


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(scene, view_state, t=T, saver=None):
    return (saver or ShotSaver()).save(scene, shot_from_view(scene, view_state, t))


def assert_same_camera(scene, view_state, loaded, t=T):
    """A glide blends fields of view that are already widened, so its middle is only compared in landscape."""
    for aspect in [16 / 9] if view_state.leaving else [16 / 9, 0.8]:
        shown = view_state.camera(scene, 0, t, aspect)
        again = ViewState(view=loaded.view, subject=loaded.follow).camera(loaded, 0, t, aspect)
        for name in ("position", "target", "up", "fov"):
            np.testing.assert_allclose(getattr(again, name), getattr(shown, name), atol=1e-4)


@pytest.mark.parametrize(
    ("view_state", "is_fixed"),
    [
        (ViewState(main="chase", subject=1), False),
        (ViewState(view="top", adjustments={"top": DRAGGED}), False),
        (ViewState(view="cab", subject=1, adjustments={"cab": DRAGGED}), False),
        (ViewState(view="drone", adjustments={"drone": Adjustment(tilt=-1.2)}), False),
        (ViewState(view="side", subject=1, leaving=ViewState(view="lead"), glide=0.4), True),
    ],
)
def test_a_saved_shot_gives_the_same_camera_and_vehicle(scene_file, view_state, is_fixed):
    path = scene_file("trains = [2, 3]")
    scene = tv.load_scene(path)
    assert save(scene, view_state) == path
    loaded = tv.load_scene(path)
    assert_same_camera(scene, view_state, loaded)
    (shot,) = loaded.shots
    assert (shot.follow, shot.camera is not None) == (view_state.subject, is_fixed)


@pytest.mark.parametrize("rig", ["drone", "cab"])
def test_a_panned_camera_is_saved_standing_still_with_its_train_in_sight(scene_file, rig):
    path = scene_file()
    scene = tv.load_scene(path)
    freed = scene.cameras.freed(rig, T - 0.2, 0).moved(np.array([0, 0, scene.lines[0].car_length]))
    view_state = ViewState(view=rig, adjustments={rig: replace(DRAGGED, turn=0.1, free=freed)}, overlay=False)
    loaded = tv.load_scene(save(scene, view_state))
    for t in (T, T + 1):
        assert_same_camera(scene, view_state, loaded, t)
    with tv.Renderer(loaded, size=(160, 90), overlay=False) as renderer:
        again = renderer.frame(T).astype(int)
        renderer.view_state = view_state
        assert np.abs(again - renderer.frame(T)).mean() < 0.05


def test_a_shot_of_the_director_is_what_it_showed(robotrace):
    shots = [ShotSpec(at=30, rig="orbit", follow=2, turn=40, zoom=2)]
    scene = replace(robotrace, shots=tuple(shots))
    for adjustments in ({}, {"director": DRAGGED}):
        view_state = ViewState(view="director", adjustments=adjustments)
        for t in (1, 6, 11, 31):
            shot = shot_from_view(scene, view_state, t)
            loaded = replace(scene, shots=(shot,), view="director")
            assert_same_camera(scene, view_state, loaded, t)
        assert shot.follow == 2


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_text_before_a_new_shot_is_untouched(mark, newline):
    lines = [
        "# 私のコース",
        "[[shot]]",
        "at = 1  # start",
        'rig = "cab"',
        "# the track",
        "[[line]]",
        'track = "a"',
    ]
    text = mark + newline.join(lines)
    table = newline.join(["", "", "[[shot]]", "at = 2", 'rig = "top"', ""])
    assert with_shot(text, ShotSpec(at=2, rig="top")) == text + table


def test_shots_in_an_inline_array_are_added_to(scene_file):
    path = scene_file(top='shot = [{ at = 1, rig = "cab" }]  # mine')
    scene = tv.load_scene(path)
    gliding = ViewState(view="side", leaving=ViewState(view="lead"), glide=0.4)
    save(scene, gliding)
    assert "# mine" in path.read_text()
    assert_same_camera(scene, gliding, tv.load_scene(path))


def test_plain_inputs_get_one_new_file_with_their_options(eight):
    Path("trainview.toml").write_text("mine")
    scene = tv.load_scene(eight.rename("八の字.csv"), length=33, reverse=True, look="galaxy")
    saver, first, second = ShotSaver(), ViewState(view="lead"), ViewState(adjustments={"drone": DRAGGED})
    assert save(scene, first, T, saver) == save(scene, second, 9, saver) == Path("trainview-2.toml")
    assert Path("trainview.toml").read_text() == "mine"
    loaded = tv.load_scene("trainview-2.toml")
    assert (loaded.title, loaded.look) == (scene.title, scene.look)
    assert_same_camera(scene, first, loaded)
    assert_same_camera(scene, second, loaded, 9)


def test_runs_keep_the_options_of_their_course():
    scene = tv.load_scene("sprint-fast.csv", "sprint-slow.csv", car_length=0.123, lap="best")
    saver, view_state = ShotSaver(), ViewState(view="chase", subject=1)
    assert save(scene, view_state, 1, saver) == save(scene, view_state, T, saver)
    loaded = tv.load_scene("trainview.toml")
    assert (loaded.lines[0].car_length, loaded.follow) == (0.123, 1)
    assert_same_camera(scene, view_state, loaded)


def test_a_file_that_options_have_overridden_is_left_alone(scene_file):
    path = scene_file()
    before = path.read_text()
    scene = tv.load_scene(path, length=33)
    assert_same_camera(scene, ViewState(), tv.load_scene(save(scene, ViewState())))
    assert path.read_text() == before


def test_a_bundled_file_is_never_changed(robotrace):
    scene = replace(robotrace, sources=(STAGES[1],), spec=read_scene_file(STAGES[1]))
    assert ShotSaver().save(scene, ShotSpec(at=1, rig="top")) == Path("trainview.toml")


@pytest.mark.parametrize("path", sorted(TRACKS.glob("*.toml")), ids=lambda path: path.stem)
def test_a_description_survives_being_written(path):
    spec = read_scene_file(path)
    Path("copy.toml").write_text(scene_text(spec, Path()), "utf-8")
    assert read_scene_file(Path("copy.toml")) == spec


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        (
            '[[shot]]\nat = 0\nrig = "top"\ncamera = { position = [0, 0, 5], target = [0, 0, 0] }',
            "along its up",
        ),
        ("[course]\nlength = 5", "runs that have no"),
    ],
)
def test_what_cannot_be_shown_is_refused(scene_file, top, cause):
    with pytest.raises(tv.InputError, match=cause):
        tv.load_scene(scene_file(top=top))
