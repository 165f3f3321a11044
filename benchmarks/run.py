"""Time tracing, loading, frames, the window and export, on small and large inputs.

    python benchmarks/run.py [WORD ...]     only the groups whose names are given

Each figure comes from a fresh process, one at a time. The window's need Xvfb and xdotool.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import inputs

HERE = Path(__file__).resolve().parent
Rows = Iterator[tuple[str, str]]


def probe(*words: object, **environment: str) -> Any:
    command = [sys.executable, str(HERE / "probes.py"), *map(str, words)]
    environment |= {"LAUNCHED": str(time.time())}
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, env=os.environ | environment)
    return json.loads(done.stdout)


def command(*words: object, folder: Path | None = None) -> tuple[float, float]:
    """Seconds for a whole `trainview` process, and the megabytes of the largest process that it ran."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "trainview", *map(str, words)],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"trainview {words} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def tracing(folder: Path) -> Rows:
    yield "`--help`", f"{median(command('--help')[0] for _ in range(5)):.2f} s"
    for name, source in (("2 megapixels", "robotrace"), ("a 50-megapixel photo", probe("photo", folder))):
        yield f"`trace`, {name}", "{:.1f} s, {:.0f} MB".format(*command("trace", source))


def loading(folder: Path) -> Rows:
    for name, source in (
        ("a picture", "robotrace"),
        ("8 lines", "galaxy"),
        ("100,000 points", inputs.long_track(folder)),
    ):
        yield f"`load_scene`, {name}", f"{probe('load', source):.2f} s"
    for name, source in (("a contest course", "robotrace"), ("a 300 km line", inputs.long_line(folder))):
        added = probe("opening", source, "landscape") - probe("opening", source, "none")
        yield f"What the landscape adds before the first frame, on {name}", f"{added:.2f} s"
    log = probe("log", folder)
    yield "`trace`, a million-row log", "{:.1f} s, {:.0f} MB".format(*command("trace", log))
    yield "`compare`, its 100 laps", "{:.1f} s, {:.0f} MB".format(*command("compare", log, "--json"))


def bridges(folder: Path) -> Rows:
    for loops, turns in ((13, 7), (23, 12)):
        source = inputs.spirograph(folder, loops, turns)
        yield f"`load_scene`, a tangle of {loops * (turns - 1)} crossings", f"{probe('load', source):.2f} s"


def frames(folder: Path) -> Rows:
    yield "Plain PyVista, 220 cars", f"{probe('plain'):.1f} fps"
    yield "Galaxy stage, 220 cars", f"{probe('frames', 'galaxy', 'live'):.0f} fps"
    yield "The same at quality `high`", f"{probe('frames', 'galaxy', 'high'):.0f} fps"
    yield "`day` on a contest course", f"{probe('frames', 'robotrace', 'live'):.0f} fps"
    yield "The same at quality `high`", f"{probe('frames', 'robotrace', 'high'):.0f} fps"
    rates = (probe("frames", "robotrace", "live", look) for look in ("sunset", "night", "contest"))
    yield "`sunset`, `night` and `contest` on it", "{:.0f}, {:.0f} and {:.0f} fps".format(*rates)
    for cars in (2_200, 20_000):
        yield (
            f"Galaxy stage, {cars:,} cars",
            f"{probe('frames', inputs.crowded(folder, cars), 'live'):.0f} fps",
        )
    yield "`day` on 100,000 points", f"{probe('frames', inputs.long_track(folder), 'live'):.0f} fps"


def plots(folder: Path) -> Rows:
    rates = probe("plots", inputs.hour_log(folder))
    for way in ("playing", "scrubbing"):
        share = rates[way] / rates["without"]
        yield f"An hour's 100 laps, {way} with five plots", f"{share:.0%} of the rate of playing without them"


def world(folder: Path) -> Rows:
    yield "`ocean`", "{:.0f} fps; {:.0f} fps in its slowest tenth".format(*probe("ocean"))
    yield "`ocean`, loaded and at 24 hours", f"{probe('seek'):.2f} s"
    few, many = (probe("boids", count) for count in (2_000, 20_000))
    yield "A step of 2,000 and of 20,000 boids", f"{few:.1f} and {many:.0f} ms"
    figures = probe("driving", folder)
    yield (
        "Driving's physics, with 3 solid ghosts and 20 props",
        "{:.2f} ms a frame".format(figures["physics"]),
    )
    yield "Driving, in `chase` and in `all`", "{chase:.0f} and {all:.0f} fps".format(**figures)


def window(folder: Path) -> Rows:
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        yield "The window", "needs Xvfb and xdotool"
        return
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            display = f":{xvfb.stdout.readline().strip()}"
            first = median(probe("first", DISPLAY=display) for _ in range(3))
            figures = probe("window", DISPLAY=display)
        finally:
            xvfb.terminate()
    yield "First frame of `trainview tracks/robotrace.png`", f"{first:.1f} s"
    yield (
        "Galaxy stage in the window",
        "{fps:.0f} fps shown, {drawing:.0f} fps before the cap of 60".format(**figures),
    )
    yield "From a key to its picture", "{key} frame".format(**figures)
    yield "Slowest change of stage", "{stage:.2f} s".format(**figures)
    yield "Paused", "{paused:.1%} of a core".format(**figures)


def export(folder: Path) -> Rows:
    yield "Plain PyVista to MP4, frames alone", f"{probe('plain', folder / 'plain.mp4'):.1f} fps"
    for words in (
        "galaxy -o a.mp4 --duration 10",
        "galaxy -o a.mp4 --duration 10 --jobs 1",
        "robotrace -o a.mp4 --duration 10",
        "robotrace -o a.mp4 --duration 10 --size 1920x1080",
        "robotrace -o a.mp4 --duration 4 --size 3840x2160",
        "robotrace -o a.webm --duration 10",
        "robotrace -o a.gif --duration 4 --size 640x360",
    ):
        taken, memory = command("render", *words.split(), "--fps", 30, folder=folder)
        seconds = int(words.split()[4])
        yield f"`render {words}`", f"{taken:.1f} s, {30 * seconds / taken:.0f} fps, {memory:.0f} MB"
    taken = median(command("render", "robotrace", "-o", "a.png", folder=folder)[0] for _ in range(3))
    yield "`render robotrace -o a.png`", f"{taken:.1f} s"


def sharing(folder: Path) -> Rows:
    logs = "sprint-fast.csv sprint-slow.csv"
    for words in (
        f"compare {logs} -o story.mp4",
        f"compare {logs} -o report.html",
        f"compare {logs} -o report.html --no-video",
        "render robotrace -o scene.glb",
    ):
        taken, _ = command(*words.split(), folder=folder)
        output = folder / words.split("-o ")[1].split()[0]
        yield (
            f"`{words.replace(logs, '…')}`",
            f"{taken:.1f} s; the file is {output.stat().st_size / 1e6:.1f} MB",
        )


def memory(folder: Path) -> Rows:
    yield "After 500 and 10,000 frames", "{:.0f} and {:.0f} MB".format(*probe("memory"))


if __name__ == "__main__":
    print("| What | Figure |\n|---|---|")
    with TemporaryDirectory() as scratch:
        for group in (tracing, loading, bridges, frames, plots, world, window, export, sharing, memory):
            if group.__name__ in sys.argv[1:] or not sys.argv[1:]:
                for row in group(Path(scratch)):
                    print("| {} | {} |".format(*row), flush=True)
