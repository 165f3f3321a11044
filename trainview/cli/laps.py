"""What the `laps` commands do."""

import sys
from pathlib import Path

from trainview import formatting
from trainview.cli.console import say
from trainview.errors import error_context
from trainview.loading.saved_laps import MAX_BYTES, PREFIX, SavedLap
from trainview.play.lap_store import LapStore


def show() -> None:
    lap_store = LapStore(say)
    laps = sorted(lap_store.laps(), key=lambda pair: (pair[1].header.track, pair[1].header.preset))
    say(f"{len(laps) or 'No'} saved in {lap_store.folder}")
    for path, lap in laps:
        print(f"{formatting.lap_time(lap.header.time):>10}  {lap.header.driver[:9]:9}  {path}")


def export(path: Path) -> None:
    path = path if path.exists() or not (saved := LapStore(say).folder / path).exists() else saved
    with error_context(path):
        (lap := SavedLap.read(path)).run()
    print(lap.text)


def take(source: str) -> None:
    is_text = f"{PREFIX}:" in source
    with error_context("the pasted lap" if is_text or source == "-" else source):
        if source == "-":
            lap = SavedLap.from_text(sys.stdin.buffer.read(MAX_BYTES).decode("ascii", "ignore"))
        else:
            lap = SavedLap.from_text(source) if is_text else SavedLap.read(Path(source))
        lap.run()
    say(f"Saved {LapStore(say).save(lap)}")
