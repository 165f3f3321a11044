"""The plots in a real window, worked by a real pointer."""

import numpy as np
from windows import opened, until

PLOT_ROWS = slice(296, 318)  # above where the timeline lies when there are no plots


def cursor_column(pixels):
    """The one column that is pale all the way down."""
    return int(np.median(pixels[PLOT_ROWS].min(axis=2), axis=0).argmax())


def has_plots(pixels):
    return np.median(pixels[PLOT_ROWS]) < 50


def test_a_click_on_a_plot_seeks_there_and_keys_hide_the_plots(display, tmp_path):
    with opened(display, tmp_path, "sprint-fast.csv", "sprint-slow.csv") as window:
        before = window.pause()
        assert has_plots(before)
        for x in (500, 250):
            window.xdotool("mousemove", x, 320, "click", 1)
            until(lambda x=x: cursor_column(window.pixels()) == x, f"the cursor at {x}")
            after = window.still()
            assert (after[:150] != before[:150]).mean() > 0.2  # the cameras have gone with it
            before = after
        window.xdotool("click", 4)
        zoomed = window.changed(before)
        assert cursor_column(zoomed) == 250
        np.testing.assert_array_equal(zoomed[:150], before[:150])
        window.press("Tab")
        listed = window.changed(zoomed)
        window.press("y")
        assert not has_plots(window.changed(listed))
        window.quit()
