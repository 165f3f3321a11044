"""Latitude and longitude as metres east and north of an origin."""

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError

Origin = tuple[float, float]  # latitude and longitude, in degrees
MAX_RANGE_M = 1_000_000  # from the origin: this far away, a flat map is 1% out


def local_metres(latitude: Array | float, longitude: Array | float, origin: Origin) -> Array:
    """Points (..., 2) for WGS 84 degrees (...), by a transverse Mercator projection centred on `origin`."""
    from pyproj import Proj  # slow to import, and most files do not need it

    if np.abs(latitude).max() > 90 or np.abs(longitude).max() > 360:
        raise InputError("a latitude or a longitude is out of range. Give degrees, and check which is which.")
    projection = Proj(proj="tmerc", lat_0=origin[0], lon_0=origin[1], ellps="WGS84")
    east, north = projection(longitude, latitude)
    if not np.hypot(east, north).max() < MAX_RANGE_M:  # written so that NaN is refused too
        raise InputError(
            f"a point is more than {MAX_RANGE_M // 1000:,} km from the origin. "
            "Give latitude and then longitude, and remove stray points."
        )
    return np.moveaxis(np.array([east, north]), 0, -1)


def geodetic_from_ecef(points: Array) -> tuple[Array, Array, Array]:
    """WGS 84 latitudes, longitudes and heights (N,) for earth-centred, earth-fixed points (N, 3) in metres."""
    from pyproj import Transformer

    x, y, z = points.T
    transformer = Transformer.from_pipeline("+proj=cart +ellps=WGS84")
    longitudes, latitudes, heights = transformer.transform(x, y, z, direction="INVERSE")
    return latitudes, longitudes, heights
