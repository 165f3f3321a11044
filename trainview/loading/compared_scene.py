"""The scene in which compared laps race, built from a comparison that is already loaded."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from trainview.analysis.comparison import Entry
from trainview.loading.build import build_scene
from trainview.loading.comparing import LoadedComparison
from trainview.scene.scene import Scene


def compared_scene(
    loaded: LoadedComparison, entries: Sequence[Entry], colours: Sequence[str] = (), **keys: Any
) -> Scene:
    """The scene in which these laps start together at t = 0. No file is read, and nothing is aligned again.

    `scene.replays[i]` drives `entries[i]`, in `colours[i]` if that is given. `keys` are fields of `SceneSpec`.
    The scene's `spec` also lists the logs that are not replayed, because the course was found from them all.
    """
    resolved, alignment = loaded.resolved, loaded.alignment
    spec_of_run = {index: spec for spec, index in alignment.requests}
    requests = [
        (replace(spec_of_run[entry.run_index], lap=entry.lap.number, colour=colour), entry.run_index)
        for entry, colour in zip_longest(entries, colours)
    ]
    for index in sorted(spec_of_run.keys() - {entry.run_index for entry in entries}):
        insort(requests, (replace(spec_of_run[index], replay=False), index), key=lambda request: request[1])
    runs = tuple(spec for spec, _ in requests)
    spec = replace(resolved.spec, run=runs, lap=None, **keys)
    return build_scene(
        replace(resolved, spec=spec, run_models=dict.fromkeys(runs)), replace(alignment, requests=requests)
    )
