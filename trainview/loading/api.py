"""Loading tracks, runs and scenes."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from trainview import formatting
from trainview.arrays import Array
from trainview.bundled import STAGES
from trainview.cameras.rigs import DIRECTOR
from trainview.errors import InputError, error_context, require_known
from trainview.formats.models.meshes import read_model
from trainview.formats.skies import read_sky
from trainview.loading.habitat import populated, sea_of
from trainview.loading.lines import assemble, assemble_rigs, with_default_car
from trainview.loading.readers import only
from trainview.loading.resolve import is_scene_file, overridden, read_description
from trainview.loading.sources import Inputs
from trainview.loading.track_source import TrackSource
from trainview.motion.runs import Run
from trainview.options.scenes import SceneSpec
from trainview.options.tracks import LineSpec, RunSpec
from trainview.options.validation import validated
from trainview.scene.looks import LOOKS
from trainview.scene.props import prop_groups
from trainview.scene.scene import Scene
from trainview.track.car import default_length
from trainview.track.spline import Track

Input = str | Path | Array | Track | Run


def load_track(source: Input, **options: Any) -> Track:
    """Read a track and give it elevation. `options` are the keys of a scene file's `[[line]]`."""
    return read_track(source, **options)[1]


def read_track(source: Input, **options: Any) -> tuple[TrackSource, Track]:
    """The line as the file gives it, and with its elevation."""
    inputs = Inputs()
    spec = validated(LineSpec, {"track": inputs.admit(source), **options})
    with error_context(spec.track):
        draft = only(inputs.drafts(spec))
        unsized = [] if spec.car_length else [default_length(draft.track)]
        return draft, with_default_car(
            unsized, lambda size: draft.build_track(spec, spec.car_length or size, False)
        )


def load_run(source: Input, *, track: Input | None = None, **options: Any) -> Run:
    """Read a log. `options` are the keys of a scene file's `[[run]]`.

    A log of distances along a course needs `track`, and one of encoder and gyro counts is fitted to it.
    """
    inputs = Inputs()
    spec = validated(RunSpec, {"log": inputs.admit(source), **options})
    if track is None:
        return inputs.run(spec, None)
    line = LineSpec(track=inputs.admit(track))
    with error_context(line.track):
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
    with error_context(described) if described else nullcontext():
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
        require_known("view", scene.view, scene.cameras.views)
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
        replace(line, model=read_model(Path(of.model), of.model_turn or 0)) if of.model else line
        for line, (of, _) in zip(assemble(drafted, LOOKS[look], list(zip(spec.run, runs))), drafted)
    )
    notes = [
        f"{Path(line.track).name}{f' ({draft.name})' if draft.name else ''}: {draft.summary}"
        for line, draft in drafted[not spec.line :]
    ]
    notes += [
        f"{Path(of.log).name}: {run.note}; {run.duration:,.3f} s, {formatting.metres(run.length)}"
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
        instance_groups=tuple(prop_groups(spec.prop, lines[0].track, lines[0].car_length)),
        follow=spec.follow if spec.follow is not None else trains * bool(runs),
        rigs=assemble_rigs(spec),
        layouts=spec.layout,
        view=spec.view or (DIRECTOR if spec.shot else "all"),
        shots=tuple(sorted(spec.shot, key=lambda shot: shot.at)),
        seed=spec.seed or 0,
        colour_by=spec.colour_by or "speed",
        sky=read_sky(Path(spec.sky)) if spec.sky else None,
        sources=tuple(Path(name) for name in dict.fromkeys(files) if name and name not in inputs.given),
        notes=tuple(notes),
    )
    models = [
        read_model(Path(of.model), of.model_turn, True, of.clip) if of.model else None for of in spec.flock
    ]
    return populated(scene, spec, models)
