"""Redraw the pictures that guard the looks in the tests. Look at them before committing."""

from pathlib import Path

from PIL import Image

import trainview as tv

FOLDER = Path(__file__).resolve().parent.parent / "tests" / "drawing" / "references"
REFERENCES = {  # input, view and time
    "day": ("robotrace.csv", "all", 19),
    "day-close": ("knot.csv", "lead", 7),
    "landscape": ("robotrace.csv", "drone", 10),
    "galaxy": ("galaxy", "all", 24),
    "galaxy-close": ("galaxy", "orbit", 24),
}


def reference(name: str) -> Image.Image:
    source, view, t = REFERENCES[name]
    with tv.Renderer(
        tv.load_scene(source, scenery="landscape" if "landscape" in name else "none"),
        size=(960, 540),
        view=view,
        overlay=False,
    ) as renderer:
        return Image.fromarray(renderer.frame(t)).reduce(4)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in REFERENCES:
        reference(name).save(FOLDER / f"{name}.png", optimize=True)
