"""The limits on a scene's size, and number types with the range that each may have."""

from typing import Annotated

from annotated_types import Ge, Interval

MAX_CARS = 100_000
MAX_LINES = 100
MAX_RUNS = 40
MAX_BOIDS = 20_000
MAX_PANES = 9

Index = Annotated[int, Ge(0)]
"""A position in a list, counted from 0."""
Ordinal = Annotated[int, Ge(1)]
"""A position in a list, counted from 1."""
Fraction = Annotated[float, Interval(ge=0, le=1)]
Coordinate = Annotated[float, Interval(ge=-1e9, le=1e9)]
"""In metres."""
Metres = Annotated[float, Interval(ge=1e-4, le=1e7)]
Speed = Annotated[float, Interval(ge=1e-4, le=1e4)]
"""In metres a second."""
Latitude = Annotated[float, Interval(ge=-90, le=90)]
Longitude = Annotated[float, Interval(ge=-360, le=360)]
