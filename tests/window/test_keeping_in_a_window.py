"""Recording a clip and saving a shot in a real window."""

import av
import numpy as np
from windows import opened, until

import trainview as tv

SCENERY = np.s_[110:260]  # the rows that have no notice, status or timeline


def difference(picture, other):
    """The mean over the scenery, out of 255."""
    return np.abs(picture[SCENERY] - other[SCENERY]).mean()


def test_a_recording_has_what_was_shown_and_outlives_the_window(display, eight):
    with opened(display, eight.parent, eight, "--view", "chase", "--quality", "high") as window:
        window.press("p")
        pictures = [window.still()]
        window.press("F9")
        window.xdotool("sleep", 0.3)
        window.press("5")
        window.titled(" - top - ")
        until(lambda: difference(window.pixels(), pictures[0]) > 10, "the cut")
        pictures.append(window.pixels())
        window.xdotool("sleep", 0.2)
        window.press("F9")
        assert "Saved trainview.mp4" in window.quit()
    with av.open(str(eight.parent / "trainview.mp4")) as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode()]
    differences = np.array([[difference(frame, picture) for picture in pictures] for frame in frames])
    nearest = differences.argmin(axis=1).tolist()
    assert nearest == sorted(nearest) and set(nearest) == {0, 1}
    assert differences.min(axis=1).max() < 4  # what H.264 loses


def test_a_saved_shot_gives_the_same_picture_when_it_is_loaded(display, eight):
    with opened(display, eight.parent, eight, "--view", "side", "--no-overlay") as window:
        window.press("p", "x")
        start = window.still()
        window.xdotool("mousedown", 1, "mousemove", 260, 220, "mouseup", 1, "click", 4)
        until(lambda: difference(window.pixels(), start) > 5, "the drag")
        dragged = window.still()
        window.press("F4")
        until((eight.parent / "trainview.toml").exists, "the scene file")
        assert "Saved a shot in trainview.toml" in window.quit()
    scene = tv.load_scene(eight.parent / "trainview.toml")
    (shot,) = scene.shots
    assert (shot.rig, shot.follow, shot.camera) == ("side", 1, None)
    with tv.Renderer(scene, size=(640, 360), overlay=False) as renderer:
        assert difference(renderer.frame(shot.at), dragged) < 0.1
