"""What the `laps` commands do."""

import sys
from pathlib import Path

from trainview import words
from trainview.cli.console import say
from trainview.errors import concerning
from trainview.formats.garage import Garage
from trainview.formats.laps import MAX_BYTES, PREFIX, SavedLap


def show() -> None:
    garage = Garage(say)
    laps = sorted(garage.laps(), key=lambda pair: (pair[1].heading.track, pair[1].heading.preset))
    say(f"{len(laps) or 'No'} saved in {garage.folder}")
    for path, lap in laps:
        print(f"{words.lap_time(lap.heading.time):>10}  {lap.heading.driver[:9]:9}  {path}")


def export(path: Path) -> None:
    path = path if path.exists() or not (saved := Garage(say).folder / path).exists() else saved
    with concerning(path):
        (lap := SavedLap.read(path)).run()
    print(lap.text)


def take(source: str) -> None:
    is_text = f"{PREFIX}:" in source
    with concerning("the pasted lap" if is_text or source == "-" else source):
        if source == "-":
            lap = SavedLap.from_text(sys.stdin.buffer.read(MAX_BYTES).decode("ascii", "ignore"))
        else:
            lap = SavedLap.from_text(source) if is_text else SavedLap.read(Path(source))
        lap.run()
    say(f"Saved {Garage(say).save(lap)}")
