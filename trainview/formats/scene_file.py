"""Scene files, which are TOML."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from trainview.bundled import locate
from trainview.errors import InputError, require_max_size
from trainview.options.scenes import SceneSpec
from trainview.options.tracks import LineOptions
from trainview.options.validation import validated

MAX_BYTES = 5_000_000

LineT = TypeVar("LineT", bound=LineOptions)


def is_scene_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".toml"


def read_scene_file(path: Path) -> SceneSpec:
    """The checked scene. The files that it names are found from its own folder."""
    require_max_size(path, MAX_BYTES, "Check that it is a scene file.")
    try:
        values = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        has_backslash = re.search("hex|escaped", str(error))
        remedy = "Write / for each \\ in a path." if has_backslash else "Mend that line."
        raise InputError(f"it is not valid TOML: {error}. {remedy}") from None
    return with_paths(validated(SceneSpec, values), lambda name: str(locate(name, path.parent)))


def with_paths(spec: SceneSpec, change: Callable[[str], str]) -> SceneSpec:
    """The scene with `change` applied to the name of every file in it."""

    def if_given(name: str | None) -> str | None:
        return None if name is None else change(name)

    def with_models(line: LineT) -> LineT:
        return replace(line, model=if_given(line.model), head_model=if_given(line.head_model))

    return replace(
        spec,
        sky=if_given(spec.sky),
        line=tuple(replace(with_models(line), track=change(line.track)) for line in spec.line),
        run=tuple(replace(run, log=change(run.log), model=if_given(run.model)) for run in spec.run),
        course=with_models(spec.course),
        walker=replace(spec.walker, model=if_given(spec.walker.model)),
        flock=tuple(replace(flock, model=if_given(flock.model)) for flock in spec.flock),
    )
