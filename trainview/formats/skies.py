"""Cube maps from an equirectangular panorama, or from a folder of six faces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, product
from pathlib import Path

import numpy as np
import scipy
from PIL import Image

from trainview.arrays import Array
from trainview.errors import InputError, error_context
from trainview.formats.radiance import read_radiance
from trainview.geometry.sky import FACES, Sky, face_directions
from trainview.tracing.picture import open_upright

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".tif", ".tiff"}
MIN_FACE_PX = 64  # a tiny panorama is enlarged, so that it stays smooth across the seams
MAX_FACE_PX = 1536  # the atlas then takes 57 MB
SEAM_FACE_PX = 60  # seams are compared at this size, which averages out noise and compression
PANORAMA_WIDTH_PER_FACE = (
    3.5  # between π, which keeps a face's centre sharp, and 4, which keeps the pixel count
)
# An equirectangular panorama is 2:1. These allow for a little cropping.
MIN_PANORAMA_ASPECT = 1.8
MAX_PANORAMA_ASPECT = 2.2

# The usual names of each face, as the last word of a file's name. In px, py and pz, y is up.
FACE_NAMES = {
    "front": "front ft f pz posz positivez zpos north",
    "right": "right rt r px posx positivex xpos east",
    "back": "back bk b nz negz negativez zneg south",
    "left": "left lf l nx negx negativex xneg west",
    "up": "up top u py posy positivey ypos",
    "down": "down bottom dn d ny negy negativey yneg",
}
MIN_SPLIT_NAME_LETTERS = 4  # names this long may be written with separators, such as pos_x


def read_sky(path: Path) -> Sky:
    """The sky in a panorama or a folder. The last one is cached until one of its files changes."""
    with error_context(path):
        files = tuple(_face_files(path)) if path.is_dir() else (path,)
        return _read_files(files, tuple(file.stat().st_mtime_ns for file in files))


def forget_sky() -> None:
    """Free the memory of the cached one."""
    _read_files.cache_clear()


@lru_cache(maxsize=1)
def _read_files(files: tuple[Path, ...], _modified_ns: tuple[int, ...]) -> Sky:
    first = _read_rgb(files[0])
    if len(files) == 1:
        return _from_equirectangular(first)
    faces = chain([first], map(_read_rgb, files[1:]))  # lazily, since each may be large
    return _with_matching_seams(Sky.from_faces(faces, min(first.width, MAX_FACE_PX)))


def _read_rgb(file: Path) -> Image.Image:
    with error_context(file):
        picture = read_radiance(file) if file.suffix.lower() == ".hdr" else open_upright(file)[0]
        return picture if picture.mode == "RGB" else picture.convert("RGB")


def _face_files(folder: Path) -> list[Path]:
    """The one picture for each face, in the order of `FACES`."""
    pictures = sorted(file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES)
    files = []
    for face in FACES:
        names = FACE_NAMES[face].split()
        matches = [file for file in pictures if _ends_with_word(file.stem.lower(), names)]
        if len(matches) != 1:
            examples = ", ".join(name for name in names if len(name) > 1)
            raise InputError(
                f"it has {len(matches)} pictures for one face. End one file's name with one of: {examples}."
            )
        files += matches
    return files


def _ends_with_word(stem: str, words: Sequence[str]) -> bool:
    patterns = ("[-_ ]?".join(word) if len(word) >= MIN_SPLIT_NAME_LETTERS else word for word in words)
    return re.search(rf"(^|[^a-z])({'|'.join(patterns)})$", stem) is not None


def _from_equirectangular(panorama: Image.Image) -> Sky:
    """Resample a panorama into a cube map, bilinearly. Its middle column is the front."""
    if not MIN_PANORAMA_ASPECT < panorama.width / panorama.height < MAX_PANORAMA_ASPECT:
        raise InputError("a panorama is twice as wide as it is high. Give one, or a folder of six faces.")
    size = int(np.clip(panorama.width / PANORAMA_WIDTH_PER_FACE, MIN_FACE_PX, MAX_FACE_PX))
    reduction = max(panorama.width // (4 * size), 1)  # a box filter first, against aliasing
    pixels = np.asarray(panorama.reduce(reduction))
    height, width = pixels.shape[:2]
    wrapped = np.pad(pixels, ((0, 0), (1, 1), (0, 0)), mode="wrap")

    x, y, z = np.moveaxis(face_directions(size), -1, 0)  # each (6, size, size)
    polar_angle = np.arccos(np.clip(z, -1, 1))
    azimuth = np.arctan2(y, x)
    rows = polar_angle / np.pi * height - 0.5
    columns = (0.5 - azimuth / (2 * np.pi)) * width + 0.5  # −0.5 to the pixel's centre, +1 for the padding
    channels = [
        scipy.ndimage.map_coordinates(channel, [rows, columns], order=1, mode="nearest")
        for channel in np.moveaxis(wrapped, -1, 0)
    ]
    return Sky.from_faces(map(Image.fromarray, np.stack(channels, axis=-1)), size)


@dataclass(frozen=True)
class _Arrangement:
    """One way to put six pictures on the cube. Turns are quarter turns, anticlockwise."""

    swap_sides: bool = False
    up_turns: int = 0
    down_turns: int = 0

    @property
    def side_order(self) -> tuple[int, ...]:
        """The pictures that become the front, right, back and left."""
        return (0, 3, 2, 1) if self.swap_sides else (0, 1, 2, 3)


def _with_matching_seams(sky: Sky) -> Sky:
    """The sky in whichever of its 32 arrangements has the least visible seams.

    Tools disagree on which side is left, and on how the top and bottom are turned.
    """
    thumbnails = [np.asarray(face, float) for face in sky.faces(SEAM_FACE_PX)]
    candidates = [_Arrangement(*choice) for choice in product((False, True), range(4), range(4))]
    best = min(candidates, key=lambda arrangement: _seam_error(thumbnails, arrangement))
    if best == _Arrangement():
        return sky
    *sides, up, down = sky.faces()
    faces = [sides[index] for index in best.side_order]
    faces += [up.rotate(90 * best.up_turns), down.rotate(90 * best.down_turns)]
    return Sky.from_faces(faces, sky.size)


def _seam_error(faces: Sequence[Array], arrangement: _Arrangement) -> float:
    """The mean absolute difference across the cube's 12 edges, for six (size, size, 3) faces."""
    *_, up, down = faces
    sides = [faces[index] for index in arrangement.side_order]
    differences: list[Array] = []
    for position, side in enumerate(sides):
        to_the_left = sides[position - 1]
        above = np.rot90(up, arrangement.up_turns - position)
        below = np.rot90(down, arrangement.down_turns + position)
        differences += [side[:, 0] - to_the_left[:, -1], side[0] - above[-1], side[-1] - below[0]]
    return float(np.abs(differences).mean())
