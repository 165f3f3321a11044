"""The window among others, under a window manager."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from windows import Window, opened, until

# xdotool cannot drag files, so this stands in for GLFW: each line of input is a drop.
DROPPING = """
import threading
from trainview.cli.main import main
from trainview.drawing.desktop import glfw

def set_drop_callback(window, callback):
    def drop():
        for line in open(0, encoding="utf-8", closefd=False):
            callback(window, [line.strip()])
    if callback:
        threading.Thread(target=drop, daemon=True).start()

glfw.set_drop_callback = set_drop_callback
main()
"""


@contextmanager
def keyboard_layout(display, layout):
    subprocess.run(["setxkbmap", "-display", display, layout], check=True)
    try:
        yield
    finally:
        subprocess.run(["setxkbmap", "-display", display, "us"], check=True)


def test_it_minimises_fills_the_screen_changes_look_and_closes_by_the_button(display, eight):
    with opened(display, eight.parent, eight) as window:
        start = window.pause()
        window.minimise()
        window.changed(start)
        window.restore()
        until(lambda: (window.pixels() == start).all(), "the same picture")

        for on, off in (("F11", "f"), ("f", "Escape")):
            window.press(on)
            until(lambda: window.size() == (1000, 700), "full screen")
            window.changed(start)
            window.press(off)
            until(lambda: window.size() == (640, 360), "the old size")
            until(lambda: (window.pixels() == start).all(), "the same picture")

        window.press("v")
        until(lambda: np.abs(window.pixels() - start).mean() > 20, "another look")
        window.close_by_button()


def test_a_key_goes_by_its_place_and_is_released_with_the_focus(display, eight):
    words = ("walk", eight, "--no-overlay")
    with keyboard_layout(display, "fr"), opened(display, eight.parent, *words) as window:

        def ground():
            return window.pixels()[200:]  # where no train passes

        def stands():
            before = ground()
            time.sleep(0.3)
            return (ground() != before).mean() < 0.01

        until(stands, "the first picture")
        window.xdotool("keydown", "q")  # where a is on a US keyboard; it steps left, and does not quit
        until(lambda: not stands(), "walking")
        window.minimise()
        window.xdotool("keyup", "q")
        window.restore()
        until(lambda: ground().any(), "the picture")
        until(stands, "the walker to stop")
        window.quit()


def test_dropped_files_open_and_a_bad_one_is_reported(display, eight):
    good = eight.with_name("八の字.csv")
    good.write_bytes(eight.read_bytes())
    bad = eight.with_name("empty.csv")
    bad.touch()
    command = [sys.executable, "-c", DROPPING, eight, "--size", "640x360"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=os.environ | {"DISPLAY": display}, **pipes) as process:
        try:
            window = Window(display, process)
            print(bad, good, sep="\n", file=process.stdin, flush=True)
            window.titled("八の字")
            window.press("n")  # the bad file made no stage
            window.titled("eight")
            window.press("n")
            window.titled("八の字")
            assert window.quit().count("empty.csv") == 1
        finally:
            process.kill()
