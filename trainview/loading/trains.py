"""Putting trains on a line. Sizes are in car lengths unless they are said to be metres."""

from collections.abc import Iterator

import numpy as np

from trainview.arrays import Array
from trainview.colours import parse_colour
from trainview.errors import InputError
from trainview.motion.schedules import LoopSchedule, Schedule, ShuttleSchedule
from trainview.motion.trains import Train
from trainview.options.tracks import LineSpec, TrainSpec
from trainview.track import car
from trainview.track.spline import Track

DEFAULT_SPEED = 7  # a second: brisk, yet a tight curve takes long enough to follow by eye
DEFAULT_TRAINS = 3
DEFAULT_CARS = 6
MIN_HEADWAY = 6  # between default trains
BRAKING_DISTANCE = 6  # at each end of an open line


def build_trains(
    spec: LineSpec, track: Track, car_length: float, palette: Iterator[str]
) -> tuple[Train, ...]:
    """The line's trains. Those with no colour of their own take the next from `palette`."""
    wanted = _train_specs(spec, track, car_length)
    lengths = np.array([train.cars * car.PITCH * car_length for train in wanted])
    if lengths.sum() >= track.length:
        raise InputError(
            f"its trains need {lengths.sum():.4g} m, and the line is {track.length:.4g} m long. "
            "Use fewer cars or a smaller car_length."
        )
    if not track.closed and len(wanted) > 1:
        raise InputError("an open line carries one train, which shuttles. List only one under trains.")
    speed = spec.speed or DEFAULT_SPEED * car_length
    trains = []
    for train, start, length in zip(wanted, _starts(wanted, lengths, track).tolist(), lengths.tolist()):
        schedule = _schedule(track, start, speed, length, car_length)
        colour = parse_colour(train.colour or next(palette))
        trains.append(Train(track, schedule, train.cars, car_length, colour))
    return tuple(trains)


def _train_specs(spec: LineSpec, track: Track, car_length: float) -> list[TrainSpec]:
    """The trains that the line lists, or else as many of the default ones as fit."""
    if spec.trains:
        return [TrainSpec(cars=train) if isinstance(train, int) else train for train in spec.trains]
    room = track.length / car_length
    cars = int(np.clip(room / car.PITCH / 2, 1, DEFAULT_CARS))
    count = int(np.clip(room // (cars * car.PITCH + MIN_HEADWAY), 1, DEFAULT_TRAINS))
    return [TrainSpec(cars=cars)] * (count if track.closed else 1)


def _starts(trains: list[TrainSpec], lengths: Array, track: Track) -> Array:
    """Each lead car's distance in metres: as given, or spread evenly. `lengths` are the trains', in metres."""
    gap = (track.length - lengths.sum()) / len(trains)
    evenly = np.cumsum(lengths + gap) - lengths[0] - gap
    starts = np.array([even if train.start is None else train.start for train, even in zip(trains, evenly)])
    lead_over = (starts[:, None] - starts) % track.length
    np.fill_diagonal(lead_over, track.length)
    if (lead_over < lengths[:, None] - 1e-9).any():
        raise InputError("two of its trains start on top of each other. Move a train's start.")
    return starts


def _schedule(track: Track, start: float, speed: float, train_length: float, car_length: float) -> Schedule:
    if track.closed:
        return LoopSchedule(start, speed, track.length)
    half_car = car.PITCH * car_length / 2
    low = train_length - half_car
    high = track.length - half_car
    return ShuttleSchedule(start, speed, low, high, min(BRAKING_DISTANCE * car_length, (high - low) / 2))
