"""Where people live and work: villages, farms with their animals and bales, windmills, and boats."""

from collections.abc import Iterator, Sequence

import numpy as np

from trainview.scenery.landscape.features import Features, Kind
from trainview.scenery.landscape.land_use import HOUSE_SPACING, Use
from trainview.scenery.landscape.site import SIGHT_REACH, Site, away_from, thinned

# Sizes are a length, a width and a height. As on a model railway, small things are a little too large.
HOUSE_SIZES = (0.8, 0.6, 0.55), (1.3, 0.8, 0.85)  # the least and the greatest
CHURCH_SIZE = (1.5, 0.7, 1.9)
GARDEN_TREE_SIZE = (0.8, 0.8, 0.85)
BUILT_SHARE = 0.8  # of a village's lots; a tree grows on each of the others
GABLE_ON_SHARE = 0.25  # of its houses, which turn their gables to the street

FARM_SPACING, MAX_FARMS = 34, 400  # of track, for each site that is tried
FARM_GAPS = (4, 7.5)  # from the deck
FARM_ROOM = 14  # the side of a square that has one farm at most
FARMHOUSE_SIZE, BARN_SIZE = (1.05, 0.7, 0.72), (1.45, 0.85, 0.8)
BARN_OFFSET, YARD_TREE_OFFSETS = 1.75 + 0.6j, np.array([-1.35 + 0.3j, -0.5 + 1.3j])  # in the house's frame

WINDMILL_SIZE = (0.95, 0.95, 2.3)
WINDMILL_SPACING, MAX_WINDMILLS = 260, 40
WINDMILL_GAPS = (SIGHT_REACH + 0.5, SIGHT_REACH + 4)
WINDMILL_TRIALS = 8  # each takes the highest of so many sites

HERD_SPACING, MAX_HERDS = 10, 300
HERD_GAPS = (2, 5)
HERD_HEAD, HERD_SPREAD = 9, 0.7
ANIMAL_SIZES = {Kind.SHEEP: (0.2, 0.11, 0.14), Kind.COW: (0.3, 0.115, 0.19)}
ANIMAL_SPACING, ANIMAL_JITTER = 0.5, 0.1

BALE_SIZE = (0.17, 0.19, 0.17)
BALE_REACH = 7  # from a deck to the middle of a field
BALES_PER_FIELD, MAX_BALED_FIELDS = 8, 120
BALE_SPREAD = 0.42  # of the field's sides, from its middle

BOAT_SIZE = (0.62, 0.2, 0.75)
BOATS_PER_LAKE = 4
BOAT_SHORE_RADII = (0.2, 0.75)
BOAT_CLEARANCE = 1.6  # from a viaduct


def villages(site: Site, taken: Sequence[Features]) -> Iterator[Features]:
    """The church is the building that is furthest from the line, where there is room for its spire."""
    random = site.random
    for village in site.land_use.villages:
        lots = village.lots(HOUSE_SPACING)
        is_built = random.random(len(lots)) < BUILT_SHARE
        gardens, lots = lots[~is_built], lots[is_built]
        sizes = random.uniform(*HOUSE_SIZES, (len(lots), 3))
        headings = village.heading * np.where(random.random(len(lots)) < GABLE_ON_SHARE, 1j, 1)
        houses = away_from(taken, site.standing(Kind.HOUSE, lots, headings, sizes, random.random(len(lots))))
        if not len(houses):
            continue
        is_church = np.arange(len(houses)) == site.corridor.clearance(houses.places)[0].argmax()
        yield houses[~is_church]
        yield site.standing(Kind.CHURCH, houses.places[is_church], village.heading, CHURCH_SIZE)
        shades = random.random(len(gardens))
        yield away_from(taken, site.standing(Kind.BROADLEAF, gardens, 1, GARDEN_TREE_SIZE, shades))


def farms(site: Site, taken: Sequence[Features]) -> Iterator[Features]:
    """A house, a barn and two trees, on grass."""
    random = site.random
    places = site.near_tracks(site.count(FARM_SPACING, MAX_FARMS), FARM_GAPS)
    places = thinned(places[site.land_use.is_pasture(places)], FARM_ROOM)
    shades = random.random(len(places))
    houses = away_from(
        taken, site.standing(Kind.HOUSE, places, site.turns(len(places)), FARMHOUSE_SIZE, shades)
    )
    barns = site.standing(
        Kind.BARN, houses.places + houses.headings * BARN_OFFSET, 1j * houses.headings, BARN_SIZE
    )
    barns = away_from([*taken, houses], barns)
    yards = (houses.places[:, None] + houses.headings[:, None] * YARD_TREE_OFFSETS).ravel()
    trees = site.standing(Kind.BROADLEAF, yards, 1, GARDEN_TREE_SIZE, random.random(len(yards)) / 2)
    yield from (houses, barns, away_from([*taken, houses, barns], trees))


def windmills(site: Site) -> Features:
    """On open rises. Each faces the line."""
    count = max(site.count(WINDMILL_SPACING, MAX_WINDMILLS), 1)
    trials = site.near_tracks(count * WINDMILL_TRIALS, WINDMILL_GAPS)
    clearances, nearest = site.corridor.clearance(trials)
    is_open = np.isin(site.land_use.at(trials), (Use.MEADOW, Use.FIELD)) & (clearances > SIGHT_REACH)
    rises = np.where(is_open, site.terrain.field(trials) - site.corridor.heights[nearest], -np.inf)
    best = rises.reshape(count, -1).argmax(axis=1) + WINDMILL_TRIALS * np.arange(count)
    best = best[is_open[best]]
    headings = np.exp(1j * np.angle(site.corridor.places[nearest[best]] - trials[best]))
    return site.standing(Kind.WINDMILL, trials[best], headings, WINDMILL_SIZE)


def herds(site: Site) -> Iterator[Features]:
    """Each herd is of one kind. Its animals stand near the nodes of a grid, so that no two touch."""
    random = site.random
    centres = site.near_tracks(site.count(HERD_SPACING, MAX_HERDS), HERD_GAPS)
    centres = centres[site.land_use.is_pasture(centres)]
    spread = centres[:, None] + random.normal(0, HERD_SPREAD, (len(centres), HERD_HEAD, 2)) @ [1, 1j]
    nodes, firsts = np.unique((spread / ANIMAL_SPACING).round(), return_index=True)
    places = ANIMAL_SPACING * nodes + ANIMAL_JITTER * site.turns(len(nodes))
    for index, (kind, size) in enumerate(ANIMAL_SIZES.items()):
        own = places[firsts // HERD_HEAD % len(ANIMAL_SIZES) == index]
        own = own[site.land_use.is_pasture(own)]
        yield site.standing(kind, own, site.turns(len(own)), size, random.random(len(own)))


def bales(site: Site) -> Features:
    """On the mown fields near the line."""
    fields = site.land_use.parcels[site.land_use.is_mown]
    fields = fields[site.corridor.clearance(fields.mean(axis=1))[0] < BALE_REACH][:MAX_BALED_FIELDS]
    along, across = site.random.uniform(-BALE_SPREAD, BALE_SPREAD, (2, BALES_PER_FIELD, len(fields)))
    first, second, _, last = fields.T
    places = thinned((fields.mean(axis=1) + along * (second - first) + across * (last - first)).ravel(), 1)
    return site.standing(Kind.BALE, places, site.turns(len(places)), BALE_SIZE)


def boats(site: Site) -> Iterator[Features]:
    for lake in site.terrain.lakes:
        directions = site.turns(1) * np.exp(2j * np.pi * np.arange(BOATS_PER_LAKE) / BOATS_PER_LAKE)
        reaches = lake.reach(directions) * site.random.uniform(*BOAT_SHORE_RADII, BOATS_PER_LAKE)
        places = lake.centre + directions * reaches
        shades = site.random.random(BOATS_PER_LAKE)
        fleet = Features.from_broadcast(
            Kind.BOAT, places, site.terrain.field(places), site.turns(BOATS_PER_LAKE), BOAT_SIZE, shades
        )
        yield fleet[site.corridor.clearance(places)[0] > BOAT_CLEARANCE]
