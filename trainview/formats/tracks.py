"""The table of track formats."""

from collections.abc import Callable
from pathlib import Path

from trainview.errors import InputError, concerning
from trainview.formats.pictures import read_picture
from trainview.formats.points import read_points
from trainview.scene.draft import Draft
from trainview.scene.spec import TrackOptions

READERS: dict[str, Callable[[Path, TrackOptions], Draft]] = {
    **dict.fromkeys(
        [
            ".png",
            ".jpg",
            ".jpeg",
            ".bmp",
            ".gif",
            ".tif",
            ".tiff",
            ".webp",
            ".pgm",
            ".ppm",
            ".pbm",
            ".avif",
            ".jfif",
            ".svg",
            ".pdf",
        ],
        read_picture,
    ),
    **dict.fromkeys([".csv", ".tsv", ".txt"], read_points),
}


def read_draft(path: Path, options: TrackOptions) -> Draft:
    with concerning(path):
        if path.is_dir() or not path.stat().st_size:
            raise InputError(
                f"it is {'a folder' if path.is_dir() else 'empty'}. Give a picture or a table of points."
            )
        if path.suffix.lower() not in READERS:
            raise InputError(f"its kind is not known. A track is one of: {' '.join(READERS)}.")
        return READERS[path.suffix.lower()](path, options).steered(options)
