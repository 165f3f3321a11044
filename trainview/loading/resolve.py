"""Step 1 of loading: settle the scene's description, and read every file that it names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Self

from trainview.analysis.runs import Run
from trainview.bundled import STAGES, TRACKS
from trainview.errors import InputError
from trainview.formats.models.meshes import Role, read_model
from trainview.formats.scene_file import is_scene_file, read_scene_file
from trainview.formats.skies import read_sky
from trainview.geometry.mesh import Mesh
from trainview.geometry.sky import Sky
from trainview.loading.lap_choices import with_laps
from trainview.loading.logs.log import Log
from trainview.loading.logs.roles import suits
from trainview.loading.runs import is_run
from trainview.loading.sources import Input, Sources
from trainview.loading.track_source import TrackSource
from trainview.options.bounds import MAX_LINES, MAX_RUNS
from trainview.options.overrides import Overrides
from trainview.options.scenes import FlockSpec, SceneOptions, SceneSpec, WalkerSpec
from trainview.options.tracks import LineOptions, LineSpec, RunSpec, TrackOptions
from trainview.options.validation import validated


@dataclass(frozen=True, kw_only=True)
class SceneRequest:
    """What a user asks for, from the command line or from Python."""

    inputs: Sequence[Input] = ()
    """Tracks, timed logs, or one scene file."""
    runs: Sequence[object] = ()
    """More logs to replay. Each is an input, or a mapping with the keys of a `[[run]]`."""
    scene: Overrides[SceneOptions] = field(default_factory=lambda: Overrides.from_options(SceneOptions()))
    line: Overrides[TrackOptions] = field(default_factory=lambda: Overrides.from_options(TrackOptions()))
    """For every line, and for every run where they apply."""

    @classmethod
    def from_keywords(cls, inputs: Sequence[Input], keywords: Mapping[str, object]) -> Self:
        """From the arguments of `load_scene`."""
        scene_keys = {field.name for field in fields(SceneSpec)}
        of_scene = {key: value for key, value in keywords.items() if key in scene_keys and key != "run"}
        of_lines = {key: value for key, value in keywords.items() if key not in scene_keys}
        runs = keywords.get("run")
        if not isinstance(runs, list | tuple):
            runs = [] if runs is None else [runs]
        return cls(
            inputs=inputs,
            runs=runs,
            scene=Overrides.from_keywords(SceneSpec, of_scene),
            line=Overrides.from_keywords(LineSpec, of_lines, track=""),
        )


@dataclass(frozen=True, eq=False)
class ResolvedLine:
    """A line's options, with its track and model read."""

    spec: LineSpec
    source: TrackSource
    model: Mesh | None = None
    head_model: Mesh | None = None


@dataclass(frozen=True, eq=False)
class ResolvedRun:
    """A run's options, with its log read."""

    spec: RunSpec
    recording: Log | Run


@dataclass(frozen=True, eq=False, kw_only=True)
class Resolved:
    """All that a scene is built from. No later step opens a file."""

    spec: SceneSpec
    lines: Sequence[ResolvedLine]
    runs: Sequence[ResolvedRun]
    course_spec: LineSpec
    """The options of the line that the runs are on. If there is no line, the runs imply one."""
    course_models: tuple[Mesh | None, Mesh | None]
    """For its cars, and for its trains' first cars."""
    run_models: Mapping[RunSpec, Mesh | None]
    walker_model: Mesh | None
    flock_models: Sequence[Mesh | None]
    sky: Sky | None
    names: Sequence[str]
    """The inputs as they were given."""
    files: Sequence[Path]
    """Every file that was read, the inputs first."""
    has_given_title: bool
    """Whether the title is the user's own. That of a bundled scene only names it."""


def input_names(request: SceneRequest, sources: Sources) -> list[str]:
    """The inputs' names. With nothing given at all, the input is the first bundled stage."""
    if not request.inputs and not request.runs:
        return [str(STAGES[0])]
    return [sources.register(item) for item in request.inputs]


def resolve(request: SceneRequest, names: Sequence[str], sources: Sources) -> Resolved:
    spec = _description(request, names, sources)
    lines = []
    for line in spec.line:
        models = _car_models(line)
        lines += [ResolvedLine(line, source, *models) for source in sources.tracks(line)]
    runs = [ResolvedRun(run, sources.recording(run)) for run in spec.run]
    course_spec = lines[0].spec if lines else request.line.over(LineSpec(track="", **vars(spec.course)))
    animated_model = cache(_animated_model)  # a log's laps are runs that share one model
    bodies: list[FlockSpec | RunSpec | WalkerSpec] = [*spec.flock, *spec.run, spec.walker]
    named = [*names, spec.sky, *(run.log for run in spec.run), *(body.model for body in bodies)]
    named += [
        name for line in (*spec.line, course_spec) for name in (line.track, line.model, line.head_model)
    ]
    named += [str(line.source.picture.path) for line in lines if line.source.picture]
    is_bundled = any(
        is_scene_file(name) and Path(name).resolve().parent == TRACKS.resolve() for name in names
    )
    return Resolved(
        spec=spec,
        lines=lines,
        runs=runs,
        course_spec=course_spec,
        course_models=(lines[0].model, lines[0].head_model) if lines else _car_models(course_spec),
        run_models={run: animated_model(run.model, run.model_turn, run.clip, Role.RUN) for run in spec.run},
        walker_model=animated_model(spec.walker.model, spec.walker.model_turn, spec.walker.clip, Role.WALKER),
        flock_models=[
            animated_model(flock.model, flock.model_turn, flock.clip, Role.CREATURE) for flock in spec.flock
        ],
        sky=read_sky(Path(spec.sky)) if spec.sky else None,
        names=names,
        has_given_title=bool(spec.title) and ("title" in request.scene.given or not is_bundled),
        files=[Path(name) for name in dict.fromkeys(named) if name and sources.is_file(name)],
    )


def _description(request: SceneRequest, names: Sequence[str], sources: Sources) -> SceneSpec:
    """The scene file, or a line for each input, with the request's options laid over it."""
    has_scene_file = any(map(is_scene_file, names))
    if has_scene_file and len(names) > 1:
        raise InputError("a scene file must be the only input. Add the other tracks to it as [[line]].")
    if has_scene_file:
        spec = read_scene_file(Path(names[0]))
    else:
        spec = SceneSpec(line=tuple(LineSpec(track=name) for name in names))
    spec = request.scene.over(spec)
    runs = [*spec.run, *(_run_spec(run, sources) for run in request.runs)]
    if not (spec.line or runs):
        raise InputError("it has no [[line]] and no [[run]]. Add one.")
    if spec.line and spec.course != LineOptions():
        raise InputError("[course] is for runs that have no [[line]]. Move its keys to the first [[line]].")
    _require_count("tracks", len(spec.line), MAX_LINES)

    all_but_columns = request.line.without("columns")
    lines = [all_but_columns.over(line) for line in spec.line]
    for_runs = all_but_columns.without("model").without("model_turn")  # these are the line's, not a run's own
    runs = [for_runs.over(run) for run in runs]
    if columns := request.line.options.columns:
        topics = {line.track: line.topic for line in lines} | {run.log: run.topic for run in runs}
        suited = _logs_suited_by(columns, topics, sources)
        lines = [replace(line, columns=columns) if line.track in suited else line for line in lines]
        runs = [replace(run, columns=columns) if run.log in suited else run for run in runs]
    if not (has_scene_file or runs) and all(_replays_by_default(line, sources) for line in lines):
        runs = list(map(_as_run, lines))
        lines = []
    if spec.lap is not None:
        runs = with_laps(runs, spec.lap)
    _require_count("runs", len(runs), MAX_RUNS)
    course = spec.course if lines else all_but_columns.over(spec.course)
    return replace(spec, line=tuple(lines), run=tuple(runs), course=course)


def _run_spec(run: object, sources: Sources) -> RunSpec:
    keys = dict(run) if isinstance(run, Mapping) else {"log": run}
    if "log" in keys:
        keys["log"] = sources.register(keys["log"])
    return validated(RunSpec, keys)


def _require_count(things: str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"{count:,} {things} were given, and a scene holds {limit} at most. Give fewer.")


def _logs_suited_by(columns: str, topics: Mapping[str, str | None], sources: Sources) -> list[str]:
    """One `columns` option serves the logs that it suits; or all, so that each says why it does not."""
    logs = [name for name in topics if sources.is_log(name)]
    return [name for name in logs if suits(sources.records(name, topics[name])[0], columns)] or logs


def _replays_by_default(line: LineSpec, sources: Sources) -> bool:
    """Whether an input is a run rather than a track: it is one timed line, and no trains were asked for."""
    if line.trains or line.speed:
        return False
    if not sources.is_log(line.track):
        return isinstance(sources.content(line.track), Run)
    first, *others = sources.logs(line.track, line)
    return is_run(first) and not (first.run_fault or others)


def _as_run(line: LineSpec) -> RunSpec:
    return RunSpec(log=line.track, columns=line.columns, part=line.part, topic=line.topic, origin=line.origin)


def _car_models(line: LineSpec) -> tuple[Mesh | None, Mesh | None]:
    """The models for the line's cars, and for its trains' first cars."""
    turn = line.model_turn or 0
    car, head = (read_model(Path(name), turn) if name else None for name in (line.model, line.head_model))
    return car, head


def _animated_model(name: str | None, turn: float, clip: str | None, role: Role) -> Mesh | None:
    return read_model(Path(name), turn, role, clip) if name else None
