"""A line as its file gives it, and the track that the options make of it."""

from dataclasses import dataclass, replace

import numpy as np

from trainview.arrays import Array, norm
from trainview.errors import InputError
from trainview.scene.spec import LineSpec, TrackOptions
from trainview.track import car, corners
from trainview.track.elevation import elevate
from trainview.track.spline import Track

INNER_EDGE = 0.52  # of a road's width: in a tighter curve its inner edge would fold over itself
MAX_LAP = 100_000  # car lengths: beyond this, decks and cameras cost more than they show


@dataclass(frozen=True)
class Placement:
    """Where a picture lies in the world: centred on the origin, with its top to the north."""

    size: tuple[int, int]
    scale: float
    """Metres to a pixel."""

    def to_world(self, pixels: Array) -> Array:
        return (pixels - (np.array(self.size) - 1) / 2) * [self.scale, -self.scale]

    def to_pixels(self, points: Array) -> Array:
        return points[..., :2] / [self.scale, -self.scale] + (np.array(self.size) - 1) / 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Draft:
    track: Track
    has_heights: bool = False
    picture: Placement | None = None
    note: str
    """What was understood of the file."""

    @property
    def summary(self) -> str:
        return f"{self.note}; {'closed' if self.track.closed else 'open'}; {metres(self.track.length)}"

    def steered(self, options: TrackOptions) -> "Draft":
        """With the start and the direction that the options ask for."""
        track = self.track
        points = track.points
        if options.start_at is not None:
            wanted = np.array(options.start_at)
            wanted = self.picture.to_world(wanted) if self.picture else wanted
            if track.closed:
                at = track.stations(track.length / 20_000)
                start = at[norm(track.position(at)[:, :2] - wanted).argmin()]
                onward = np.roll(track.knots[:-1], -np.searchsorted(track.knots, start))
                apart = np.abs((onward - start + track.length / 2) % track.length - track.length / 2)
                points = track.position(np.r_[start, onward[apart > track.length / 20_000]])
            elif norm(points[-1, :2] - wanted) < norm(points[0, :2] - wanted):
                points = points[::-1]
        elif not options.reverse:
            return self
        if options.reverse:
            points = np.roll(points[::-1], int(track.closed), axis=0)
        return replace(self, track=Track.from_points(points, track.closed, track.width))

    def keeps_heights(self, spec: TrackOptions) -> bool:
        return self.has_heights and spec.elevation is None

    def laid(self, spec: LineSpec, car_length: float, for_cars: bool = True) -> Track:
        """The track with its elevation and, `for_cars`, with corners that they can take."""
        track = self.track
        if track.length > MAX_LAP * car_length:
            raise InputError(f"it is more than {MAX_LAP:,} cars long. Give a larger car_length.")
        fixed = self.keeps_heights(spec) or spec.elevation == "flat"
        if fixed and (spec.heights or spec.grades or spec.swap):
            raise InputError('heights, grades and swap need solved elevation. Set elevation to "bridges".')
        if self.has_heights and not self.keeps_heights(spec):
            track = Track.from_points(track.points[:, :2], track.closed, track.width)
        if for_cars:
            track = corners.rounded(
                track, max(car.LEAST_RADIUS * car_length, INNER_EDGE * (track.width or 0))
            )
        if fixed:
            return track
        hills = spec.elevation == "hills" or (spec.elevation is None and self.picture is not None)
        return elevate(
            track, car_length, hills=hills, heights=spec.heights, grades=spec.grades, swap=spec.swap
        )


def metres(length: float) -> str:
    """A length to four significant figures or to the metre, with its unit."""
    return f"{length:,.0f} m" if length >= 1000 else f"{length:.4g} m"
