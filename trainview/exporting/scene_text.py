"""Writing a scene's description as the text of a scene file."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit

from trainview.bundled import bundled_name
from trainview.errors import InputError, printable
from trainview.formats.scene_file import with_paths
from trainview.options.cameras import ShotSpec
from trainview.options.scenes import SceneSpec


def scene_text(spec: SceneSpec, folder: Path) -> str:
    """A new scene file for `folder`. It leaves out every key that has its default value."""
    spec = with_paths(spec, partial(file_reference, folder=folder))
    return require_encodable(tomlkit.dumps(_plain(spec)))


def with_shot(text: str, shot: ShotSpec) -> str:
    """A scene file's text with one more shot. Its comments, its order and its kind of line end are kept."""
    body = text.removeprefix("\ufeff")
    mark = text.removesuffix(body)
    newline = "\r\n" if "\r\n" in text else "\n"
    table = tomlkit.dumps({"shot": [_plain(shot)]}).replace("\n", newline)
    appended = body.removesuffix(newline) + 2 * newline + table
    try:
        tomllib.loads(appended)
    except tomllib.TOMLDecodeError:  # its shots are an inline array, which no table can add to
        document: Any = tomlkit.parse(body)
        document["shot"].append(_plain(shot))
        return mark + tomlkit.dumps(document)
    return mark + appended


def file_reference(name: str | Path, folder: Path) -> str:
    """How a scene file in `folder` names a file: by its bundled name, or by a relative path if there is one."""
    source = Path(name)
    if short_name := bundled_name(source, folder):
        return short_name
    # The folders are resolved, because `..` leads out of a symbolic link's target and not out of the link.
    absolute = source.parent.resolve() / source.name
    try:
        return Path(os.path.relpath(absolute, folder.resolve())).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return absolute.as_posix()


def require_encodable(text: str) -> str:
    if printable(text) != text:
        raise InputError("a scene file cannot hold a name that is not UTF-8. Rename the track or its folder.")
    return text


def _plain(value: Any) -> Any:
    """Options as the dictionaries and lists that TOML has, without their defaults."""
    if is_dataclass(value):
        given = {field.name: getattr(value, field.name) for field in fields(value)}
        defaults = {field.name: field.default for field in fields(value)}
        return {name: _plain(item) for name, item in given.items() if item not in (defaults[name], {})}
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, tuple | list):
        items = [_plain(item) for item in value]
        is_grid = len(items) > 1 and all(isinstance(item, list) for item in items)
        return tomlkit.item(items).multiline(True) if is_grid else items
    return value
