"""Redraw the pictures in docs/pictures/, with trainview itself."""

import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import trainview as tv
from trainview.cameras.rigs import RIGS
from trainview.cli.main import main as command
from trainview.exporting.overlays import write_overlay, write_refusal
from trainview.loading.api import read_track
from trainview.options.overrides import Overrides
from trainview.options.tracks import TrackOptions
from trainview.play.autopilot import Autopilot
from trainview.play.driving import Drive
from trainview.play.lap_store import LapStore
from trainview.play.walking import Walk
from trainview.tracing.trace import TraceError

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "docs" / "pictures"
sys.path.insert(0, str(ROOT / "tests"))
import sketches  # noqa: E402  (the manual shows the very pictures that the tests trace)
from reports import BROWSER_FLAGS  # noqa: E402


def sheet(name: str, tiles: Sequence[Image.Image], columns: int, size: tuple[int, int]) -> None:
    rows, gap = -(-len(tiles) // columns), 4
    page = Image.new("RGB", (columns * (size[0] + gap) - gap, rows * (size[1] + gap) - gap), "white")
    for index, tile in enumerate(tiles):
        place = index % columns * (size[0] + gap), index // columns * (size[1] + gap)
        page.paste(ImageOps.fit(tile.convert("RGB"), size, Image.Resampling.LANCZOS), place)
    page.save(PICTURES / name, quality=88, subsampling="4:4:4", optimize=True)


def checked(picture: Image.Image, **hints: object) -> Image.Image:
    """What `trainview trace` draws for a picture: its overlay, or its refusal."""
    with TemporaryDirectory() as folder:
        picture.save(source := Path(folder) / "in.png")
        try:
            write_overlay(read_track(source, Overrides.from_options(TrackOptions(**hints)))[0], source)
        except TraceError as refusal:
            write_refusal(refusal, source)
        return Image.open(source).copy()


def tracing() -> None:
    sheet("traced.jpg", [checked(kind()) for kind in sketches.KINDS], 5, (304, 208))
    fork = sketches.fork()
    sheet("steered.jpg", [checked(fork), checked(fork, through=[(523, 304), (347, 113)])], 2, (380, 260))


def gallery(name: str, source: str, t: float) -> None:
    tiles = []
    with tv.Renderer(tv.load_scene(source), size=(640, 360), quality="high") as renderer:
        for rig in RIGS:
            renderer.view_state = replace(renderer.view_state, view=rig)
            tiles.append(Image.fromarray(renderer.frame(t)))
    sheet(name, tiles, 4, (400, 225))


def playing() -> None:
    def still(scene: tv.Scene, view: str, t: float, headline: str = "") -> Image.Image:
        with tv.Renderer(scene, size=(640, 360), view=view, quality="high") as renderer:
            renderer.messages = replace(renderer.messages, headline=headline)
            return Image.fromarray(renderer.frame(t))

    sheet("landscape.jpg", [still(tv.load_scene("robotrace"), "drone", 10)], 1, (1280, 720))
    ocean = tv.load_scene("ocean")
    command(["compare", "sprint-fast.csv", "sprint-slow.csv", "-o", str(PICTURES / "chart.png")])
    sheet("ocean.jpg", [still(ocean, "drone", 0.5), still(ocean, "drone", 26.5)], 2, (640, 360))
    with TemporaryDirectory() as folder:
        props = [
            {"kind": kind, "at": 1.5 + n / 12, "aside": -0.07}
            for n, kind in enumerate(["cone", "cone", "crate"])
        ]
        drive = Drive(
            tv.load_scene("sprint", road=True, prop=props), LapStore(len, Path(folder)), len, "drift"
        )
    pilot, walk = Autopilot(drive.race.course, drive.race.preset), Walk(ocean)
    for t in np.arange(0.6, 5, 0.05):
        drive.advance(
            t,
            [
                name
                for name, down in pilot.controls(drive.race)._asdict().items()
                if down and not 2.6 < t < 3.5
            ],
        )
    walk.advance(0.7, ["forward"], 1.9)
    tiles = (
        still(drive.scene, "chase", t, headline=drive.headline),
        still(walk.scene, "chase", 0.7, headline=walk.headline),
    )
    sheet("playing.jpg", tiles, 2, (640, 360))


def animation(fps: int = 15) -> None:
    frames = []
    for view, start, seconds in (("director", 0.8, 5.2), ("all", 15.5, 2.6)):
        with tv.Renderer(tv.load_scene("robotrace"), size=(800, 450), view=view, quality="high") as renderer:
            frames += (Image.fromarray(renderer.frame(start + n / fps)) for n in range(round(seconds * fps)))
    frames[0].save(
        PICTURES / "clip.webp", save_all=True, append_images=frames[1:], duration=1000 // fps, quality=55
    )


def report() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder) / "report.html"
        command(["compare", "sprint-fast.csv", "sprint-slow.csv", "-o", str(path)])
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 900}, offline=True)
        page.goto(path.as_uri())
        page.locator("#timeline").fill("2.2")
        page.locator("#timeline").blur()
        page.wait_for_function("document.querySelector('video').readyState > 1")
        page.screenshot(path=PICTURES / "report.jpg", quality=85)


if __name__ == "__main__":
    tracing()
    gallery("rigs-day.jpg", "robotrace", 17)
    gallery("rigs-galaxy.jpg", "galaxy", 24)
    playing()
    animation()
    report()
