"""A line as its file gives it, and the track that the options make of it."""

from dataclasses import dataclass, replace

import numpy as np

from trainview.arrays import as_complex, as_points, norm
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.geometry.placement import Placement
from trainview.options.tracks import LineSpec, TrackOptions
from trainview.track import car, corners, road_sizing
from trainview.track.elevation import elevate
from trainview.track.geodesy import local_metres
from trainview.track.spline import Track

INNER_EDGE = 0.52  # of a road's width: in a tighter curve its inner edge would fold over itself
MAX_LAP = 100_000  # car lengths: beyond this, decks and cameras cost more than they show


@dataclass(frozen=True, eq=False, kw_only=True)
class TrackSource:
    track: Track
    note: str
    """What was understood of the file."""
    name: str = ""
    """Which of its file's lines it is."""
    has_heights: bool = False
    has_start: bool = True
    """Its file says where a lap starts."""
    picture: Placement | None = None
    is_drawing: bool = False
    """Its scale and place are a guess, which runs overrule."""
    origin: tuple[float, float] | None = None
    """The latitude and longitude of x = y = 0."""

    @property
    def summary(self) -> str:
        return f"{self.note}; {'closed' if self.track.closed else 'open'}; {metres(self.track.length)}"

    def oriented(self, options: TrackOptions) -> "TrackSource":
        """With the start and the direction that the options ask for."""
        draft, track = self, self.track
        if options.start_at is not None:
            wanted = np.array(options.start_at)
            wanted = self.picture.to_world(wanted) if self.picture else wanted
            wanted = local_metres(wanted[0], wanted[1], self.origin) if self.origin else wanted
            at = track.stations(track.length / 20_000) if track.closed else track.knots[[0, -1]]
            start = at[norm(track.position(at)[:, :2] - wanted).argmin()]
            draft = self.starting_at(start) if track.closed else self.reversed() if start else self
        return draft.reversed() if options.reverse else draft

    def starting_at(self, start: float) -> "TrackSource":
        track = self.track
        onward = np.sort((track.nodes - start) % track.length)
        apart = np.minimum(onward, track.length - onward) > track.length / 20_000
        return replace(self, track=track.resampled(start + np.r_[0, onward[apart]]), has_start=True)

    def reversed(self) -> "TrackSource":
        return replace(
            self, track=self.track.resampled(np.roll(self.track.nodes[::-1], int(self.track.closed)))
        )

    def transformed(self, factor: complex, shift: complex) -> "TrackSource":
        """With each place z in plan moved to `factor * z + shift`."""
        track = self.track.moved(
            lambda points: np.c_[as_points(factor * as_complex(points) + shift), abs(factor) * points[:, 2]],
            abs(factor),
        )
        picture = self.picture and replace(
            self.picture, pixel=factor * self.picture.pixel, centre=factor * self.picture.centre + shift
        )
        return replace(self, track=track, picture=picture)

    def keeps_heights(self, spec: TrackOptions) -> bool:
        return self.has_heights and spec.elevation is None

    def build_track(
        self, spec: LineSpec, car_length: float, for_cars: bool = True, coupled: bool = True
    ) -> Track:
        """The track with its elevation and, `for_cars`, with corners that its road and any `coupled` cars can take."""
        track = self.track
        if track.length > MAX_LAP * car_length:
            raise InputError(f"it is more than {MAX_LAP:,} cars long. Give a larger car_length.")
        fixed = self.keeps_heights(spec) or spec.elevation == "flat"
        if fixed and (spec.heights or spec.grades or spec.swap):
            raise InputError('heights, grades and swap need solved elevation. Set elevation to "bridges".')
        if self.has_heights and not self.keeps_heights(spec):
            track = Track.from_points(track.points[:, :2], track.closed, track.width)
        if spec.road:
            if track.length > 2 * road_sizing.MAX_LAP_CARS * car_length or track.length < 10 * car_length:
                raise InputError(
                    f"a road is 10 to {2 * road_sizing.MAX_LAP_CARS:,} cars long. Give another car_length."
                )
            track = replace(track, width=road_sizing.road_width(track, car_length))
        if for_cars:
            track = corners.rounded(
                track, max(car.MIN_RADIUS * car_length * coupled, INNER_EDGE * (track.width or 0))
            )
        if fixed:
            return track
        hills = spec.elevation == "hills" or (spec.elevation is None and self.is_drawing)
        return elevate(
            track, car_length, hills=hills, heights=spec.heights, grades=spec.grades, swap=spec.swap
        )
