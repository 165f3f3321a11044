"""A track as its file gives it, before it has cars or elevation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from trainview.arrays import Array, as_complex, as_points, norm
from trainview.formatting import metres
from trainview.geometry.placement import Placement
from trainview.options.tracks import TrackOptions
from trainview.track.geodesy import Origin, local_metres
from trainview.track.spline import Track

START_RESOLUTION = 1 / 20_000  # of the length: how exactly a start is placed


@dataclass(frozen=True, eq=False, kw_only=True)
class TrackSource:
    """A track, with what is known of where it came from."""

    track: Track
    note: str
    """What was understood of the file."""
    name: str = ""
    """Which of its file's lines it is."""
    has_heights: bool = False
    has_start: bool = True
    """Its file says where a lap starts."""
    picture: Placement | None = None
    image: Image.Image | None = None
    """That picture's pixels."""
    stroke_width: float | None = None
    """In metres, if it was traced from a line rather than a road."""
    is_drawing: bool = False
    """Its scale and place are a guess, which runs overrule."""
    channels: Mapping[str, str] = field(default_factory=dict)
    """The unit of each of its log's channels, by name."""
    origin: Origin | None = None
    """The latitude and longitude of x = y = 0."""

    @property
    def summary(self) -> str:
        return f"{self.note}; {'closed' if self.track.closed else 'open'}; {metres(self.track.length)}"

    def keeps_heights(self, options: TrackOptions) -> bool:
        return self.has_heights and options.elevation is None

    def to_world(self, point: tuple[float, float]) -> Array:
        """A point in the file's own terms (pixels, latitude and longitude, or metres) as x and y in metres."""
        if self.picture:
            return self.picture.to_world(np.array(point))
        if self.origin:
            return local_metres(*point, self.origin)
        return np.array(point)

    def oriented(self, options: TrackOptions) -> "TrackSource":
        """With the start and the direction that the options ask for."""
        source = self if options.start_at is None else self._starting_near(self.to_world(options.start_at))
        return source.reversed() if options.reverse else source

    def starting_at(self, start: float) -> "TrackSource":
        """A closed track whose distances count from `start`."""
        track = self.track
        ahead = np.sort((track.nodes - start) % track.length)
        is_clear_of_start = np.minimum(ahead, track.length - ahead) > START_RESOLUTION * track.length
        nodes = start + np.r_[0, ahead[is_clear_of_start]]
        return replace(self, track=track.resampled(nodes), has_start=True)

    def reversed(self) -> "TrackSource":
        """Run the other way. A closed track keeps its start."""
        nodes = np.roll(self.track.nodes[::-1], int(self.track.closed))
        return replace(self, track=self.track.resampled(nodes))

    def transformed(self, factor: complex, shift: complex) -> "TrackSource":
        """Under a similarity transform: each point x + iy goes to `factor * (x + iy) + shift`."""
        scale = abs(factor)

        def transform(points: Array) -> Array:
            return np.c_[as_points(factor * as_complex(points) + shift), scale * points[:, 2]]

        picture = self.picture
        if picture:
            picture = replace(picture, pixel=factor * picture.pixel, centre=factor * picture.centre + shift)
        track = self.track.transformed(transform, scale)
        stroke_width = self.stroke_width and scale * self.stroke_width
        return replace(self, track=track, picture=picture, stroke_width=stroke_width)

    def _starting_near(self, point: Array) -> "TrackSource":
        track = self.track
        if not track.closed:
            first, last = norm(track.position([0, track.length])[:, :2] - point)
            return self.reversed() if last < first else self
        stations = track.stations(START_RESOLUTION * track.length)
        return self.starting_at(stations[norm(track.position(stations)[:, :2] - point).argmin()])
