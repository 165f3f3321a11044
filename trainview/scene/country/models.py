"""The model and the colours of each kind of feature."""

from collections.abc import Callable
from functools import cache

import numpy as np

from trainview.arrays import Array
from trainview.colours import parse_colour
from trainview.scene.country import lineside_models, plant_models, village_models
from trainview.scene.country.solids import Model
from trainview.scenery.landscape.features import PLANTS, Kind

BUILDERS: dict[Kind, Callable[[], Model]] = {
    Kind.BROADLEAF: plant_models.broadleaf,
    Kind.CONIFER: plant_models.conifer,
    Kind.BUSH: plant_models.bush,
    Kind.HOUSE: village_models.house,
    Kind.BARN: village_models.barn,
    Kind.CHURCH: village_models.church,
    Kind.WINDMILL: village_models.windmill,
    Kind.SHEEP: village_models.sheep,
    Kind.COW: village_models.cow,
    Kind.BALE: village_models.bale,
    Kind.BOAT: village_models.boat,
    Kind.PLATFORM: lineside_models.platform,
    Kind.CANOPY: lineside_models.canopy,
    Kind.LAMP: lineside_models.lamp,
    Kind.PERSON: lineside_models.person,
    Kind.STAND: lineside_models.stand,
    Kind.POLE: lineside_models.pole,
    Kind.SIGNAL: lineside_models.signal,
    Kind.FENCE: lineside_models.fence,
    Kind.WING_WALL: lineside_models.wing_wall,
    Kind.BUFFER_STOP: lineside_models.buffer_stop,
}
PALETTES = {
    Kind.BROADLEAF: ("#3f7f3a", "#57973f", "#74a843", "#a6b545", "#dc9a3a"),
    Kind.CONIFER: ("#27573f", "#2f6a45", "#3f7a48"),
    Kind.BUSH: ("#467f3b", "#5c9642", "#7aa648"),
    Kind.HOUSE: ("#b9503a", "#c9703f", "#8f4236", "#56616e", "#4c7191"),
    Kind.BARN: ("#7d8792",),
    Kind.CHURCH: ("#56616e",),
    Kind.SHEEP: ("#fbf7ec", "#ece4d0"),
    Kind.COW: ("#33302f", "#8a5232"),
    Kind.BOAT: ("#d9483b", "#f0b429", "#24549c"),
    Kind.CANOPY: ("#3f7f6c",),
    Kind.PERSON: ("#d9483b", "#2b6cc4", "#f0b429", "#2f9e78", "#f2f0ea", "#8a63b8"),
    Kind.STAND: ("#eeeeea",),
    Kind.FENCE: ("#eadfc6",),
}
WALLS = ("#f5ead2", "#fdfbf4", "#f7dfa4", "#f5ead2", "#f3cdb8", "#fdfbf4")
WALLS_PER_ROOF = (
    7  # times that the walls' colours go round as a shade goes from 0 to 1, so that all pairs occur
)


@cache
def model_of(kind: Kind) -> Model:
    return BUILDERS[kind]()


def tints_of(kind: Kind, shades: Array) -> Array:
    """(N, tints, 3), in the order of `Tint`. Plants' colours blend into each other, and other things take one each."""
    main = _colours(PALETTES.get(kind, ("white",)), shades, blends=kind in PLANTS)
    walls = _colours(WALLS, WALLS_PER_ROOF * shades % 1, blends=False)
    return np.stack([np.ones_like(main), main, walls], axis=1)


def _colours(names: tuple[str, ...], shades: Array, blends: bool) -> Array:
    palette = np.array([parse_colour(name) for name in names])
    if not blends:
        return palette.take((shades * len(palette)).astype(int), axis=0, mode="clip")
    return np.stack([np.interp(shades, np.linspace(0, 1, len(palette)), part) for part in palette.T], axis=1)
