"""Redraw the pictures in docs/pictures/, with trainview itself."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

import trainview as tv
from trainview.cameras.rigs import RIGS
from trainview.formats.overlays import write_overlay, write_refusal
from trainview.formats.scenes import read_track
from trainview.tracing.trace import Untraceable

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "docs" / "pictures"
sys.path.insert(0, str(ROOT / "tests"))
import sketches  # noqa: E402  (the manual shows the very pictures that the tests trace)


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
            write_overlay(read_track(source, **hints)[0], source, 1, source)
        except Untraceable as refusal:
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
            renderer.choices = replace(renderer.choices, view=rig)
            tiles.append(Image.fromarray(renderer.frame(t)))
    sheet(name, tiles, 4, (400, 225))


def animation(fps: int = 15) -> None:
    frames = []
    for source, start, seconds in (("robotrace", 15.5, 4.5), ("galaxy", 22.5, 3)):
        with tv.Renderer(tv.load_scene(source), size=(960, 540), quality="high") as renderer:
            frames += (Image.fromarray(renderer.frame(start + n / fps)) for n in range(round(seconds * fps)))
    frames[0].save(
        PICTURES / "clip.webp", save_all=True, append_images=frames[1:], duration=1000 // fps, quality=62
    )


if __name__ == "__main__":
    tracing()
    gallery("rigs-day.jpg", "robotrace", 17)
    gallery("rigs-galaxy.jpg", "galaxy", 24)
    animation()
