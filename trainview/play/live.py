"""Snapshots of the parts of a scene that a game changes, so that its frames can be drawn again later."""

from copy import copy

from trainview.play.ring_buffer import RingBuffer
from trainview.scene.scene import Scene


class Live:
    """A racer or an animator that a game changes.

    What cameras and drawing read must be in its attributes, and a change must replace an attribute's value.
    A copy or a pickle of it is frozen: it can be drawn, but not stepped.
    """

    physics: tuple[str, ...] = ()
    """The names of the attributes that only stepping needs. Copies leave them out."""

    def __getstate__(self) -> dict[str, object]:
        return {
            name: copy(value) if isinstance(value, RingBuffer | Live) else value
            for name, value in vars(self).items()
            if name not in self.physics
        }


Snapshot = tuple[tuple[Live, Live], ...]
"""Each live part of a scene, with a frozen copy of it."""


def take_snapshot(scene: Scene) -> Snapshot:
    """It is empty unless a game is played in the scene."""
    parts = [*scene.fleet.racers, *(group.animator for group in scene.instance_groups)]
    return tuple((part, copy(part)) for part in parts if isinstance(part, Live))


def restore(snapshot: Snapshot) -> None:
    """Make the scene as it was. Do so only to a pickled scene and snapshot, or the game itself goes back."""
    for part, frozen in snapshot:
        vars(part).update(vars(frozen))
