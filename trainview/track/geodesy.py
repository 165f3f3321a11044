"""Latitude and longitude as metres east and north of an origin."""

from typing import Any

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError

Origin = tuple[float, float]
WIDEST_REGION = 1_000_000  # metres from the origin, where a flat map is 1% out


def local_metres(latitude: Any, longitude: Any, origin: Origin) -> Array:
    from pyproj import Proj

    if np.abs(latitude).max() > 90 or np.abs(longitude).max() > 360:
        raise InputError("a latitude or a longitude is out of range. Give degrees, and check which is which.")
    x, y = Proj(proj="tmerc", lat_0=origin[0], lon_0=origin[1], ellps="WGS84")(longitude, latitude)
    if not np.hypot(x, y).max() < WIDEST_REGION:
        raise InputError(
            f"a point is more than {WIDEST_REGION // 1000:,} km from the origin. "
            "Give latitude and then longitude, and remove stray points."
        )
    return np.stack([x, y], axis=-1)
