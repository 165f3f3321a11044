"""The tracks, stages and skies that come with the package."""

import os
from pathlib import Path

from trainview.errors import InputError

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "skyboxes").is_dir() else _PACKAGE.parent  # a wheel, or a checkout
TRACKS = _ROOT / "tracks"
SKIES = _ROOT / "skyboxes"
STAGES = tuple(TRACKS / f"{name}.toml" for name in ("galaxy", "three-speeds", "duet", "ocean"))


def path_of(name: str | Path) -> Path:
    if not isinstance(name, str | Path) or "\0" in str(name) or not str(name):
        raise InputError(f"{name!r:.60} is not a file's name. Mend it.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for a name like ~$course.csv


def locate(name: str | Path, folder: Path = Path()) -> Path:
    """The user's file or, where there is none, the bundled one called `robotrace` or `tracks/robotrace.png`."""
    name = path_of(name)
    if os.path.lexists(folder / name) or name.parent not in (Path(), Path("tracks")):
        return folder / name
    candidates = (TRACKS / f"{name.name}{suffix}" for suffix in ("", ".toml", ".png"))
    return next((candidate for candidate in candidates if os.path.lexists(candidate)), folder / name)
