"""Recording and exporting from a window, which is stood in for by a renderer off screen."""

import pickle
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import psutil
import pytest
from windows import until

import trainview as tv
from trainview.cameras.camera import Adjustment
from trainview.exporting.encoders import VIDEO_FORMATS, write_video
from trainview.exporting.segments import Clip, RenderWorker
from trainview.hud.messages import Messages
from trainview.options.views import ExportOptions
from trainview.play.driving import Drive
from trainview.play.lap_store import LapStore
from trainview.play.walking import Walk
from trainview.scene.view_state import ViewState
from trainview.window import recording
from trainview.window.keeping import Keeper
from trainview.window.recording import FPS, Recording, stretch_frames
from trainview.window.state import State

SIZE = (320, 180)
START = State(view_state=ViewState(view="chase"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return Path()


@pytest.fixture
def renderer(eight):
    with tv.Renderer(tv.load_scene(eight), size=SIZE, quality="high") as renderer:
        yield renderer


def shown(renderer, state, headline=""):
    renderer.view_state = state.view_state
    renderer.messages = Messages(headline=headline)
    renderer.draw(state.t)
    return renderer.canvas.read().copy()


def decoded(path):
    with av.open(str(path)) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode()]


def test_a_decoded_recording_is_what_was_shown(renderer, folder, eight):
    (folder / "trainview.mp4").write_text("mine")
    said, pictures = [], []
    keeper = Keeper(renderer, said.append)
    steps = [
        lambda state: replace(state, request="record"),
        lambda state: replace(state, t=5),
        lambda state: state.with_view(view="quad1"),
        lambda state: state.with_view(view="drone", adjustments={"drone": Adjustment(turn=1)}),
        lambda state: replace(state, rate=16, gliding=True),
        lambda state: state.with_view(view="top", leaving=state.view_state, glide=0.5),
        lambda state: renderer.show(tv.load_scene(eight, look="galaxy")) or state,
    ]
    state = START
    for index, step in enumerate(steps):
        state = step(state.advanced(1 / FPS))
        pictures.append(shown(renderer, state))
        state = keeper.after_frame(state, 100 + index / FPS)
    assert state.activity == "recording 0:00"
    state = keeper.after_frame(replace(state, request="record"), 101)
    assert state.activity == "exporting 0%"
    keeper.close()
    assert said == ["Finishing a video. Ctrl-C cancels it.", "Saved trainview-2.mp4"]
    assert (folder / "trainview.mp4").read_text() == "mine"
    assert len(list(folder.iterdir())) == 2
    write_video(folder / "shown.mp4", VIDEO_FORMATS[".mp4"], pictures, SIZE, Fraction(FPS), threads=1)
    np.testing.assert_array_equal(decoded("trainview-2.mp4"), decoded("shown.mp4"))  # with the same losses
    assert len({picture.tobytes() for picture in pictures}) == len(steps)


@pytest.mark.parametrize("kind", ["drive", "walk"])
def test_a_game_is_drawn_again_exactly_after_it_has_forgotten(scene_file, kind):
    path = scene_file("road = true", top='prop = [{ kind = "cone", at = 0.1 }]')
    scene = tv.load_scene(path)
    game = Drive(scene, LapStore(print), print) if kind == "drive" else Walk(scene)
    taken, pictures = Recording(SIZE), []
    with tv.Renderer(game.scene, size=SIZE, quality="high") as renderer:
        for index, view in enumerate(["chase", "director", "all", "director", "drone", "chase"]):
            state = State(view_state=ViewState(view=view, subject=game.scene.follow), t=0.9 * index)
            game.advance(state.t, {"throttle", "forward", "up"}, 0)
            if kind == "drive" and index in (2, 4):
                game.next_ghost_mode() if index == 2 else game.recover()
            pictures.append(shown(renderer, state, game.headline))
            if index >= 2:
                taken.add(state, game.scene, game.headline, index / FPS)
    game.advance(70, (), 0)
    clip = Clip(game.scene, ExportOptions(size=SIZE), ".mp4", len(taken.frames), taken.frames)
    worker = RenderWorker(pickle.loads(pickle.dumps(clip)))
    with worker.renderer:
        for index in (3, 1, 0, 2):
            (pixels,) = worker._draw(range(index, index + 1), lambda: None)
            np.testing.assert_array_equal(pixels, pictures[2 + index])


def test_a_slow_window_gives_smooth_frames_and_clean_seeks(robotrace):
    taken = Recording(SIZE)
    for now, t, paused in [(0, 1, False), (0.1, 1.2, False), (0.2, 50, True), (0.3, 50, True)]:
        taken.add(replace(START, t=t, rate=2, paused=paused), robotrace, "", now)
    expected = [*(1 + 2 * np.arange(6) / FPS), 50, 50, 50, 50]
    assert [frame.t for frame in taken.frames] == pytest.approx(expected)


def test_a_stretch_plays_at_the_present_speed(robotrace):
    frames = stretch_frames(replace(START, rate=0.5), robotrace, 2, 3)
    assert [frame.t for frame in frames] == pytest.approx(2 + np.arange(60) / 60)


@pytest.mark.parametrize(
    ("loop", "notice"),
    [((None, None), "F5 sets"), ((3, None), "F5 sets"), ((0, 601), "10 minutes")],
)
def test_a_stretch_that_cannot_be_exported_is_explained(renderer, folder, loop, notice):
    state = Keeper(renderer, print).after_frame(replace(START, request="export", loop=loop), 0)
    assert notice in state.notice
    assert (state.request, state.activity) == ("", "")


def test_a_recording_ends_at_its_limit_and_a_dead_worker_leaves_only_a_notice(renderer, folder, monkeypatch):
    monkeypatch.setattr(recording, "MAX_FRAMES", 4)
    keeper = Keeper(renderer, print)
    before = set(psutil.Process().children())
    state = keeper.after_frame(keeper.after_frame(replace(START, request="record"), 0), 0.2)
    assert "limit" in state.notice

    def workers():
        children = set(psutil.Process().children()) - before
        return [child for child in children if "popen_loky" in " ".join(child.cmdline())]

    until(workers, "a worker")[0].kill()
    state = until(
        lambda: (after := keeper.after_frame(state, 1)).activity == "" and after, "the export to fail"
    )
    assert "not saved" in state.notice
    keeper.close()
    assert not list(folder.iterdir())


def test_an_interrupt_while_closing_cancels_the_exports(renderer, folder):
    def interrupt(line):
        until(lambda: list(folder.iterdir()), "the export to begin")
        raise KeyboardInterrupt

    keeper = Keeper(renderer, interrupt)
    for _ in range(2):
        state = keeper.after_frame(replace(START, request="export", loop=(0, 60)), 0)
    assert state.activity.endswith("1 waiting")
    with pytest.raises(KeyboardInterrupt):
        keeper.close()
    assert not list(folder.iterdir())
