"""Step 3 of loading: build the scene from what was read and aligned."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from trainview.analysis.runs import Run
from trainview.cameras.rigs import DIRECTOR
from trainview.colours import parse_colour
from trainview.errors import InputError, error_context, printable, require_known, suggestion
from trainview.loading.align import Alignment
from trainview.loading.habitat import build_sea, with_habitat
from trainview.loading.lighting import build_light
from trainview.loading.lines import build_lines
from trainview.loading.notes import run_notes, track_note
from trainview.loading.replays import Replayed, choose_replays
from trainview.loading.resolve import Resolved, ResolvedLine
from trainview.loading.rigs import build_rigs, build_shots, check_shot_runs
from trainview.loading.settings import choose_setting, default_look
from trainview.motion.channels import STANDARD_CHANNELS
from trainview.motion.speed_units import parse_speed_unit
from trainview.options.cameras import Pane, ShotSpec
from trainview.options.scenes import SceneSpec
from trainview.scene.logs import TimedLog
from trainview.scene.looks import LOOKS, Setting
from trainview.scene.plots import GAP, SPEED
from trainview.scene.props import prop_groups
from trainview.scene.scene import Line, Scene

BUILT_IN_COLOURINGS = ("speed", "gap", "none")


def build_scene(resolved: Resolved, alignment: Alignment | None) -> Scene:
    spec = resolved.spec
    given_lines = list(resolved.lines)
    replays: list[Replayed] = []
    logs: list[TimedLog] = []
    if alignment:
        course_spec = replace(resolved.course_spec, track=alignment.course_name)
        given_lines[:1] = [ResolvedLine(course_spec, alignment.course, *resolved.course_models)]
        replays, logs = choose_replays(alignment, is_on_own_course=not resolved.lines)
        replays = [replace(replay, model=resolved.run_models[replay.spec]) for replay in replays]
    runs = alignment.runs if alignment else []
    look = spec.look or default_look(spec, given_lines, any(run.road is None for run in runs))
    require_known("look", look, LOOKS)
    setting = choose_setting(spec, LOOKS[look], given_lines)
    colour_by = _quantity(spec.colour_by or "speed", runs, BUILT_IN_COLOURINGS, "colour by")
    chosen_channels = () if colour_by in BUILT_IN_COLOURINGS else (colour_by,)
    logged_unit = runs[0].speed_unit if runs else "m/s"
    speed_unit = parse_speed_unit(spec.units or logged_unit)
    lines = build_lines(given_lines, replays, LOOKS[look], setting, (*chosen_channels, *STANDARD_CHANNELS))
    first_run = sum(len(line.trains) for line in lines) if runs else 0
    names = [Path(name).stem for name in resolved.names] or [run.name for run in runs]
    notes = [track_note(line.spec.track, line.source) for line in given_lines if resolved.lines]
    notes += run_notes(alignment, [replay.remark for replay in replays]) if alignment else ()
    layouts = {name: _with_known_plots(name, panes, runs) for name, panes in spec.layout.items()}
    plotted = [pane.plot for panes in layouts.values() for pane in panes if pane.plot]
    rigs = build_rigs(spec)
    shots = tuple(_with_known_shot_plots(shot, runs) for shot in build_shots(spec, rigs))
    plotted += [name for shot in shots for name in shot.plots or ()]
    light, sky_turn = build_light(spec, LOOKS[look], setting, resolved.sky)
    if spec.ground is not None:
        with error_context("ground"):
            parse_colour(spec.ground)
    scene = Scene(
        title=printable(", ".join(names) if spec.title is None else spec.title),
        has_given_title=resolved.has_given_title,
        look=LOOKS[look],
        setting=setting,
        light=light,
        sky_turn=sky_turn,
        lines=lines,
        sea=build_sea(spec.sea, lines) if spec.sea else None,
        has_landscape=setting is Setting.OUTDOORS and _has_landscape(spec, lines),
        walker=spec.walker,
        walker_model=resolved.walker_model,
        props=spec.prop,
        instance_groups=tuple(prop_groups(spec.prop, lines[0].track, lines[0].car_length)),
        follow=first_run if spec.follow is None else spec.follow,
        rigs=rigs,
        layouts=layouts,
        view=spec.view or (DIRECTOR if spec.shot else "all"),
        shots=shots,
        seed=spec.seed or 0,
        colour_by=colour_by,
        logs=tuple(logs),
        plotted_channels=(*STANDARD_CHANNELS, *plotted),
        speed_unit=speed_unit,
        sky=resolved.sky,
        spec=spec,
        sources=tuple(resolved.files),
        notes=tuple(notes),
    )
    scene = with_habitat(scene, spec, resolved.flock_models)
    _check_references(scene)
    return scene


def _with_known_plots(layout: str, panes: Sequence[Pane], runs: Sequence[Run]) -> tuple[Pane, ...]:
    """With each plot under the name that the runs have for it."""
    with error_context(f"layout.{layout}"):
        if not runs and any(pane.plot for pane in panes):
            raise InputError("it has a plot, but there is no run to plot. Add a [[run]], or give --run.")
        return tuple(
            replace(pane, plot=_quantity(pane.plot, runs, (SPEED, GAP), "plot")) if pane.plot else pane
            for pane in panes
        )


def _with_known_shot_plots(shot: ShotSpec, runs: Sequence[Run]) -> ShotSpec:
    if not (shot.plots and runs):
        return shot
    with error_context(f"the shot at {shot.at:g} s"):
        return replace(shot, plots=tuple(_quantity(name, runs, (SPEED, GAP), "plot") for name in shot.plots))


def _quantity(name: str, runs: Sequence[Run], built_in: Sequence[str], purpose: str) -> str:
    """The built-in name or the channel that the user's `name` stands for. One run with that channel is enough."""
    if name.lower() in built_in:
        return name.lower()
    for run in runs:
        if name in run.channels:
            return run.channels[name].name
    channels = (channel.lower() for run in runs for channel in run.channels)
    known = dict.fromkeys([*built_in, *channels])
    raise InputError(f"there is no channel called {name!r:.60} to {purpose}. {suggestion(name, known)}")


def _has_landscape(spec: SceneSpec, lines: Sequence[Line]) -> bool:
    """A sea has its own bed, and a picture lies flat. Walls and items were placed on level ground."""
    if spec.sea or any(line.sheet for line in lines):
        return False
    return spec.scenery == "landscape" if spec.scenery else not (spec.wall or spec.item)


def _check_references(scene: Scene) -> None:
    """The first view, and every subject that is to be followed, must exist."""
    require_known("view", scene.view, scene.cameras.views)
    for subject in (scene.follow, *(shot.follow or 0 for shot in scene.shots)):
        scene.subject(subject)
    check_shot_runs(scene)
