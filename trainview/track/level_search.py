"""Choosing over and under for very many crossings, in a time that does not depend on luck.

Limits on differences of height make a simple temporal network (Dechter, Meiri and Pearl, 1991), whose shortest
paths say how far any one place can still be above another. Crossings are settled greedily, the tightest first.
"""

import numpy as np
from scipy.sparse import csgraph

from trainview.arrays import Array

# A crossing gets its preferred choice only if that has this much room, in rises. Each is tried in turn.
MIN_ROOMS = (1, 1.5, 2.5, np.inf)


def greedy_levels(max_climbs: Array, preferred: Array, forced: dict[int, bool]) -> Array | None:
    """Whether each first pass goes over, (K,), or None if no way was found.

    `max_climbs[i, j]` is how far place j may be above place i, in rises, or infinity. Places 2k and 2k + 1 are
    the passes of crossing k.
    """
    try:
        room = csgraph.johnson(csgraph.csgraph_from_dense(max_climbs, null_value=np.inf))
    except csgraph.NegativeCycleError:
        return None
    for min_room in MIN_ROOMS:
        first_is_over = _settled(room.astype(np.float32), preferred, forced, min_room)
        if first_is_over is not None:
            return first_is_over
    return None


def _settled(room: Array, preferred: Array, forced: dict[int, bool], min_room: float) -> Array | None:
    """`room` holds the shortest paths, and is changed."""
    firsts = 2 * np.arange(len(preferred))
    seconds = firsts + 1
    first_is_over = preferred.copy()
    urgencies = np.zeros(len(preferred))
    urgencies[list(forced)] = -np.inf
    for _ in preferred:
        room_over, room_under = room[seconds, firsts], room[firsts, seconds]
        crossing = int(np.argmin(np.minimum(room_over, room_under) + urgencies))
        urgencies[crossing] = np.inf
        rooms = {True: room_over[crossing], False: room_under[crossing]}
        choice = bool(preferred[crossing])
        if rooms[choice] < min_room:
            choice = max(rooms, key=rooms.__getitem__)
        first_is_over[crossing] = choice = forced.get(crossing, choice)
        if rooms[choice] < 1:
            return None
        upper, lower = 2 * crossing + (not choice), 2 * crossing + choice
        is_affected = room[:, upper] - 1 < room[:, lower]
        room[is_affected] = np.minimum(room[is_affected], room[is_affected, upper, None] - 1 + room[lower])
    return first_is_over
