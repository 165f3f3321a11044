"""Scene files, which are TOML."""

import re
import tomllib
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
    return _with_paths_from(path.parent, validated(SceneSpec, values))


def _with_paths_from(folder: Path, spec: SceneSpec) -> SceneSpec:
    def found(name: str) -> str:
        return str(locate(name, folder))

    def found_if_given(name: str | None) -> str | None:
        return None if name is None else found(name)

    lines = (replace(line, track=found(line.track), model=found_if_given(line.model)) for line in spec.line)
    runs = (replace(run, log=found(run.log)) for run in spec.run)
    flocks = (replace(flock, model=found_if_given(flock.model)) for flock in spec.flock)
    return replace(
        spec, sky=found_if_given(spec.sky), line=tuple(lines), run=tuple(runs), flock=tuple(flocks)
    )
