"""Woods, lone trees, hedges and bushes."""

import numpy as np

from trainview.scenery.landscape.features import Features, Kind
from trainview.scenery.landscape.land_use import Use
from trainview.scenery.landscape.site import Site, thinned

TREE_TRIALS_PER_LENGTH = 6  # of track
EXTRA_TREE_TRIALS = 2200  # for the land round a short track
MAX_TREE_TRIALS = 14_000
TREE_REACH = 34  # to each side of the track
TREE_CROWDING = 1.2  # an exponent on the distance, which favours the places that cameras pass
LONE_TREE_SHARE = 0.025  # of the trials in meadows
TREE_SPACING = 0.95
TREE_SIZES = {Kind.CONIFER: (0.85, 0.85, 1.5), Kind.BROADLEAF: (1.15, 1.15, 1.2)}
TREE_SCALES = (0.7, 1.3)
CONIFERS_ABOVE = 0.25  # of their noise, so that a little under half the woods are conifers
WOOD_MIXING = 0.35  # the deviation that each tree adds to that noise
MEAN_SHADE, AUTUMN_SHADE, OWN_SHADE = 0.4, 0.2, 0.17  # the deviations of a whole wood, and of one tree

BUSH_SIZE = (0.52, 0.52, 0.34)
BUSH_SCALES = (0.6, 1.25)
CLUMP_SPACING, MAX_CLUMPS = 16, 900  # of track, for each clump of bushes
CLUMP_GAPS = (1.3, 3.2)  # from the deck, where they give a sense of speed
CLUMP_BUSHES, CLUMP_SPREAD = 3, 0.26
HEDGE_REACH = 13  # from a deck; further off, a bush is too small to draw
MAX_HEDGE_BUSHES = 2300


def trees(site: Site) -> list[Features]:
    random, corridor, land_use = site.random, site.corridor, site.land_use
    count = min(int(TREE_TRIALS_PER_LENGTH * corridor.length) + EXTRA_TREE_TRIALS, MAX_TREE_TRIALS)
    offsets = TREE_REACH * random.random(count) ** TREE_CROWDING * site.turns(count)
    places = random.choice(corridor.places, count) + offsets
    uses = land_use.at(places)
    is_lone = (random.random(count) < LONE_TREE_SHARE) & (uses != Use.FIELD)
    places = thinned(places[(uses == Use.WOOD) | is_lone], TREE_SPACING)
    is_conifer = land_use.conifers(places) + random.normal(0, WOOD_MIXING, len(places)) > CONIFERS_ABOVE
    groups = []
    for kind, own in ((Kind.CONIFER, places[is_conifer]), (Kind.BROADLEAF, places[~is_conifer])):
        sizes = random.uniform(*TREE_SCALES, (len(own), 1)) * TREE_SIZES[kind]
        shades = AUTUMN_SHADE * land_use.autumn(own) + random.normal(MEAN_SHADE, OWN_SHADE, len(own))
        groups.append(site.standing(kind, own, site.turns(len(own)), sizes, np.clip(shades, 0, 1)))
    return groups


def bushes(site: Site) -> Features:
    """In clumps near the line, and in hedges between fields."""
    random = site.random
    clumps = site.near_tracks(site.count(CLUMP_SPACING, MAX_CLUMPS), CLUMP_GAPS)
    clumps = clumps[site.land_use.at(clumps) != Use.FIELD].repeat(CLUMP_BUSHES)
    hedges = site.land_use.hedge_places()
    hedges = hedges[site.corridor.clearance(hedges)[0] < HEDGE_REACH][:MAX_HEDGE_BUSHES]
    places = np.r_[clumps + CLUMP_SPREAD * site.turns(len(clumps)), hedges]
    sizes = random.uniform(*BUSH_SCALES, (len(places), 1)) * BUSH_SIZE
    return site.standing(Kind.BUSH, places, site.turns(len(places)), sizes, random.random(len(places)))
