import os
import subprocess
import sys

import numpy as np
import psutil
from windows import Window, opened

from trainview.window.keeping import KEEPING_BINDINGS
from trainview.window.keys import BINDINGS

QUITTING, SCREENSHOT_KEYS = ["q", "Escape"], ["o", "F12"]
STAGE_KEYS = ["n", "b"]  # a stage can take seconds to show, so they come seldom
LOOK_AND_SCREEN_KEYS = ["v", "f", "F11"]  # they change how much memory a stage takes
KEYS = [
    key if key.isidentifier() else hex(ord(key))  # xdotool takes a sign's code, but not the sign
    for binding in BINDINGS
    if binding not in KEEPING_BINDINGS  # these write files
    for key in binding.actions
    if key not in QUITTING + STAGE_KEYS + SCREENSHOT_KEYS
]


def send_random_events(window, random, count, keys):
    """Keys, clicks and drags of every button, and resizing. Half of the places are low, where the controls are."""

    def place():
        return ["mousemove", random.integers(700), random.integers(random.choice([0, 180]), 370)]

    def event():
        button = random.choice([1, 1, 2, 3])
        shares, kinds = zip(
            (0.5, ["key", random.choice(keys)]),
            (0.2, [*place(), "click", "--delay", 0, random.choice([1, 1, 2, 3, 4, 5])]),
            (0.15, [*place(), "mousedown", button, *place(), *place(), "mouseup", button]),
            (0.1, [*place(), "mousedown", button, "key", random.choice(keys), *place(), "mouseup", button]),
            (0.02, ["windowsize", window.id, *random.integers(1, 640, 2), "windowfocus", window.id]),
            (0.018, ["windowsize", window.id, 640, 360, "windowfocus", window.id]),
            (0.012, ["key", random.choice(STAGE_KEYS)]),
        )
        return [*kinds[random.choice(len(kinds), p=shares)], "sleep", 0.003]

    for _ in range(count // 100):
        window.xdotool(*(word for _ in range(100) for word in event()))


def test_a_window_with_runs_takes_random_events(display, tmp_path):
    runs = ["--run", "sprint-fast.csv", "--run", "sprint-slow.csv"]
    with opened(display, tmp_path, "sprint", *runs) as window:
        send_random_events(window, np.random.default_rng(1), 800, KEYS)
        window.quit("q")  # Escape might only leave full screen
    assert not list(tmp_path.iterdir())


def test_a_window_takes_two_thousand_random_events_and_does_not_grow(display, tmp_path):
    random = np.random.default_rng(0)

    def endure(count):
        send_random_events(window, random, count, [key for key in KEYS if key not in LOOK_AND_SCREEN_KEYS])
        window.xdotool("windowsize", window.id, 640, 360, "mousemove", 200, 200)
        for _ in range(4):  # all stages answer, and it ends on the one that it was on
            stage = window.stage_after_settling()
            window.press("n")
            window.retitled(stage)
        return psutil.Process(window.process.pid).memory_info().rss / 1e6

    with opened(display, tmp_path) as window:
        early, late = endure(500), endure(1500)
        window.quit("q")  # Escape might only leave full screen
    assert late < early + 80, (early, late)


def test_changing_the_look_frees_the_scenes_that_are_left(display, eight):
    code = """
import gc, sys
from trainview.cli.main import main
main([sys.argv[1], "--size", "320x300", "--view", "chase"])
print(sum(type(each).__name__ == "Track" for each in gc.get_objects()), file=sys.stderr)
"""
    command = [sys.executable, "-c", code, eight]
    environment = os.environ | {"DISPLAY": display}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            window = Window(display, process)
            window.press(*"v" * 8)
            tracks_in_memory = int(window.quit().split()[-1])
        finally:
            process.kill()
    assert 1 <= tracks_in_memory <= 3  # the overlay's caches may hold two earlier scenes


def test_fifty_renderers_leak_nothing():
    """In a process of their own, so that no other test's garbage counts."""
    code = """
import gc, psutil, trainview as tv
scene, me = tv.load_scene("sprint.csv"), psutil.Process()
for n in range(51):
    with tv.Renderer(scene, size=(320, 180)) as renderer:
        renderer.frame(n)
    if n in (10, 50):
        gc.collect()
        print(me.memory_info().rss / 1e6, me.num_threads(), len(me.open_files()), len(gc.get_objects()))
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    early, late = np.loadtxt(printed.splitlines())
    assert (late - early <= [20, 0, 0, 1000]).all(), (early, late)


def test_motion_after_a_day_is_as_smooth_as_at_the_start(ocean, robotrace):
    for scene in (robotrace, ocean):

        def roughness(start, scene=scene):
            times = start + np.arange(60) / 600
            bodies = [scene.poses(t).positions for t in times]
            eyes = [[scene.camera(rig, t).position for rig in ("drone", "cab", "chase")] for t in times]
            return np.array([np.abs(np.diff(places, 3, axis=0)).max() for places in (bodies, eyes)])

        lap = scene.trains[0].period
        assert (roughness(lap * np.ceil(86_400 / lap) + 1) < 1.05 * roughness(1) + 1e-9).all()
