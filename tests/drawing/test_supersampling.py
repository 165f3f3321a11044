from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

import trainview as tv
from trainview.drawing import cars
from trainview.geometry.sky import Sky

SIZE = (480, 320)


def frames(scene, quality, views, times, size=SIZE):
    with tv.Renderer(scene, size=size, quality=quality, overlay=False) as renderer:
        for view in views:
            renderer.view_state = replace(renderer.view_state, view=view)
            yield from (renderer.frame(t).astype(float) for t in times)


@pytest.mark.parametrize("source", ["robotrace", "ocean", "galaxy"])
def test_smooth_frames_show_and_hide_the_same_things_as_live_ones(source, monkeypatch):
    """The land is not in the supersampled picture, yet it must hide footings, and trees behind a hill."""
    monkeypatch.setattr(cars, "MIN_SUPERSAMPLED_COACH_LENGTH_PX", cars.MIN_COACH_LENGTH_PX)  # the same bodies
    scene = tv.load_scene(source)
    live, high = (frames(scene, quality, ("chase", "drone", "side"), (0, 31)) for quality in ("live", "high"))
    for one, other in zip(live, high, strict=True):
        differs = np.abs(one - other).max(axis=2) > 30
        patches = ndimage.binary_erosion(differs, np.ones((3, 3)))
        assert patches.sum() < 30


def test_the_skyline_has_no_steps(robotrace):
    """Along a hill, the ground's share of each column of pixels changes smoothly."""
    black = replace(robotrace, sky=Sky(np.zeros((128, 192, 4), np.uint8)))

    def roughness(quality):
        (frame,) = frames(black, quality, ["chase"], [12])
        green = frame[..., 1]
        tops = (green > 5).argmax(axis=0)
        columns = np.arange(SIZE[0])
        heights = green[tops, columns] / green[tops + 1, columns] - tops
        return np.percentile(np.abs(np.diff(heights, 2)), 85)

    assert roughness("high") < 0.25 < 0.9 < roughness("live")


def test_a_smooth_picture_follows_a_change_of_size(robotrace):
    (expected,) = frames(robotrace, "high", ["chase"], [5], size=(200, 120))
    with tv.Renderer(robotrace, size=(96, 64), quality="high", view="chase", overlay=False) as renderer:
        renderer.frame(5)
        renderer.canvas.window.SetSize(200, 120)
        np.testing.assert_array_equal(renderer.frame(5), expected)


def test_the_end_of_a_lap_does_not_sink_into_the_land_during_the_dive(robotrace):
    """A deck's depth bias is greatest there. Only a live frame has the land's own depth to lose against."""
    times = np.arange(2.6, 3.7, 0.2)
    live, high = (frames(robotrace, quality, ["director"], times) for quality in ("live", "high"))
    for one, other in zip(live, high, strict=True):
        differs = np.abs(one - other).max(axis=2) > 30
        assert ndimage.binary_erosion(differs, np.ones((3, 5))).sum() == 0


def test_a_smooth_picture_follows_a_change_of_scene(robotrace, ocean):
    (expected,) = frames(ocean, "high", ["chase"], [5], size=(200, 120))
    with tv.Renderer(robotrace, size=(200, 120), quality="high", view="chase", overlay=False) as renderer:
        renderer.frame(5)
        renderer.show(ocean)
        np.testing.assert_array_equal(renderer.frame(5), expected)
