"""The timeline and the free camera in a real window, worked by a real pointer."""

import numpy as np
from windows import opened, until

BAR_ROWS = slice(322, 360)
ABOVE_THE_HUD = slice(0, 230)
LANE_ROW = 350
PLAYHEAD_ROW = 355  # under the lane's words, and white only where the needle is


def playhead(window):
    columns = np.flatnonzero((window.pixels()[PLAYHEAD_ROW, :470] == 255).all(axis=-1))
    return columns.mean() if len(columns) else np.nan


def reaches(window, column):
    until(lambda: abs(playhead(window) - column) <= 1, f"the playhead at {column}")


def test_a_drag_on_the_timeline_holds_the_scene_and_leaves_it_playing(display, eight):
    with opened(display, eight.parent, eight) as window:
        window.xdotool("mousemove", 190, LANE_ROW, "sleep", 0.2, "mousemove", 200, LANE_ROW, "mousedown", 1)
        reaches(window, 200)
        window.xdotool("sleep", 2.5)  # the title fades
        first = window.still()
        window.xdotool("mousemove", 350, 100)  # a drag may leave the bar
        reaches(window, 350)
        assert (window.still() != first)[ABOVE_THE_HUD].mean() > 0.1
        window.xdotool("mousemove", 200, LANE_ROW)
        until(lambda: (window.pixels() == first).all(), "the same picture at the same time")
        window.xdotool("mouseup", 1)
        until(lambda: playhead(window) > 203, "the scene to play on")

        window.xdotool("mousemove", 15, 340, "click", 1)
        window.still()
        window.press("Home")
        until(lambda: playhead(window) < 120, "the start")
        window.press("p")
        window.xdotool("mousemove", 200, 200)
        until(lambda: window.pixels()[BAR_ROWS, :4].mean() > 60, "the dark bar to fade")
        window.quit()


def test_a_pan_frees_the_camera_until_it_is_reset(display, eight):
    def sky_and_ground():
        return window.still()[120:230, :470]  # of the main pane, clear of its label

    with opened(display, eight.parent, eight) as window:
        window.pause()
        window.press("Home")
        following = sky_and_ground()
        for button in (3, 2):
            before = window.still()
            window.xdotool(
                "mousemove", 200, 250, "mousedown", button, "mousemove", 280, 200, "mouseup", button
            )
            np.testing.assert_array_equal(window.changed(before)[:90], before[:90])
        free = sky_and_ground()
        assert (free != following).mean() > 0.2

        before = window.still()
        window.press("Right")
        later = window.changed(before)
        assert (later != before)[:90].mean() > 0.2  # the other rigs go on with the train
        assert (sky_and_ground() != free).mean() < 0.1

        window.press("Home", "0")
        until(lambda: (sky_and_ground() == following).all(), "the rig's reset")
        window.quit()
