"""The window among others, under a window manager."""

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import takewhile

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
PRINTING = """
import time
from trainview.drawing.image_window import ImageWindow
from trainview.window.events import EventQueue

queue = EventQueue(ImageWindow((640, 360), "events - trainview"))
while True:
    for event in queue.poll():
        if event.key or event.kind in ("press", "release", "leave", "wheel up"):
            print(event.kind, event.key or event.button, *event.position, flush=True)
    time.sleep(0.01)
"""
ALT_GR, EIGHT = 108, 17  # X11's key codes


@contextmanager
def keyboard_layout(display, layout):
    subprocess.run(["setxkbmap", "-display", display, layout], check=True)
    try:
        yield
    finally:
        subprocess.run(["setxkbmap", "-display", display, "us"], check=True)


def test_events_have_alt_gr_characters_repeats_buttons_and_pixels(display):
    environment = os.environ | {"DISPLAY": display}
    command = [sys.executable, "-c", PRINTING]
    with (
        keyboard_layout(display, "de"),
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process,
    ):
        deadline = threading.Timer(60, process.kill)
        deadline.start()
        try:
            window = Window(display, process)
            window.xdotool("keydown", ALT_GR, "key", EIGHT, "keyup", ALT_GR)
            window.xdotool("mousemove", 30, 40, "click", 2, "click", 3, "click", 4, "mousemove", 800, 40)
            window.xdotool("keydown", "Right")
            lines = list(takewhile(lambda line: not line.startswith("key repeat Right"), process.stdout))
            assert process.poll() is None, "no key repeated"
        finally:
            window.xdotool("keyup", "Right")
            deadline.cancel()
            process.kill()
    assert "key down [ 200 250\n" in lines
    assert lines[-7:-2] == [
        f"{event} 30 40\n"
        for event in ("press middle", "release middle", "press right", "release right", "wheel up left")
    ]
    assert lines[-2].startswith("leave")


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
