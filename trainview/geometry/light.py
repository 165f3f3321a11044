"""The light on a scene: one sun, a hemisphere light and a haze. Colours multiply a surface's own."""

from dataclasses import dataclass, replace

import numpy as np

from trainview.arrays import Array, unit
from trainview.colours import Colour
from trainview.geometry.sky import Sky, face_directions

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])  # Rec. 709

PROBE_FACE_PX = 48  # a sky is measured at this size, about 2° to a pixel
SUN_PEAK = 0.97  # of the greatest luminance: what is this bright is the sun's disc or its glare
HALO_COSINE = 0.96  # within 16° of the sun, the sky shows its colour even where the disc is burnt out
FULL_SUN_CONTRAST = 0.25  # a peak this far above the sky's mean luminance is a clear sun
MIN_SUN_ELEVATION = 14  # degrees; a lower one would leave level ground unlit
HIGH_SUN_ELEVATION = 45  # degrees; below this the air reddens it
LOW_SUN_DIMMING = 0.18  # a panorama is exposed for its sky, and at dusk the ground is darker than that
DAY_SKY_LUMINANCE = 0.6  # a sky this bright gives full daylight
MIN_EXPOSURE = 0.3  # of daylight, so that the darkest sky still shows the scene
LAMPS_EXPOSURE = 0.5  # in less light, lamps are lit
SKY_SATURATION = 0.4  # an exponent: the eye adapts to most of a sky's hue
GROUND_BOUNCE = 0.82  # of the sky's light


@dataclass(frozen=True, kw_only=True)
class Light:
    """Lambert's law for the sun, plus a blend from `ground` to `sky` by how far a face looks up."""

    azimuth: float
    """Of the sun, in degrees anticlockwise from east."""
    elevation: float
    """Of the sun, in degrees."""
    sun: Colour
    sky: Colour
    ground: Colour
    visibility: float = 170
    """Car lengths at which haze hides half, for a camera on the ground. The haze has the horizon's colour."""
    windows: float = 0
    """How brightly windows glow, from 0 to 1."""
    has_headlights: bool = False

    @property
    def direction(self) -> Array:
        """The unit vector to the sun."""
        azimuth, elevation = np.radians([self.azimuth, self.elevation])
        return np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)

    @property
    def on_level_ground(self) -> Array:
        return np.add(self.sky, np.multiply(self.sun, self.direction[2]))


DAYLIGHT = Light(
    azimuth=-37.875,
    elevation=55.192,
    sun=(0.38, 0.33, 0.23),
    sky=(0.72, 0.76, 0.84),
    ground=(0.62, 0.66, 0.62),
)
SUNSET = Light(
    azimuth=-38,
    elevation=15,
    sun=(0.92, 0.54, 0.14),
    sky=(0.73, 0.62, 0.68),
    ground=(0.52, 0.42, 0.52),
    visibility=150,
    windows=0.8,
)
MOONLIGHT = Light(
    azimuth=-38,
    elevation=24,
    sun=(0.20, 0.26, 0.32),
    sky=(0.26, 0.32, 0.56),
    ground=(0.17, 0.20, 0.33),
    visibility=130,
    windows=1,
    has_headlights=True,
)
HALL_LIGHT = Light(
    azimuth=-38,
    elevation=60,
    sun=(0.21, 0.20, 0.18),
    sky=(0.86, 0.86, 0.86),
    ground=(1.0, 0.96, 0.90),  # a polished floor under many lamps, so that no wall is dingy
    visibility=600,
)

DESK_LIGHT = replace(  # less from below, or pale pillars would be lost against the paper
    HALL_LIGHT, sun=(0.30, 0.29, 0.26), sky=(0.78, 0.78, 0.78), ground=(0.72, 0.67, 0.60)
)


def lit_by(sky: Sky, light: Light) -> Light:
    """`light` with the sun and the colours that a sky implies. The sun is its brightest part above the horizon."""
    directions = face_directions(PROBE_FACE_PX).reshape(-1, 3)
    colours = np.array([np.asarray(face) for face in sky.faces(PROBE_FACE_PX)]).reshape(-1, 3) / 255
    is_above = directions[:, 2] > 0
    directions, colours = directions[is_above], np.maximum(colours[is_above], 1 / 255)
    luminances = colours @ LUMINANCE

    contrast = min((luminances.max() - luminances.mean()) / FULL_SUN_CONTRAST, 1)
    peak = directions[luminances >= SUN_PEAK * luminances.max()]
    in_thickest_part = peak @ peak[(peak @ peak.mean(axis=0)).argmax()] > HALO_COSINE
    to_sun = unit(peak[in_thickest_part].mean(axis=0))
    elevation = max(np.degrees(np.arcsin(min(to_sun[2], 1))), MIN_SUN_ELEVATION)
    lowness = np.interp(elevation, [MIN_SUN_ELEVATION, HIGH_SUN_ELEVATION], [1, 0])
    clear_sun = lowness * np.array(SUNSET.sun) + (1 - lowness) * np.array(DAYLIGHT.sun)

    exposure = np.clip(luminances.mean() / DAY_SKY_LUMINANCE, MIN_EXPOSURE, 1)
    daylight = exposure * (1 - LOW_SUN_DIMMING * lowness * contrast)
    halo = colours[directions @ to_sun > HALO_COSINE].mean(axis=0)
    sun = daylight * contrast * clear_sun * _hue(halo)
    # Under an overcast sky, the light that the sun would give comes from all round.
    ambient = np.interp(contrast, [0, 1], [DAYLIGHT.on_level_ground @ LUMINANCE, DAYLIGHT.sky @ LUMINANCE])
    sky_light = daylight * ambient * _hue(colours.mean(axis=0))
    is_dark = bool(exposure < LAMPS_EXPOSURE)
    return replace(
        light,
        azimuth=float(np.degrees(np.arctan2(to_sun[1], to_sun[0]))),
        elevation=float(elevation),
        sun=tuple(sun.tolist()),
        sky=tuple(sky_light.tolist()),
        ground=tuple((GROUND_BOUNCE * sky_light).tolist()),
        windows=max(light.windows, is_dark),
        has_headlights=light.has_headlights or is_dark,
    )


def _hue(colour: Array) -> Array:
    """A paler form of the colour, with a luminance of 1."""
    paler = colour**SKY_SATURATION
    return paler / (paler @ LUMINANCE)
