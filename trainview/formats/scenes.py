"""Loading tracks, runs and scenes."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from trainview import words
from trainview.arrays import Array
from trainview.bundled import STAGES
from trainview.cameras.rigs import DIRECTOR
from trainview.errors import InputError, concerning, require_known
from trainview.formats.descriptions import is_scene_file, overridden, read_description
from trainview.formats.inputs import Inputs
from trainview.formats.models import read_model
from trainview.formats.skies import read_sky
from trainview.formats.tracks import only
from trainview.motion.runs import Run
from trainview.scene.assembly import assemble, assemble_rigs, with_default_car
from trainview.scene.draft import Draft
from trainview.scene.habitat import populated, sea_of
from trainview.scene.looks import LOOKS
from trainview.scene.props import prop_troupes
from trainview.scene.scene import Scene
from trainview.scene.spec import LineSpec, RunSpec, SceneSpec
from trainview.track.car import suited_length
from trainview.track.spline import Track
from trainview.validation import validated

Input = str | Path | Array | Track | Run


def load_track(source: Input, **options: Any) -> Track:
    """Read a track and give it elevation. `options` are the keys of a scene file's `[[line]]`."""
    return read_track(source, **options)[1]


def read_track(source: Input, **options: Any) -> tuple[Draft, Track]:
    """The line as the file gives it, and with its elevation."""
    inputs = Inputs()
    spec = validated(LineSpec, {"track": inputs.admit(source), **options})
    with concerning(spec.track):
        draft = only(inputs.drafts(spec))
        unsized = [] if spec.car_length else [suited_length(draft.track)]
        return draft, with_default_car(unsized, lambda size: draft.laid(spec, spec.car_length or size, False))


def load_run(source: Input, *, track: Input | None = None, **options: Any) -> Run:
    """Read a log. `options` are the keys of a scene file's `[[run]]`.

    A log of distances along a course needs `track`, and one of encoder and gyro counts is fitted to it.
    """
    inputs = Inputs()
    spec = validated(RunSpec, {"log": inputs.admit(source), **options})
    if track is None:
        return inputs.run(spec, None)
    line = LineSpec(track=inputs.admit(track))
    with concerning(line.track):
        course = only(inputs.drafts(line))
    return inputs.race(line, course, [spec])[2][0]


def load_scene(*sources: Input, **options: Any) -> Scene:
    """A scene from one scene file, or from tracks that become its lines.

    `options` are keys of a scene file, or of its lines, and override the file's; `run` adds logs to
    replay. With no input at all, this is the first bundled stage.
    """
    inputs = Inputs()
    names = [inputs.admit(source) for source in sources] or ([] if options.get("run") else [str(STAGES[0])])
    described = next((Path(name) for name in names if is_scene_file(name)), None)
    with concerning(described) if described else nullcontext():
        if described and len(names) > 1:
            raise InputError("a scene file must be the only input. Add the other tracks to it as [[line]].")
        values = read_description(described) if described else {"line": [{"track": name} for name in names]}
        spec, implied = overridden(values, options, inputs)
        if not (spec.line or spec.run):
            raise InputError("it has no [[line]] and no [[run]]. Add one.")
        if not (described or spec.run or implied.trains or implied.speed) and all(
            map(inputs.is_timed_table, spec.line)
        ):
            runs = (RunSpec(log=line.track, columns=line.columns, origin=line.origin) for line in spec.line)
            spec = replace(spec, line=(), run=tuple(runs))
        scene = _built(spec, implied, inputs, names)
        require_known("view", scene.view, scene.views)
        for subject in (scene.follow, *(shot.follow or 0 for shot in spec.shot)):
            scene.subject(subject)
    return scene


def _built(spec: SceneSpec, implied: LineSpec, inputs: Inputs, names: Sequence[str]) -> Scene:
    require_known("look", look := spec.look or "day", LOOKS)
    drafted = [(line, draft) for line in spec.line for draft in inputs.drafts(line)]
    runs: list[Run] = []
    if spec.run:
        line, course = drafted[0] if drafted else (implied, None)
        name, draft, runs = inputs.race(line, course, spec.run)
        drafted[:1] = [(replace(line, track=name), draft)]
    lines = tuple(
        replace(line, model=read_model(Path(of.model), of.model_turn)) if of.model else line
        for line, (of, _) in zip(assemble(drafted, LOOKS[look], list(zip(spec.run, runs))), drafted)
    )
    notes = [
        f"{Path(line.track).name}{f' ({draft.name})' if draft.name else ''}: {draft.summary}"
        for line, draft in drafted[not spec.line :]
    ]
    notes += [
        f"{Path(of.log).name}: {run.note}; {run.duration:,.3f} s, {words.metres(run.length)}"
        for of, run in zip(spec.run, runs)
    ]
    files = [*names, spec.sky, *(run.log for run in spec.run), *(flock.model for flock in spec.flock)]
    files += [
        name
        for line, draft in drafted
        for name in (line.track, line.model, str(draft.picture.path) if draft.picture else None)
    ]
    trains = sum(len(line.trains) for line in lines)
    titles = [Path(name).stem for name in names] or [run.name for run in runs]
    scene = Scene(
        title=spec.title if spec.title is not None else ", ".join(titles),
        look=LOOKS[look],
        lines=lines,
        sea=sea_of(spec.sea, lines) if spec.sea else None,
        walker=spec.walker,
        props=spec.prop,
        troupes=tuple(prop_troupes(spec.prop, lines[0].track, lines[0].car_length)),
        follow=spec.follow if spec.follow is not None else trains * bool(runs),
        rigs=assemble_rigs(spec),
        layouts=spec.layout,
        view=spec.view or (DIRECTOR if spec.shot else "all"),
        shots=tuple(sorted(spec.shot, key=lambda shot: shot.at)),
        seed=spec.seed,
        colour_by=spec.colour_by or "speed",
        sky=read_sky(Path(spec.sky)) if spec.sky else None,
        sources=tuple(Path(name) for name in dict.fromkeys(files) if name and name not in inputs.given),
        notes=tuple(notes),
    )
    models = [
        read_model(Path(of.model), of.model_turn, True, of.clip) if of.model else None for of in spec.flock
    ]
    return populated(scene, spec, models)
