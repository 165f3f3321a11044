"""From descriptions and drafts to lines with trains on them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import combinations, cycle
from pathlib import Path
from typing import TypeVar

import numpy as np

from trainview.arrays import UP
from trainview.cameras.layouts import LAYOUTS
from trainview.cameras.rigs import DIRECTOR, RIGS
from trainview.colours import parse_colour
from trainview.errors import InputError, error_context, require_known
from trainview.loading import align as racing
from trainview.loading.track_source import TrackSource
from trainview.motion.runs import Run
from trainview.motion.schedules import Circling, Shuttling
from trainview.motion.trains import Train
from trainview.options.bounds import MAX_CARS
from trainview.options.cameras import Rig
from trainview.options.scenes import SceneSpec
from trainview.options.tracks import LineSpec, RunSpec, TrainSpec
from trainview.options.validation import validated
from trainview.scene.looks import Look
from trainview.scene.scene import Line
from trainview.tracing.picture import read_picture
from trainview.track import car, road_sizing
from trainview.track.spline import Track

# In car lengths:
SPEED = 7  # a second, by default: brisk, yet a tight curve takes long enough to follow by eye
STOREY = 4  # clear between stacked lines
BRAKING = 6
HEADWAY = 6  # between default trains, at least

Built = TypeVar("Built")


def assemble(
    drafted: Sequence[tuple[LineSpec, TrackSource]], look: Look, runs: Sequence[tuple[RunSpec, Run]] = ()
) -> tuple[Line, ...]:
    """Runs go on the first line, which then keeps its true shape and has no trains unless it lists them."""
    specs, drafts = (list(parts) for parts in zip(*drafted))
    logged = [run for _, run in runs]
    if runs:
        specs[0], drafts[0] = racing.under_runs(specs[0], drafts[0], logged)

    def lay(size: float) -> list[tuple[Track, float]]:
        laid: list[tuple[Track, float]] = []
        for spec, draft in zip(specs, drafts):
            with error_context(spec.track):
                own = spec.car_length or size
                laid.append(
                    (
                        draft.build_track(
                            spec, own, coupled=bool(laid or spec.trains or spec.road or not runs)
                        ),
                        own,
                    )
                )
        return laid

    specs = [
        replace(spec, elevation="bridges") if spec.road and not road_sizing.is_drivable(draft.track) else spec
        for spec, draft in zip(specs, drafts)
    ]
    unsized = [(spec, draft.track) for spec, draft in zip(specs, drafts) if spec.car_length is None]
    laid = with_default_car(
        [road_sizing.driving_length(t) if spec.road else car.default_length(t) for spec, t in unsized], lay
    )
    fixed = [draft.keeps_heights(spec) or bool(spec.heights) for spec, draft in zip(specs, drafts)]
    colours, lines = cycle(look.palette), list[Line]()
    for spec, draft, track, (_, size) in zip(specs, drafts, _stacked(laid, fixed), laid):
        with error_context(spec.track):
            liveries = (of.colour or next(colours) for of, _ in runs)
            racers = racing.replays(logged, liveries, track, size) if runs and not lines else ()
            trains = tuple(_trains(spec, track, size, colours)) if spec.trains or not racers else ()
            shown = draft.picture if spec.show_picture else None
            sheet = (read_picture(shown.path, page=spec.page or 1).image, shown) if shown else None
            lines.append(
                Line(
                    track,
                    size,
                    trains,
                    Path(spec.track),
                    sheet,
                    spots=spec.spots,
                    racers=racers,
                    has_barriers=bool(spec.road),
                )
            )
    if sum(train.cars for line in lines for train in line.trains) > MAX_CARS:
        raise InputError(f"there are more than {MAX_CARS:,} cars. Use fewer.")
    return tuple(lines)


def with_default_car(sizes: Sequence[float], build: Callable[[float], Built]) -> Built:
    """Build with the least of the cars that suit the lines; with a smaller one if corners or bridges need it."""
    size = min(sizes, default=1.0)
    for shrunk in (1, 0.6, 0.35) if sizes else ():
        try:
            return build(size * shrunk)
        except InputError:
            continue
    return build(size * 0.2)


def _stacked(laid: Sequence[tuple[Track, float]], fixed: Sequence[bool]) -> Iterator[Track]:
    """Each line above the last, and above all whose heights are fixed."""
    top = max((track.points[:, 2].max() for (track, _), stays in zip(laid, fixed) if stays), default=None)
    storey = STOREY * max(size for _, size in laid)
    for (track, _), stays in zip(laid, fixed):
        if not stays:
            if top is not None:
                track = track.moved(partial(np.add, UP * (top + storey - track.points[:, 2].min())))
            top = track.points[:, 2].max()
        yield track


def _trains(spec: LineSpec, track: Track, size: float, colours: Iterator[str]) -> Iterator[Train]:
    room, speed = track.length / size, spec.speed or SPEED * size
    cars = int(np.clip(room / car.PITCH / 2, 1, 6))
    count = int(np.clip(room // (cars * car.PITCH + HEADWAY), 1, 3)) if track.closed else 1
    wanted = [TrainSpec(cars=t) if isinstance(t, int) else t for t in spec.trains or [cars] * count]
    lengths = np.array([train.cars * car.PITCH * size for train in wanted])
    if lengths.sum() >= track.length:
        raise InputError(
            f"its trains need {lengths.sum():.4g} m, and the line is {track.length:.4g} m long. "
            "Use fewer cars or a smaller car_length."
        )
    if not track.closed and len(wanted) > 1:
        raise InputError("an open line carries one train, which shuttles. List only one under trains.")

    gap = (track.length - lengths.sum()) / len(wanted)
    even = np.cumsum(lengths + gap) - lengths[0] - gap
    starts = np.array([even[i] if train.start is None else train.start for i, train in enumerate(wanted)])
    behind = (starts[:, None] - starts) % track.length + np.eye(len(starts)) * track.length
    if (behind < lengths[:, None] - 1e-9).any():
        raise InputError("two of its trains start on top of each other. Move a train's start.")
    for train, start, length in zip(wanted, starts.tolist(), lengths.tolist()):
        low, high = length - car.PITCH * size / 2, track.length - car.PITCH * size / 2
        shuttling = Shuttling(start, speed, low, high, min(BRAKING * size, (high - low) / 2))
        schedule = Circling(start, speed, track.length) if track.closed else shuttling
        yield Train(track, schedule, train.cars, size, parse_colour(train.colour or next(colours)))


def assemble_rigs(spec: SceneSpec) -> dict[str, Rig]:
    """The built-in rigs with the scene's changes and additions, against which its layouts and shots are checked."""
    rigs = dict(RIGS)
    for name, changes in spec.rig.items():
        with error_context(f"rig.{name}"):
            if name == DIRECTOR or name in LAYOUTS or name in spec.layout:
                raise InputError("a view already has this name. Choose another.")
            changes = dict(changes)
            require_known("rig", like := str(changes.pop("like", name if name in rigs else "drone")), rigs)
            rigs[name] = validated(Rig, asdict(rigs[like]) | changes)
            if rigs[name].mount != "trackside" and not (
                rigs[name].ahead or rigs[name].aside or rigs[name].above
            ):
                raise InputError("the camera is at the point that it looks at. Set ahead, aside or above.")
    if not any(rig.suits for rig in rigs.values()):
        raise InputError("no rig suits anything, so the director has none. Give one rig a `suits` list.")
    for name, panes in spec.layout.items():
        with error_context(f"layout.{name}"):
            if any(one.overlaps(other) for one, other in combinations(panes, 2)):
                raise InputError("two of its panes overlap. Give each an area of its own.")
            for pane in panes:
                require_known("rig", pane.rig, [*rigs, DIRECTOR])
                if pane.is_empty:
                    raise InputError("a pane's area is empty. Give left, top, right and bottom, from 0 to 1.")
    for shot in spec.shot:
        require_known("rig", shot.rig, rigs)
    return rigs
