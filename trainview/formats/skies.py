"""Skies from folders of six faces."""

from functools import lru_cache
from pathlib import Path

from PIL import Image

from trainview.scene.sky import FACES, Sky


@lru_cache(maxsize=2)
def read_sky(path: Path) -> Sky:
    return Sky(tuple(Image.open(path / f"{face}.jpg").convert("RGB") for face in FACES))
