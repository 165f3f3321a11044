"""The scene in which compared laps race, built from a comparison that is already loaded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from trainview.analysis.comparison import Entry
from trainview.loading.build import build_scene
from trainview.loading.comparing import LoadedComparison
from trainview.scene.scene import Scene


def compared_scene(loaded: LoadedComparison, entries: Sequence[Entry], **keys: Any) -> Scene:
    """The scene in which these laps start together at t = 0. No file is read, and nothing is aligned again.

    `scene.replays[i]` drives `entries[i]`. `keys` are fields of `SceneSpec`, such as `view` or `look`.
    """
    resolved, alignment = loaded.resolved, loaded.alignment
    spec_of_run = {index: spec for spec, index in alignment.requests}
    requests = [
        (replace(spec_of_run[entry.run_index], lap=entry.lap.number), entry.run_index) for entry in entries
    ]
    runs = tuple(spec for spec, _ in requests)
    spec = replace(resolved.spec, run=runs, lap=None, **keys)
    return build_scene(
        replace(resolved, spec=spec, run_models=dict.fromkeys(runs)), replace(alignment, requests=requests)
    )
