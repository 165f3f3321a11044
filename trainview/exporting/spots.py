"""Writing the trackside camera's spots into a scene file, where they can be moved."""

import os
from collections.abc import Iterable
from pathlib import Path

import tomlkit
from tomlkit.items import Array as TomlArray

from trainview.bundled import bundled_name
from trainview.errors import InputError, printable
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
            tracks = [_track_reference(line.source, path.parent) for line in scene.lines]
            document["line"] = [{"track": track, **given_values(options)} for track in tracks]
        tables = document["line"]
        assert isinstance(tables, list)
        for table, line in zip(tables, scene.lines):
            if not line.spots:
                table["spots"] = _spot_array(scene.cameras.spots[line.track].all())
        text = tomlkit.dumps(document)
        if printable(text) != text:
            raise InputError(
                "a scene file cannot hold a name that is not UTF-8. Rename the track or its folder."
            )
        draft.write_text(text, "utf-8")


def _track_reference(source: Path, folder: Path) -> str:
    """How a scene file in `folder` names a track: by its bundled name, or by a relative path if there is one."""
    name = bundled_name(source, folder)
    if name:
        return name
    # The folders are resolved, because `..` leads out of a symbolic link's target and not out of the link.
    absolute = source.parent.resolve() / source.name
    try:
        return Path(os.path.relpath(absolute, folder.resolve())).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return absolute.as_posix()


def _spot_array(spots: Iterable[Spot]) -> TomlArray:
    """An array with one inline table to a line."""
    array = tomlkit.array().multiline(True)
    for spot in spots:
        row = tomlkit.inline_table()
        row["begin"] = round(spot.begin, DECIMALS)
        row["position"] = [round(coordinate, DECIMALS) for coordinate in spot.position]
        array.append(row)
    return array
