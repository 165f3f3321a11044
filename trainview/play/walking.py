"""The walking game: keys move a walker relative to the camera, and it collects items."""

from cmath import phase, rect
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from trainview.arrays import norm
from trainview.errors import InputError
from trainview.geometry import creatures
from trainview.play.walker import Walker
from trainview.play.world import TIME_TOLERANCE_S
from trainview.scene.instances import InstanceGroup, Items
from trainview.scene.scene import Scene

KEY_DIRECTIONS = {"forward": 1, "left": 1j, "back": -1, "right": -1j}  # x + iy, with the camera facing x
PICKUP_RADIUS = 1.1  # in the walker's units, from its centre: about an arm's reach
PICKUP_INTERVAL_STEPS = 4  # between checks; it covers only 0.2 units in that time


class Walk:
    """A game on a scene's ground. `scene` is a copy of the given one, with the walker in it."""

    has_mouse_look = True

    def __init__(self, scene: Scene) -> None:
        if scene.scenery.ground is None:
            raise InputError("there is no ground to walk on among the stars. Give --look day.")
        self.walker = Walker(scene)
        self.messages: list[str] = []
        """Messages for the player, for the window to take."""

        self._items: Items | None = None
        groups = []
        for group in scene.instance_groups:
            if isinstance(group.animator, Items):  # they are copied, so the given scene keeps all of its own
                self._items = replace(group.animator, pickup_times=group.animator.pickup_times.copy())
                group = replace(group, animator=self._items)
            groups.append(group)
        sizes = np.array([self.walker.car_length])
        model = scene.walker_model or creatures.walker()
        groups.append(InstanceGroup("walker", model, sizes, self.walker, np.array(self.walker.colour)))
        self.scene = replace(scene, instance_groups=tuple(groups), follow=len(scene.subjects), shots=())

    def advance(self, t: float, held: Collection[str], bearing: float) -> None:
        """Step until `t` seconds with these controls held, while the camera looks along `bearing`."""
        world = self.walker.world
        key_direction = sum(KEY_DIRECTIONS.get(name, 0) for name in held)
        direction = rect(1, bearing + phase(key_direction)) if key_direction else 0j
        while world.time < t - TIME_TOLERANCE_S:
            self.walker.step(direction, up="up" in held, down="down" in held)
            if self._items and world.steps % PICKUP_INTERVAL_STEPS == 0:
                self._pick_up(self._items)

    @property
    def headline(self) -> str:
        """How many of the items have been found, if there are any."""
        if not self._items:
            return ""
        is_found = np.isfinite(self._items.pickup_times)
        return f"◆ {is_found.sum()} of {len(is_found)}"

    def _pick_up(self, items: Items) -> None:
        is_in_reach = norm(items.positions - self.walker.centre) < PICKUP_RADIUS * self.walker.unit
        is_new = is_in_reach & np.isinf(items.pickup_times)
        items.pickup_times[is_new] = self.walker.world.time
        if is_new.any() and np.isfinite(items.pickup_times).all():
            self.messages.append("You found them all")
