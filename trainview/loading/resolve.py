"""A scene's description: from a TOML scene file or from a list of inputs, with options laid over it."""

import re
import tomllib
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from trainview.bundled import locate
from trainview.errors import InputError, require_max_size
from trainview.formats.logs.columns import suits
from trainview.formats.logs.tables import Table
from trainview.loading.readers import is_table
from trainview.loading.sources import Inputs
from trainview.motion.runs import Run
from trainview.options.scenes import SceneSpec
from trainview.options.tracks import LineSpec, LogOptions
from trainview.options.validation import validated
from trainview.track.spline import Track

MAX_BYTES = 5_000_000
FILE_KEYS = ("track", "log", "model", "sky")


def is_scene_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".toml"


def read_description(path: Path) -> dict[str, Any]:
    """A scene file's values, with its files found from its folder."""
    require_max_size(path, MAX_BYTES, "Check that it is a scene file.")
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        remedy = (
            "Write / for each \\ in a path." if re.search("hex|escaped", str(error)) else "Mend that line."
        )
        raise InputError(f"it is not valid TOML: {error}. {remedy}") from None
    return _found(asdict(validated(SceneSpec, values)), path.parent)


def overridden(values: dict[str, Any], options: dict[str, Any], inputs: Inputs) -> tuple[SceneSpec, LineSpec]:
    """The description with `options` laid over it; and those options as a line, for a line that runs imply."""
    options = {key: str(value) if isinstance(value, Path) else value for key, value in options.items()}
    more = options.pop("run", ())
    more = [
        run if isinstance(run, dict) else {"log": run}
        for run in (more if isinstance(more, list | tuple) else [more])
    ]
    more = [run | {"log": inputs.admit(run["log"])} if "log" in run else run for run in more]
    of_scene = {key: options[key] for key in options.keys() & {field.name for field in fields(SceneSpec)}}
    of_lines = {key: options[key] for key in options.keys() - of_scene.keys()}
    implied = validated(LineSpec, {"track": "", **of_lines})
    columns = of_lines.pop("columns", None)
    of_runs = {field.name: of_lines[field.name] for field in fields(LogOptions) if field.name in of_lines}
    lines = [line | of_lines for line in values.get("line", ())]
    runs = [run | of_runs for run in (*values.get("run", ()), *more)]
    files = [(line, line["track"]) for line in lines] + [(run, run.get("log", "")) for run in runs]
    for table in _meant_by(columns, files, inputs) if columns else ():
        table["columns"] = columns
    return validated(SceneSpec, values | {"line": lines, "run": runs} | of_scene), implied


def _meant_by(columns: str, files: list[tuple[dict[str, Any], str]], inputs: Inputs) -> list[dict[str, Any]]:
    """One `columns` option serves the tables that it suits; or all, so that each says why it does not."""
    sources = [(keys, inputs.source(name)) for keys, name in files]
    tables = [
        (keys, source) for keys, source in sources if not isinstance(source, Run | Track) and is_table(source)
    ]
    meant = []
    for keys, source in tables if len(tables) > 1 else ():
        with suppress(InputError, OSError):  # reading it will say so
            meant += [keys] if suits(Table.of(source).names, columns) else []
    return meant or [keys for keys, _ in tables]


def _found(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    def found(key: str, value: Any) -> Any:
        if key in FILE_KEYS and isinstance(value, str):
            return str(locate(value, folder))
        return (
            [_found(item, folder) if isinstance(item, dict) else item for item in value]
            if isinstance(value, tuple)
            else value
        )

    return {key: found(key, value) for key, value in values.items()}
