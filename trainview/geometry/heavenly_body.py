"""The sun or the moon, painted on a bundled sky when it loads, so that it can stand where the light comes from."""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import UP, Array, smoothstep
from trainview.colours import Colour
from trainview.geometry.sky import ATLAS_COLUMNS, FACES, Sky

EDGE_DEG = 0.4  # over which the disc fades
GLARE_REACH_DEG = 30  # the glare is eased to nothing here, so that only the pixels near it are painted
HAZE_TOP_DEG = 4  # the glare fades out below this elevation, so that the horizon keeps the haze's colour
PROBE_STRIDE_PX = 8  # of the coarse look that finds which part of a face to paint


@dataclass(frozen=True, kw_only=True)
class HeavenlyBody:
    """A disc in a glare that falls off as a Lorentzian. Angles are in degrees."""

    colour: Colour
    radius: float
    glare_colour: Colour
    glare_radius: float
    """Where the glare has half its strength."""
    glare_strength: float = 1
    usual_elevation: float | None = None
    """Where it stands unless a scene sets its sun. With none, only such a scene shows it."""

    def painted_on(self, sky: Sky, direction: Array) -> Sky:
        """A copy of the sky, with the body at a unit `direction` (3,)."""
        atlas = sky.atlas.copy()
        steps = np.linspace(-1, 1, sky.size, dtype=np.float32)
        for index, basis in enumerate(np.array(list(FACES.values()), np.float32)):
            probe = steps[::PROBE_STRIDE_PX]
            is_near = _angles(basis, probe, probe, direction)[0] < GLARE_REACH_DEG
            if not is_near.any():
                continue
            rows, columns = (_extent(probes) for probes in np.nonzero(is_near))
            top, left = sky.size * np.array(divmod(index, ATLAS_COLUMNS))
            patch = atlas[top : top + sky.size, left : left + sky.size][rows, columns, :3]
            patch[:] = self._over(patch, *_angles(basis, steps[rows], steps[columns], direction)).round()
        return Sky(atlas)

    def _over(self, pixels: Array, separations: Array, elevations: Array) -> Array:
        glare = self.glare_strength / (1 + (separations / self.glare_radius) ** 2)
        glare *= smoothstep(2 - 2 * separations / GLARE_REACH_DEG) * smoothstep(elevations / HAZE_TOP_DEG)
        disc = smoothstep((self.radius - separations) / EDGE_DEG + 0.5)
        for colour, share in ((self.glare_colour, glare), (self.colour, disc)):
            pixels = pixels + share[..., None] * (255 * np.array(colour, np.float32) - pixels)
        return pixels


SUN = HeavenlyBody(colour=(1, 1, 0.98), radius=1.6, glare_colour=(1, 0.99, 0.94), glare_radius=5)
SETTING_SUN = HeavenlyBody(
    colour=(1, 0.99, 0.9),
    radius=1.85,
    glare_colour=(1, 0.92, 0.62),
    glare_radius=6,
    usual_elevation=9,  # lower than it shines, so that level cameras see it
)
MOON = HeavenlyBody(
    colour=(0.98, 0.97, 0.9),
    radius=1.75,
    glare_colour=(0.6, 0.7, 0.92),
    glare_radius=5,
    glare_strength=0.55,
    usual_elevation=15,
)


def _angles(basis: Array, rows: Array, columns: Array, direction: Array) -> tuple[Array, Array]:
    """For a face's pixels at `rows` and `columns` from −1 to 1: the angle to `direction`, and the elevation."""
    lengths = np.sqrt(1 + columns**2 + rows[:, None] ** 2)

    def cosines(axis: Array) -> Array:
        forward, right, up = (basis @ axis).astype(np.float32)
        return np.clip((forward + right * columns - up * rows[:, None]) / lengths, -1, 1)

    return np.degrees(np.arccos(cosines(direction))), np.degrees(np.arcsin(cosines(UP)))


def _extent(probes: Array) -> slice:
    """The pixels that cover these probes' indices, and those up to the next probe on each side."""
    return slice(max(probes.min() - 1, 0) * PROBE_STRIDE_PX, (probes.max() + 1) * PROBE_STRIDE_PX)
