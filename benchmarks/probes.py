"""The measurements that need a process of their own. Each prints its result as JSON."""

import json
import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import trainview as tv
from trainview.hud.messages import Messages


def rate(draw: Callable[[float], object], count: int = 120, start: float = 10, step: float = 1 / 3) -> float:
    """Frames a second: the median, over moments spread along the lap."""
    seconds = []
    for index in range(count):
        began = time.perf_counter()
        draw(start + index * step)
        seconds.append(time.perf_counter() - began)
    return 1 / median(seconds[5:])


def photo(folder: str) -> str:
    """Made here, since a child would inherit the runner's peak memory."""
    from inputs import large_photo

    return str(large_photo(Path(folder)))


def log(folder: str) -> str:
    from inputs import long_log

    return str(long_log(Path(folder)))


def load(source: str) -> float:
    load_scene, began = tv.load_scene, time.perf_counter()
    load_scene(source)
    return time.perf_counter() - began


def opening(source: str, scenery: str) -> float:
    """Seconds from a file to its first frame, once the libraries are loaded."""
    seconds = []
    for _ in range(4):
        began = time.perf_counter()
        with tv.Renderer(tv.load_scene(source, scenery=scenery)) as renderer:
            renderer.frame(0)
            seconds.append(time.perf_counter() - began)
    return median(seconds[1:])


def frames(source: str, quality: str, look: str | None = None) -> float:
    with tv.Renderer(tv.load_scene(source, look=look), quality=quality) as renderer:
        return rate(renderer.frame)


def plots(source: str) -> dict[str, float]:
    """Frames for a second of CPU time on all threads. Scrubbing lands in another lap in every frame.

    The three ways take turns, so that the machine's other work costs them alike.
    """
    scene = tv.load_scene(source)
    ways = {"without": (False, 1 / 3), "playing": (True, 1 / 3), "scrubbing": (True, 36 + 1 / 3)}
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    with tv.Renderer(scene) as renderer:
        for block in range(4):
            for name, (shown, step) in ways.items():
                renderer.view_state = replace(renderer.view_state, plots=shown, skimming=name == "scrubbing")
                renderer.frame(0)
                for index in range(24 * block, 24 * (block + 1)):
                    began = time.process_time()
                    renderer.frame(40 + index * step)
                    seconds[name].append(time.process_time() - began)
    return {name: 1 / median(each) for name, each in seconds.items()}


def ocean() -> list[float]:
    with tv.Renderer(tv.load_scene("ocean")) as renderer:
        tenth = renderer.scene.trains[0].period / 10
        rates = [rate(renderer.frame, 25, n * tenth, tenth / 25) for n in range(10)]
    return [median(rates), min(rates)]


def seek() -> float:
    load_scene, began = tv.load_scene, time.perf_counter()
    load_scene("ocean").poses(86_400)
    return time.perf_counter() - began


def boids(count: str) -> float:
    """Milliseconds. Both sizes start at one density."""
    import numpy as np

    from trainview.motion.boids import BoidParams, Boids

    flock = Boids(int(count), np.full(3, 8 * int(count) ** (1 / 3)), BoidParams(), np.random.default_rng(0))
    return 1000 / rate(lambda _: flock.step(), 80)


def driving(folder: str) -> dict[str, float]:
    from trainview.play.autopilot import Autopilot
    from trainview.play.driving import Drive
    from trainview.play.lap_store import LapStore

    props = [{"kind": kind, "at": 0.5 + n / 4} for n, kind in enumerate(["crate", "cone"] * 10)]
    drive = Drive(
        tv.load_scene("robotrace", road=True, prop=props), LapStore(len, Path(folder) / "laps"), len
    )
    pilot = Autopilot(drive.race.course, drive.race.preset)
    for ghost in drive.ghosts:
        ghost.set_replay(drive.ghosts[0].replay)
    drive.next_ghost_mode()

    def advance(_: float) -> None:
        held = [name for name, down in pilot.controls(drive.race)._asdict().items() if down]
        drive.advance(drive.race.world.time + 1 / 60, held)

    def frame(t: float) -> None:
        advance(t)
        renderer.messages = Messages(headline=drive.headline)
        renderer.frame(drive.race.world.time)

    figures = {"physics": 1000 / rate(advance, 1500)}
    for view in ("chase", "all"):
        with tv.Renderer(drive.scene, view=view) as renderer:
            figures[view] = rate(frame)
    return figures


def plain(movie: str | None = None) -> float:
    from plain import PlainViewer

    viewer = PlainViewer(tv.load_scene("galaxy"), movie)
    return rate(viewer.frame, 30)


def memory() -> list[float]:
    peaks = []
    with tv.Renderer(tv.load_scene("galaxy")) as renderer:
        for index in range(1, 10_001):
            renderer.frame(index / 30)
            if index in (500, 10_000):
                peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return peaks


def _watch(words: list[str], drawn: Callable[[Any, float], object]) -> None:
    """Run the real command, and be told of each frame with its renderer and the time at which it began."""
    from trainview.cli.main import main
    from trainview.window.viewer import Viewer

    start = Viewer.__init__

    def watched(viewer: Viewer, renderer: Any, *others: Any) -> None:
        draw = renderer.draw

        def timed(t: float) -> None:
            began = time.time()
            draw(t)
            drawn(renderer, began)

        renderer.draw = timed
        start(viewer, renderer, *others)

    Viewer.__init__ = watched
    main(words)


def first() -> None:
    def drawn(*_: object) -> None:
        print(time.time() - float(os.environ["LAUNCHED"]), flush=True)
        os._exit(0)

    _watch(["tracks/robotrace.png"], drawn)


def window() -> dict[str, float]:
    log: list[tuple[float, float, Any]] = []
    figures: dict[str, float] = {}

    def press(key: str) -> float:
        subprocess.run(["xdotool", "mousemove", "300", "400", "key", "--delay", "0", key], check=True)
        return time.time()

    def change(key: str) -> tuple[float, int]:
        """Seconds from a key until its picture is up, and the frames begun meanwhile, that one included."""
        before, pressed = log[-1][2], press(key)
        time.sleep(5)
        shown = next(row for row in log if row[1] > pressed - 0.1 and row[2] != before)
        return shown[1] - pressed, max(sum(pressed < row[0] <= shown[0] for row in log), 1)

    def work() -> None:
        while len(log) < 460:
            time.sleep(0.2)
        steady = log[60:460]
        figures["fps"] = (len(steady) - 1) / (steady[-1][0] - steady[0][0])
        figures["drawing"] = 1 / median(end - began for began, end, _ in steady)
        figures["key"] = max(change(key)[1] for key in "351")
        figures["stage"] = max(change("n")[0] for _ in range(4))
        press("p")
        time.sleep(3)
        busy = time.process_time()
        time.sleep(3)
        figures["paused"] = (time.process_time() - busy) / 3
        press("q")

    threading.Thread(target=work, daemon=True).start()
    _watch(
        [], lambda shown, began: log.append((began, time.time(), (shown.scene.title, shown.view_state.main)))
    )
    return figures


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
