"""Building a scene's lines: one car size for all, tracks stacked clear of each other, and vehicles on them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from trainview.analysis.runs import Run
from trainview.arrays import UP
from trainview.colours import parse_colour
from trainview.errors import InputError, error_context
from trainview.loading.align import distances_from
from trainview.loading.building_tracks import build_track, fit_default_car
from trainview.loading.replays import Replayed
from trainview.loading.resolve import ResolvedLine
from trainview.loading.settings import on_board
from trainview.loading.trains import build_trains
from trainview.options.bounds import MAX_CARS
from trainview.scene.looks import Look, Setting
from trainview.scene.replays import Replay, with_rivals
from trainview.scene.scene import Line
from trainview.track import car, road_sizing
from trainview.track.spline import Track

STOREY_CARS = 4  # the clear height between stacked lines
MAX_LENGTH_LOST = 0.02  # as a share, by rounding: about what a GPS log is sure of
ROAD_WIDTH_RANGE_CARS = (1.2, 4.0)  # of a road that is laid under runs
ROAD_MARGIN_CARS = 0.7  # beside the runs, both sides together
ROAD_PERCENTILE = 95  # of a run's distances from the middle, which the road holds


def build_lines(
    lines: Sequence[ResolvedLine],
    runs: Sequence[Replayed],
    look: Look,
    setting: Setting,
    channels: tuple[str, ...],
) -> tuple[Line, ...]:
    """Runs go on the first line, which then keeps its true shape and has no trains unless it lists them.

    `channels` are the names of those that the scene can draw.
    """
    is_on_board = setting is Setting.BOARD
    if is_on_board:
        lines = [on_board(line, bool(runs)) for line in lines]
    if runs:
        lines = [_under_runs(lines[0], [replayed.run for replayed in runs]), *lines[1:]]
    lines = [_made_drivable(line) for line in lines]
    has_trains = [index > 0 or not runs or bool(line.spec.trains) for index, line in enumerate(lines)]
    tracks, car_lengths = _tracks_and_cars(lines, [has and not is_on_board for has in has_trains])
    palette = cycle(look.palette)
    built = []
    for index, (line, track) in enumerate(zip(lines, _stacked(lines, tracks, max(car_lengths)))):
        spec, source, car_length = line.spec, line.source, car_lengths[index]
        with error_context(spec.track):
            racers = _replays(runs if index == 0 else (), track, car_length, palette, channels)
            trains = build_trains(spec, track, car_length, palette) if has_trains[index] else ()
        if is_on_board:
            trains = tuple(
                replace(train, rig_scale=Replay.rig_scale) if train.cars == 1 else train for train in trains
            )
        sheet = (
            (source.image, source.picture) if spec.show_picture and source.image and source.picture else None
        )
        built.append(
            Line(
                track=track,
                car_length=car_length,
                trains=trains,
                source=Path(spec.track),
                sheet=sheet,
                model=line.model,
                head_model=line.head_model,
                spots=spec.spots,
                racers=racers,
                has_barriers=bool(spec.road),
                stroke_width=source.stroke_width,
            )
        )
    if sum(train.cars for line in built for train in line.trains) > MAX_CARS:
        raise InputError(f"there are more than {MAX_CARS:,} cars. Use fewer.")
    return tuple(built)


def _under_runs(line: ResolvedLine, runs: Sequence[Run]) -> ResolvedLine:
    """The line as a road with no invented heights: the one that the runs were driven on, or one that holds them."""
    spec, source = line.spec, line.source
    driven = next((run.road for run in runs if run.road), None)
    if driven:
        spec = replace(spec, car_length=spec.car_length or driven.car_length, road=True)
        has_own_edges = source.track.edge_shares is not None
        width = source.track.width if has_own_edges else driven.width
    else:
        car_length = spec.car_length or car.default_length(source.track)
        spec = replace(spec, car_length=car_length)
        width = source.track.width or _width_holding(runs, source.track, car_length)
    if spec.elevation is None and not source.has_heights:
        spec = replace(spec, elevation="flat")
    return replace(line, spec=spec, source=replace(source, track=replace(source.track, width=width)))


def _width_holding(runs: Sequence[Run], track: Track, car_length: float) -> float:
    widest = max(np.percentile(distances_from(track, run), ROAD_PERCENTILE) for run in runs)
    width_cars = np.clip(2 * widest / car_length + ROAD_MARGIN_CARS, *ROAD_WIDTH_RANGE_CARS)
    return float(width_cars * car_length)


def _made_drivable(line: ResolvedLine) -> ResolvedLine:
    """A road that is too steep to drive, such as a coaster, is laid out from above and given bridges."""
    if line.spec.road and not road_sizing.is_drivable(line.source.track):
        return replace(line, spec=replace(line.spec, elevation="bridges"))
    return line


def _tracks_and_cars(
    lines: Sequence[ResolvedLine], has_couplings: Sequence[bool]
) -> tuple[list[Track], list[float]]:
    """Each line's track and car length. Lines that give none share the smallest of their default cars."""

    def build(shared_length: float) -> tuple[list[Track], list[float]]:
        lengths = [line.spec.car_length or shared_length for line in lines]
        return list(map(_track_for, lines, lengths, has_couplings)), lengths

    def keeps_lengths(built: tuple[list[Track], list[float]]) -> bool:
        return all(map(_keeps_length, lines, built[0]))

    defaults = [_default_car(line) for line in lines if line.spec.car_length is None]
    return fit_default_car(min(defaults), build, keeps_lengths) if defaults else build(0)


def _keeps_length(line: ResolvedLine, track: Track) -> bool:
    """Whether rounding for the default car left a measured line its length. A drawing or a road may change."""
    may_change = line.source.picture or line.spec.road or line.spec.car_length or line.source.track.width
    return bool(may_change) or track.plan_length > (1 - MAX_LENGTH_LOST) * line.source.track.plan_length


def _track_for(line: ResolvedLine, car_length: float, has_couplings: bool) -> Track:
    min_radius = car.MIN_RADIUS * car_length if has_couplings or line.spec.road else 0
    with error_context(line.spec.track):
        return build_track(line.source, line.spec, car_length, min_radius)


def _default_car(line: ResolvedLine) -> float:
    track = line.source.track
    return road_sizing.driving_length(track) if line.spec.road else car.default_length(track)


def _stacked(lines: Sequence[ResolvedLine], tracks: Sequence[Track], car_length: float) -> Iterator[Track]:
    """Each track above the last, and above all those whose heights were given."""
    is_fixed = [line.source.keeps_heights(line.spec) or bool(line.spec.heights) for line in lines]
    top = max((track.points[:, 2].max() for track, fixed in zip(tracks, is_fixed) if fixed), default=None)
    for track, fixed in zip(tracks, is_fixed):
        if not fixed:
            if top is not None:
                lift = top + STOREY_CARS * car_length - track.points[:, 2].min()
                track = track.transformed(partial(np.add, UP * lift))
            top = track.points[:, 2].max()
        yield track


def _replays(
    runs: Sequence[Replayed],
    track: Track,
    car_length: float,
    palette: Iterator[str],
    channels: tuple[str, ...],
) -> tuple[Replay, ...]:
    replays = [
        Replay(
            replayed.run,
            track,
            car_length,
            parse_colour(replayed.spec.colour or next(palette)),
            replayed.laps,
            shown_channels=channels,
            corners=replayed.corners,
            first_lap=replayed.first_lap,
            model=replayed.model,
        )
        for replayed in runs
    ]
    return with_rivals(replays) if replays else ()
