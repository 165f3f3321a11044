"""The names of an image sequence, such as `frame%04d.png`."""

import os
import re
from pathlib import Path
from unicodedata import normalize

from trainview.errors import InputError

# `%d` or `%0Nd`. Names from the web hold escapes that look alike: `%20d` is a space and a "d",
# and `%d0%b0` is one letter in UTF-8.
FRAME_NUMBER = re.compile(r"%0[0-9]{1,2}d|%d(?![0-9a-f]%[89ab][0-9a-f])")
MAX_NAMES_LISTED = 5  # more would hide the remedy at the end of the message


def is_series(path: Path) -> bool:
    return FRAME_NUMBER.search(path.name) is not None


def frame_path(pattern: Path, index: int) -> Path:
    return pattern.with_name(FRAME_NUMBER.sub(lambda field: field[0] % index, pattern.name))


def require_no_stale_frames(pattern: Path, frame_count: int) -> None:
    """Refuse to write over a longer series, whose last frames would then pass for part of the new one."""
    names = [frame_path(pattern, index).name for index in _existing_frames(pattern) if index >= frame_count]
    if not names:
        return
    listed = ", ".join(names)
    if len(names) > MAX_NAMES_LISTED:
        listed = f"{names[0]} to {names[-1]} ({len(names):,} files)"
    raise InputError(
        f"frames of an older, longer series would be left after the new ones: {listed}. "
        "Delete them, or choose another name."
    )


def _existing_frames(pattern: Path) -> list[int]:
    """The numbers of the series' files that exist, in order."""
    # Names are matched loosely, and then the file system decides: some ignore case and Unicode normal form.
    literals = FRAME_NUMBER.split(normalize("NFC", pattern.name))
    similar = re.compile("([0-9]+)".join(map(re.escape, literals)), re.IGNORECASE)
    matches = (similar.fullmatch(normalize("NFC", file.name)) for file in pattern.parent.iterdir())
    numbers = {int(match[1]) for match in matches if match}
    return sorted(number for number in numbers if os.path.lexists(frame_path(pattern, number)))
