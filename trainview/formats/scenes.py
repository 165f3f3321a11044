"""Loading tracks and scenes, from track files or from a TOML scene file."""

import re
import tomllib
from contextlib import nullcontext
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from trainview.bundled import STAGES, locate
from trainview.cameras.rigs import DIRECTOR
from trainview.errors import InputError, concerning, require_known
from trainview.formats.models import read_model
from trainview.formats.skies import read_sky
from trainview.formats.tracks import read_draft
from trainview.scene.assembly import assemble, assemble_rigs, with_default_car
from trainview.scene.draft import Draft
from trainview.scene.looks import LOOKS
from trainview.scene.scene import Scene
from trainview.scene.spec import LineSpec, SceneSpec
from trainview.track.spline import Track
from trainview.validation import validated


def load_track(path: str | Path, **options: Any) -> Track:
    """Read a track and give it elevation. `options` are the keys of a scene file's `[[line]]`."""
    return read_track(path, **options)[1]


def read_track(path: str | Path, **options: Any) -> tuple[Draft, Track]:
    """The line as the file gives it, and with its elevation."""
    spec = validated(LineSpec, {"track": str(locate(path)), **options})
    draft = read_draft(Path(spec.track), spec)
    with concerning(spec.track):
        unsized = [] if spec.car_length else [draft.track]
        return draft, with_default_car(unsized, lambda size: draft.laid(spec, spec.car_length or size, False))


def load_scene(*inputs: str | Path, **options: Any) -> Scene:
    """A scene from one scene file, or from track files that become its lines.

    `options` are keys of a scene file, or of its lines, and override the file's. With no input,
    this is the first bundled stage.
    """
    paths = [locate(path) for path in inputs] or [STAGES[0]]
    described = next((path for path in paths if is_scene_file(path)), None)
    with concerning(described) if described else nullcontext():
        if described and len(paths) > 1:
            raise InputError("a scene file must be the only input. Add the other tracks to it as [[line]].")
        values = _read_toml(described) if described else {"line": [{"track": str(path)} for path in paths]}
        spec = _overridden(validated(SceneSpec, values), options, described.parent if described else Path())
        require_known("look", look := spec.look or "day", LOOKS)
        files = [Path(line.track) for line in spec.line]
        drafts = [read_draft(file, line) for file, line in zip(files, spec.line)]
        lines = tuple(
            replace(line, model=read_model(Path(of.model), of.model_turn)) if of.model else line
            for line, of in zip(assemble(spec.line, drafts, LOOKS[look]), spec.line)
        )
        extras = [Path(name) for name in (spec.sky, *(line.model for line in spec.line)) if name]
        scene = Scene(
            title=spec.title if spec.title is not None else ", ".join(path.stem for path in paths),
            look=LOOKS[look],
            lines=lines,
            follow=spec.follow,
            rigs=assemble_rigs(spec),
            layouts=spec.layout,
            view=spec.view or (DIRECTOR if spec.shot else "all"),
            shots=tuple(sorted(spec.shot, key=lambda shot: shot.at)),
            seed=spec.seed,
            sky=read_sky(Path(spec.sky)) if spec.sky else None,
            sources=tuple(dict.fromkeys(paths + files + extras)),
            notes=tuple(f"{file.name}: {draft.summary}" for file, draft in zip(files, drafts)),
        )
        require_known("view", scene.view, scene.views)
        for subject in (spec.follow, *(shot.follow or 0 for shot in spec.shot)):
            scene.subject(subject)
    return scene


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        remedy = (
            "Write / for each \\ in a path." if re.search("hex|escaped", str(error)) else "Mend that line."
        )
        raise InputError(f"it is not valid TOML: {error}. {remedy}") from None


def _overridden(spec: SceneSpec, options: dict[str, Any], folder: Path) -> SceneSpec:
    """The description with `options` laid over it, and its files found from `folder`."""
    options = {key: str(value) if isinstance(value, Path) else value for key, value in options.items()}
    of_scene = {key: options[key] for key in options.keys() & {field.name for field in fields(SceneSpec)}}
    of_lines = {key: options[key] for key in options.keys() - of_scene.keys()}
    validated(LineSpec, {"track": "", **of_lines})
    lines = [_found(asdict(line), folder) | of_lines for line in spec.line]
    return validated(SceneSpec, _found(asdict(spec), folder) | {"line": lines} | of_scene)


def _found(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    names = {key: values[key] for key in ("track", "model", "sky") if values.get(key)}
    return values | {key: str(locate(name, folder)) for key, name in names.items()}
