"""The `lap` option: which laps are replayed or compared."""

from collections.abc import Sequence
from dataclasses import replace

from trainview.analysis.laps import Lap, best_or_longest
from trainview.errors import InputError
from trainview.options.lists import split_list
from trainview.options.tracks import LapChoice, RunSpec


def with_laps(runs: Sequence[RunSpec], option: str | int) -> list[RunSpec]:
    """One choice serves every run. Several serve one run each; or else one log runs once for each."""
    choices = list(map(_choice, split_list(option) or [""]))
    if not runs:
        raise InputError(
            "lap chooses among a log's laps, and no log is replayed. Give one, or leave lap out."
        )
    if len(choices) == 1:
        choices *= len(runs)
    elif len(runs) == 1:
        runs = [runs[0]] * len(choices)
    elif len(choices) != len(runs):
        raise InputError(
            f"lap has {len(choices)} entries for {len(runs)} logs. Give one, or one for each log."
        )
    return [replace(run, lap=choice) for run, choice in zip(runs, choices)]


def chosen_lap(laps: Sequence[Lap], choice: LapChoice) -> Lap:
    """The lap with that number; or for any other choice, the one that stands for the run."""
    if isinstance(choice, str):
        return best_or_longest(laps)
    for lap in laps:
        if lap.number == choice:
            return lap
    first, last = laps[0].number, laps[-1].number
    known = f"Its laps are numbered {first} to {last}" if last > first else f"Its one lap is number {first}"
    raise InputError(f"it has no lap {choice}. {known}; `trainview compare` lists them.")


def _choice(text: str) -> LapChoice:
    word = text.strip().lower()
    if word == "best":
        return "best"
    if word == "all":
        return "all"
    if word.isdecimal() and len(word) < 10:
        return int(word)
    raise InputError(
        f"lap cannot be {text!r:.40}. Give best, all or a lap's number, such as 3; or 3,5 for two."
    )
