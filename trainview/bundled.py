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
    """A path that the user gave, checked and with `~` expanded."""
    if not isinstance(name, str | Path) or not _is_file_name(str(name)):
        raise InputError(f"{name!r:.60} is not a file's name. Mend it.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for a name like ~$course.csv


def locate(name: str | Path, folder: Path = Path()) -> Path:
    """The user's file or, where there is none, the bundled one called `robotrace` or `tracks/robotrace.png`."""
    name = path_of(name)
    own_file = folder / name
    if os.path.lexists(own_file) or name.parent not in (Path(), Path("tracks")):
        return own_file
    candidates = (TRACKS / f"{name.name}{suffix}" for suffix in ("", ".toml", ".png"))
    return next(filter(os.path.lexists, candidates), own_file)


def bundled_name(path: Path, folder: Path) -> str | None:
    """The shortest name by which `locate` finds the bundled file `path` from `folder`, if there is one."""
    if path.parent != TRACKS:
        return None
    names = (path.stem, path.name, f"tracks/{path.name}")
    return next((name for name in names if locate(name, folder) == path), None)


def _is_file_name(text: str) -> bool:
    try:
        encoded = os.fsencode(text)
    except UnicodeEncodeError:
        return False
    return bool(encoded) and b"\0" not in encoded
