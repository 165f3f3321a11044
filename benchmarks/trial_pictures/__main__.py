"""The commands that draw trial pictures and score the tracer on them."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal

from cyclopts import App

from .kinds import KINDS, route_file, write_trial
from .scoring import VERDICTS, judge

app = App(name="trial_pictures")


@app.default
def draw(seed: int, count: int, folder: Path) -> None:
    """Write pictures of each kind in turn, with their true routes."""
    kinds = list(KINDS)
    for index in range(count):
        cycle, place = divmod(index, len(kinds))
        write_trial(kinds[place], seed, folder, number=cycle + 1)


@app.command
def score(folder: Path, *kinds: str, mode: Literal["plain", "through", "both"] = "both") -> None:
    """Count right, wrong and refused routes for each kind, without and with four points on the line."""
    pictures = sorted(path for path in folder.glob("*") if route_file(path).exists())
    pictures = [path for path in pictures if not kinds or kind_of(path) in kinds]
    if not pictures:
        raise SystemExit(f"{folder} has no such trial pictures. Give SEED COUNT FOLDER to write some.")
    for each in ("plain", "through") if mode == "both" else (mode,):
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for picture in pictures:
            verdict, reason = judge(picture, steered=each == "through")
            tallies[kind_of(picture)][verdict] += 1
            if reason:
                print(f"{picture.name}: {verdict}: {reason}", flush=True)
        tallies["all"] = sum(tallies.values(), Counter())
        print(f"\n{each:20}", *(f"{verdict:>8}" for verdict in VERDICTS))
        for kind, tally in tallies.items():
            print(f"{kind:20}", *(f"{tally[verdict]:8}" for verdict in VERDICTS))
        print()


def kind_of(picture: Path) -> str:
    return picture.stem.rsplit("_", 1)[0]


if __name__ == "__main__":
    app()
