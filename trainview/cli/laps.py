"""What the `laps` commands do."""

import os
import sys
from pathlib import Path

from trainview import formatting
from trainview.cli.console import say
from trainview.errors import error_context
from trainview.formats.lap_file import MAX_BYTES, PREFIX
from trainview.loading.saved_laps import SavedLap
from trainview.play.lap_store import LapStore


def list_laps() -> None:
    store = LapStore(say)
    laps = sorted(store.laps(), key=lambda entry: (entry[1].header.track, entry[1].header.preset))
    say(f"{len(laps) or 'No'} saved in {store.folder}")
    for path, lap in laps:
        print(f"{formatting.lap_time(lap.header.time):>10}  {lap.header.driver[:9]:9}  {path}")


def export_lap(path: Path) -> None:
    """A name that is not in the working folder is looked for among the saved laps."""
    saved = LapStore(say).folder / path
    if not os.path.lexists(path) and os.path.lexists(saved):
        path = saved
    with error_context(path):
        lap = SavedLap.read(path)
        lap.run()  # a damaged lap is not passed on
    print(lap.text)


def import_lap(source: str) -> None:
    """`source` is a lap's text, a file's name, or - for standard input."""
    is_file = source != "-" and f"{PREFIX}:" not in source
    with error_context(source if is_file else "the pasted lap"):
        if source == "-":
            source = sys.stdin.buffer.read(MAX_BYTES).decode("ascii", "ignore")
        lap = SavedLap.read(Path(source)) if is_file else SavedLap.from_text(source)
        lap.run()  # a damaged lap is not saved
    say(f"Saved {LapStore(say).save(lap, imported=True)}")
