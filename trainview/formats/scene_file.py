"""Scene files, which are TOML."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from trainview.bundled import locate
from trainview.errors import InputError, require_max_size
from trainview.options.scenes import SceneSpec
from trainview.options.validation import validated

MAX_BYTES = 5_000_000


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

    return replace(
        spec,
        sky=if_given(spec.sky),
        line=tuple(replace(line, track=change(line.track), model=if_given(line.model)) for line in spec.line),
        run=tuple(replace(run, log=change(run.log)) for run in spec.run),
        course=replace(spec.course, model=if_given(spec.course.model)),
        flock=tuple(replace(flock, model=if_given(flock.model)) for flock in spec.flock),
    )
