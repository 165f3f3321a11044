"""Writing trackside spots into a scene file, where they can be moved."""

import os
from pathlib import Path
from typing import Any

import tomlkit

from trainview.options.overrides import given_values
from trainview.options.tracks import TrackOptions
from trainview.outputs import atomic_write
from trainview.scene.scene import Scene


def write_spots(scene: Scene, path: Path, options: TrackOptions) -> None:
    """Add spots to the lines that have none. A new file describes the scene's tracks with `options`."""
    document: Any = tomlkit.parse(path.read_text("utf-8-sig")) if path.exists() else tomlkit.document()
    if "line" not in document:
        tracks = [Path(os.path.relpath(line.source, path.parent)).as_posix() for line in scene.lines]
        document["line"] = [{"track": track, **given_values(options)} for track in tracks]
    for table, line in zip(document["line"], scene.lines):
        if not line.spots:
            table["spots"] = spots = tomlkit.array().multiline(True)
            for spot in scene.cameras.spots[line.track].all():
                row = tomlkit.inline_table()
                row.update(begin=round(spot.begin, 3), position=[round(x, 3) for x in spot.position])
                spots.append(row)
    with atomic_write(path) as draft:
        draft.write_text(tomlkit.dumps(document), "utf-8")
