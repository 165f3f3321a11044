"""The command in a real window on a display of its own, worked by real key presses."""

import time

import numpy as np
from PIL import Image
from windows import opened, until

VIEWS = [
    "all",
    "quad1",
    "quad2",
    "drone",
    "cab",
    "chase",
    "lead",
    "top",
    "side",
    "orbit",
    "trackside",
    "overview",
    "director",
]


def test_keys_go_through_all_views_and_quit(display, tmp_path):
    with opened(display, tmp_path, "tracks/robotrace.png") as window:
        first = window.pixels()
        until(lambda: (window.pixels() != first).mean() > 0.1, "motion")
        pictures = [window.pause()]
        window.press("w", "ctrl+c", "alt+x")  # a key with no use, and the system's shortcuts
        np.testing.assert_array_equal(window.still(), pictures[0])
        for view in VIEWS[1:]:
            window.press("space")
            window.titled(f" - {view} - ")
            pictures.append(window.changed(pictures[-1]))
        assert len({picture.tobytes() for picture in pictures}) == len(VIEWS)
        window.press("Return")
        window.titled(" - overview - ")
        window.press("3")
        window.titled(" - chase - ")
        np.testing.assert_array_equal(picture := window.still(), pictures[5])
        for key in ("period", "Right", "x", "h"):
            window.press(key)
            picture = window.changed(picture)
        window.xdotool("mousemove", 320, 180, "click", 1)  # on the help, which closes it
        closed = window.changed(picture)
        window.press("h")
        np.testing.assert_array_equal(window.changed(closed), picture)
        window.quit("q")


def test_the_mouse_resizing_and_screenshots(display, eight):
    with opened(display, eight.parent, eight) as window:
        start = window.pause()
        window.xdotool("mousedown", 1, "mousemove", 260, 270, "mouseup", 1)
        dragged = window.changed(start)
        np.testing.assert_array_equal(dragged[:90], start[:90])
        window.xdotool("click", 4)
        window.press("0")
        until(lambda: (window.pixels() == start).all(), "the rig's reset")
        window.xdotool("mousemove", 560, 40, "click", 1)
        promoted = window.changed(start)
        window.press("1")
        window.changed(promoted)
        window.press("5")
        until(lambda: (window.pixels() == promoted).all(), "the same view by key as by click")

        window.press("i")  # a screenshot has no timeline
        window.xdotool("windowsize", window.id, 500, 340)
        window.changed(promoted)
        shown = window.still()[:340, :500]
        window.press("F12")
        until((eight.parent / "trainview.png").exists, "a screenshot")
        with Image.open(eight.parent / "trainview.png") as screenshot:
            np.testing.assert_array_equal(screenshot, shown)
        window.quit("Escape")


def test_stages_change(display, tmp_path):
    with opened(display, tmp_path) as window:
        for key, title in (
            ("n", "Slow, normal and fast"),
            ("n", "Duet"),
            ("n", "Ocean"),
            ("n", "Galaxy Express"),
            ("b", "Ocean"),
        ):
            window.press(key)
            window.titled(title)
        window.quit()


def test_watching_reloads_and_survives_a_mistake(display, scene_file):
    path = scene_file(top='title = "First"')
    with opened(display, path.parent, path, "--watch") as window:
        window.titled("First")
        scene_file("sped = 3")
        assert "sped" in window.process.stderr.readline()
        window.titled("First")
        scene_file(top='title = "Second"')
        window.titled("Second")
        window.quit()


def test_held_keys_drive_the_car_and_its_first_ghost_is_saved(display, eight, data_folder):
    with opened(display, eight.parent, "drive", eight, "--no-overlay") as window:
        time.sleep(2.5)  # the title fades
        parked = window.still()
        window.xdotool("keydown", "Up")
        until(lambda: (window.pixels() != parked).mean() > 0.2, "the car to move")
        window.xdotool("keyup", "Up")
        assert (window.still() != parked).mean() > 0.2
        window.xdotool("keydown", "a", "sleep", 0.3, "keyup", "a")
        turned = window.still()
        window.press("m")
        until(lambda: len(list(data_folder.glob("*.lap"))) == 2, "the next preset's ghost")
        window.changed(turned)
        window.quit()


def test_held_keys_walk_and_the_mouse_turns_the_camera(display, eight):
    with opened(display, eight.parent, "walk", eight, "--no-overlay") as window:
        time.sleep(2.5)  # the title fades

        def view():
            return window.pixels()[200:]  # the ground, where no train passes

        def moved(before):
            until(lambda: (view() != before).mean() > 0.2, "the view to change")

        standing = view()
        window.xdotool("keydown", "w")
        moved(standing)
        window.xdotool("keyup", "w", "sleep", 1.5)
        standing = view()
        window.xdotool("mousemove", 260, 250, "sleep", 0.2, "mousemove", 320, 250)
        moved(standing)
        window.quit()
