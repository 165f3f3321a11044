"""Skies from a panorama, or from a folder of six faces."""

import re
from functools import lru_cache
from itertools import chain, product
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from trainview.arrays import Array
from trainview.errors import InputError, error_context
from trainview.geometry.sky import FACES, Sky, face_directions
from trainview.tracing.picture import open_upright

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".tif", ".tiff"}
LARGEST_FACE = 1536  # pixels
# The usual names of each face, as the last word of a file's name. In px, py and pz, y is up.
NAMES = {
    "front": "front ft f pz posz positivez zpos north",
    "right": "right rt r px posx positivex xpos east",
    "back": "back bk b nz negz negativez zneg south",
    "left": "left lf l nx negx negativex xneg west",
    "up": "up top u py posy positivey ypos",
    "down": "down bottom dn d ny negy negativey yneg",
}


def read_sky(path: Path) -> Sky:
    with error_context(path):
        files = _face_files(path) if path.is_dir() else (path,)
        return _read(files, tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(maxsize=1)
def _read(files: tuple[Path, ...], _saved: tuple[int, ...]) -> Sky:
    if len(files) == 1:
        return _from_panorama(_picture(files[0]))
    front = _picture(files[0])
    return _fitted(Sky.from_faces(chain([front], map(_picture, files[1:])), min(front.width, LARGEST_FACE)))


def _picture(file: Path) -> Image.Image:
    with error_context(file):
        picture = open_upright(file)[0]
        return picture if picture.mode == "RGB" else picture.convert("RGB")


def _face_files(folder: Path) -> tuple[Path, ...]:
    pictures = sorted(file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES)
    files = []
    for names in (NAMES[face].split() for face in FACES):
        spelt = "|".join("[-_ ]?".join(name) if len(name) > 3 else name for name in names)
        matches = [file for file in pictures if re.search(rf"(^|[^a-z])({spelt})$", file.stem.lower())]
        if len(matches) != 1:
            some = ", ".join(name for name in names if len(name) > 1)
            raise InputError(
                f"it has {len(matches)} pictures for one face. End one file's name with one of: {some}."
            )
        files += matches
    return tuple(files)


def _from_panorama(panorama: Image.Image) -> Sky:
    if not 1.8 < panorama.width / panorama.height < 2.2:
        raise InputError("a panorama is twice as wide as it is high. Give one, or a folder of six faces.")
    size = int(np.clip(panorama.width / 3.5, 64, LARGEST_FACE))
    pixels = np.asarray(panorama.reduce(max(panorama.width // (4 * size), 1)))
    x, y, z = np.moveaxis(face_directions(size), -1, 0)
    row = np.arccos(np.clip(z, -1, 1)) / np.pi * pixels.shape[0] - 0.5
    column = (0.5 - np.arctan2(y, x) / (2 * np.pi)) * pixels.shape[1] + 0.5
    wrapped = np.pad(pixels, ((0, 0), (1, 1), (0, 0)), mode="wrap").transpose(2, 0, 1)
    bands = [ndimage.map_coordinates(band, [row, column], order=1, mode="nearest") for band in wrapped]
    return Sky.from_faces(map(Image.fromarray, np.stack(bands, axis=-1)), size)


def _fitted(sky: Sky) -> Sky:
    """Tools disagree on which side is left and on how the top and bottom are turned, so the seams decide."""
    small = [np.asarray(face, float) for face in sky.faces(60)]

    def misfit(arrangement: tuple[int, int, int]) -> float:
        swapped, top, bottom = arrangement
        ring = [small[side] for side in ((0, 3, 2, 1) if swapped else (0, 1, 2, 3))]
        seams: list[Array] = []
        for turn, side in enumerate(ring):
            up, down = np.rot90(small[4], top - turn), np.rot90(small[5], bottom + turn)
            seams += [side[:, 0] - ring[turn - 1][:, -1], side[0] - up[-1], side[-1] - down[0]]
        return float(np.abs(seams).mean())

    swapped, top, bottom = min(product(range(2), range(4), range(4)), key=misfit)
    if not (swapped or top or bottom):
        return sky
    faces = list(sky.faces())
    ring = [faces[side] for side in ((0, 3, 2, 1) if swapped else (0, 1, 2, 3))]
    return Sky.from_faces([*ring, faces[4].rotate(90 * top), faces[5].rotate(90 * bottom)], sky.size)
