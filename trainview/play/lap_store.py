"""The user's saved laps. Each is a file of its own, written once, so no crash or other window can harm it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from trainview.analysis.runs import Run
from trainview.errors import InputError, error_context
from trainview.formats.lap_file import SUFFIX
from trainview.loading.saved_laps import SavedLap
from trainview.outputs import atomic_write
from trainview.track.spline import Track

MAX_WORD_LENGTH = 40  # characters of a track's or preset's name in a file name, which keeps paths short
MAX_CAR_RATIO = 1.5  # a car that differs more from the default was chosen on purpose
DIGEST_LENGTH = 8  # hexadecimal digits; they only tell apart laps with the same track, preset and time
IMPORTED = "-imported"  # ends the name of a lap that was driven elsewhere; the lap itself does not say


class LapStore:
    """A folder of saved laps. `report` is told of each damaged file, once."""

    def __init__(self, report: Callable[[str], object], folder: Path | None = None) -> None:
        self.folder = folder or user_data_path("trainview", appauthor=False) / "laps"
        self._report = report
        self._damaged: set[Path] = set()

    def save(self, lap: SavedLap, imported: bool = False) -> Path:
        """Write the lap, and return its path. A lap that is already here is not added again."""
        path = self.folder / _file_name(lap)
        with error_context(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            if imported and not path.exists():
                path = path.with_stem(path.stem + IMPORTED)
        with atomic_write(path) as temporary:
            temporary.write_text(f"{lap.text}\n", "ascii")
        return path

    def laps(self, is_wanted: Callable[[SavedLap], bool] = lambda _: True) -> Iterator[tuple[Path, SavedLap]]:
        """The wanted, undamaged laps, fastest first. Each is decoded only when it is reached."""
        return (
            (path, lap) for path, lap in self._read_headers() if is_wanted(lap) and self._decode(path, lap)
        )

    def earlier_car(self, track: Track, car_length: float) -> float | None:
        """The length of the car that this road's laps were driven with, if none was driven with this one.

        A road that is read a little differently gets another default car, whose times could not be compared.
        """
        laps = [lap for _, lap in self._read_headers()]
        if any(lap.is_on(track, car_length) for lap in laps):
            return None
        lengths = filter(None, (lap.car_length_on(track) for lap in laps))
        similar = [length for length in lengths if 1 / MAX_CAR_RATIO < length / car_length < MAX_CAR_RATIO]
        return min(similar, key=lambda length: abs(length - car_length), default=None)

    def _read_headers(self) -> list[tuple[Path, SavedLap]]:
        """The laps whose headers can be read, fastest first."""
        found = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            with self._reporting_damage(path):
                found.append((path, SavedLap.read(path)))
        return sorted(found, key=lambda pair: (pair[1].header.time, pair[0]))

    def _decode(self, path: Path, lap: SavedLap) -> Run | None:
        """The lap's run, or None if its samples are damaged."""
        with self._reporting_damage(path):
            return lap.run()
        return None

    @contextmanager
    def _reporting_damage(self, path: Path) -> Iterator[None]:
        """Report an `InputError` instead of raising it."""
        try:
            with error_context(path):
                yield
        except InputError as error:
            if path not in self._damaged:
                self._report(f"{error} The file is left as it is.")
            self._damaged.add(path)


def is_imported(path: Path) -> bool:
    return path.stem.endswith(IMPORTED)


def _file_name(lap: SavedLap) -> str:
    header = lap.header
    track, preset = (re.sub(r"\W+", "_", name)[:MAX_WORD_LENGTH] for name in (header.track, header.preset))
    digest = sha256(lap.text.encode()).hexdigest()[:DIGEST_LENGTH]
    return f"{track}-{preset}-{header.time:.3f}-{digest}{SUFFIX}"
