"""From a track as it was given to one that cars can run on: its width, its corners and its elevation."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from trainview.errors import InputError, NoRoomError
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import LineSpec
from trainview.track import road_sizing
from trainview.track.elevation import elevate
from trainview.track.folds import without_folds
from trainview.track.spline import Track

MAX_LAP_CARS = 100_000  # beyond this, decks and cameras cost more than they show
ROAD_RANGE_CARS = (10, 2 * road_sizing.MAX_LAP_CARS)
SMALLER_CARS = (1, 0.6, 0.35, 0.2)  # of the default car, tried in turn

Built = TypeVar("Built")


def build_track(source: TrackSource, spec: LineSpec, car_length: float, min_radius: float | None) -> Track:
    """The track with its elevation. Corners are rounded to `min_radius` and to suit a road, unless it is None."""
    track = source.track
    if track.length > MAX_LAP_CARS * car_length:
        raise InputError(f"it is more than {MAX_LAP_CARS:,} cars long. Give a larger car_length.")
    solves_heights = not source.keeps_heights(spec) and spec.elevation != "flat"
    if not solves_heights and (spec.heights or spec.grades or spec.swap):
        raise InputError('heights, grades and swap need solved elevation. Set elevation to "bridges".')
    if source.has_heights and not source.keeps_heights(spec):
        track = Track.from_points(track.points[:, :2], track.closed, track.edges(track.nodes))
    if spec.road:
        track = _as_road(track, car_length)
    if min_radius is not None:
        track = without_folds(track, min_radius)
    if not solves_heights:
        return track
    hills = spec.elevation == "hills" or (spec.elevation is None and source.is_drawing)
    return elevate(track, car_length, hills=hills, heights=spec.heights, grades=spec.grades, swap=spec.swap)


def fit_default_car(
    car_length: float, build: Callable[[float], Built], is_good: Callable[[Built], bool] = lambda _: True
) -> Built:
    """Build with the default car; or with a smaller one, if it has no room or the result is not good."""
    *first_tries, smallest = SMALLER_CARS
    for factor in first_tries:
        with suppress(NoRoomError):
            if is_good(built := build(factor * car_length)):
                return built
    return build(smallest * car_length)


def _as_road(track: Track, car_length: float) -> Track:
    shortest, longest = ROAD_RANGE_CARS
    if not shortest <= track.length / car_length <= longest:
        raise InputError(f"a road is {shortest} to {longest:,} cars long. Give another car_length.")
    return road_sizing.widened(track, car_length)
