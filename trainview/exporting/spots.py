"""Writing the trackside camera's spots into a scene file, where they can be moved."""

from collections.abc import Iterable
from pathlib import Path

import tomlkit
from tomlkit.items import Array as TomlArray

from trainview.exporting.scene_text import file_reference, require_encodable
from trainview.options.cameras import Spot
from trainview.options.overrides import given_values
from trainview.options.tracks import TrackOptions
from trainview.outputs import atomic_write
from trainview.scene.scene import Scene

DECIMALS = 3  # millimetres


def write_spots(scene: Scene, path: Path, options: TrackOptions) -> None:
    """Add spots to the lines that have none. A new file describes the scene's tracks with `options`."""
    with atomic_write(path) as draft:
        document = tomlkit.parse(path.read_text("utf-8-sig")) if path.exists() else tomlkit.document()
        if "line" not in document:
            tracks = [file_reference(line.source, path.parent) for line in scene.lines]
            document["line"] = [{"track": track, **given_values(options)} for track in tracks]
        tables = document["line"]
        assert isinstance(tables, list)
        for table, line in zip(tables, scene.lines):
            if not line.spots:
                table["spots"] = _spot_array(scene.cameras.spots[line.track].all())
        draft.write_text(require_encodable(tomlkit.dumps(document)), "utf-8")


def _spot_array(spots: Iterable[Spot]) -> TomlArray:
    """An array with one inline table to a line."""
    array = tomlkit.array().multiline(True)
    for spot in spots:
        row = tomlkit.inline_table()
        row["begin"] = round(spot.begin, DECIMALS)
        row["position"] = [round(coordinate, DECIMALS) for coordinate in spot.position]
        array.append(row)
    return array
