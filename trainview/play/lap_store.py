"""The user's saved laps. Each is a file of its own, written once, so no crash or other window can harm it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from trainview.errors import InputError, error_context
from trainview.loading.saved_laps import SUFFIX, SavedLap
from trainview.outputs import atomic_write


class LapStore:
    def __init__(self, report: Callable[[str], object], folder: Path | None = None) -> None:
        """`report` is told of each damaged file, once."""
        self.folder = folder or user_data_path("trainview", appauthor=False) / "laps"
        self._report, self._damaged = report, set[Path]()

    def save(self, lap: SavedLap) -> Path:
        header, digest = lap.header, sha256(lap.text.encode()).hexdigest()
        words = (re.sub(r"\W+", "_", word)[:40] for word in (header.track, header.preset))
        path = self.folder / f"{'-'.join(words)}-{header.time:.3f}-{digest[:8]}{SUFFIX}"
        with error_context(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as draft:
            draft.write_text(f"{lap.text}\n", "ascii")
        return path

    def laps(self, wanted: Callable[[SavedLap], bool] = bool) -> Iterator[tuple[Path, SavedLap]]:
        """The sound ones, quickest first."""
        found = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            with self._reporting(path):
                found.append((path, SavedLap.read(path)))
        for path, lap in sorted(found, key=lambda pair: (pair[1].header.time, pair[0])):
            if wanted(lap):
                with self._reporting(path):
                    lap.run()
                if path not in self._damaged:
                    yield path, lap

    @contextmanager
    def _reporting(self, path: Path) -> Iterator[None]:
        try:
            with error_context(path):
                yield
        except InputError as refusal:
            if path not in self._damaged:
                self._report(f"{refusal} The file is left as it is.")
            self._damaged.add(path)
