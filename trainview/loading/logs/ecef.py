"""Earth-centred, earth-fixed (ECEF) positions, as GNSS receivers and their odometry give them."""

import numpy as np

from trainview.arrays import Array, norm, side_by_side
from trainview.formats.logs.record import Column
from trainview.formats.logs.units import GEOGRAPHIC, LENGTH
from trainview.loading.logs.roles import TIMING, Field, Placing
from trainview.track.geodesy import geodetic_from_ecef

SURFACE_RADII_M = (6.35e6, 6.39e6)  # from the poles' sea level to the equator's mountains
MIN_Z_M = 9000  # a smaller z may be a height, beside a map's northing that is as large as the earth's radius
REMARK = "x, y, z taken as earth-centred"


def from_earth_centred(placing: Placing) -> Placing | None:
    """The same log by latitude, longitude and height, if its x, y and z lie on the earth's surface.

    Headings and parts of a velocity are left out, because they may be along the earth's axes too.
    """
    fields = placing.fields
    if "x" not in placing.needed or "z" not in fields:
        return None
    points = side_by_side(*(_metres(fields[axis]) for axis in "xyz"))
    radii = norm(points)
    is_on_surface = (radii > SURFACE_RADII_M[0]) & (radii < SURFACE_RADII_M[1])
    is_earth_centred = is_on_surface & (np.abs(points[:, 2]) > MIN_Z_M)
    if 2 * np.count_nonzero(is_earth_centred) <= np.count_nonzero(radii > 0):
        return None
    geodetic = geodetic_from_ecef(np.where(is_on_surface[:, None], points, np.nan))
    units = {"lat": GEOGRAPHIC["deg"], "lon": GEOGRAPHIC["deg"], "z": LENGTH["m"]}
    position = {
        role: Field(Column(role, np.where(is_on_surface, values, np.nan), role=role), 0, unit)
        for (role, unit), values in zip(units.items(), geodetic)
    }
    kept = TIMING.split() if "sideways" in fields else [*TIMING.split(), "speed"]
    return Placing(("lat", "lon"), position | {role: fields[role] for role in kept if role in fields})


def _metres(field: Field) -> Array:
    return field.unit.to_base(field.values) if field.unit else field.values
