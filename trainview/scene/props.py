"""Loose things on the first line, which a driven car can knock about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from trainview.errors import InputError
from trainview.geometry import shapes
from trainview.geometry.mesh import Mesh
from trainview.motion.subjects import Poses
from trainview.options.scenes import PropSpec
from trainview.scene.instances import InstanceGroup, StaticPoses
from trainview.track import car
from trainview.track.spline import Track


@dataclass(frozen=True)
class Kind:
    model: Callable[[], Mesh]
    size: float
    """In car lengths."""
    mass: float
    """In cars."""
    drag: float
    is_round: bool


KINDS = {"crate": Kind(shapes.crate, 0.3, 0.5, 2.2, False), "cone": Kind(shapes.cone, 0.2, 0.08, 1.6, True)}


def prop_groups(props: Sequence[PropSpec], track: Track, car_length: float) -> list[InstanceGroup]:
    """One troupe for each kind that there is, in the order of `KINDS`, standing where they were put."""
    for number, prop in enumerate(props, 1):
        room = car.deck_width(track, car_length) / 2
        if not (0 <= prop.at <= track.length and abs(prop.aside) < room):
            raise InputError(
                f"prop[{number}] is off the line. Give at from 0 to {track.length:.4g} m, "
                f"and aside within ±{room:.3g} m."
            )
    instance_groups = []
    for name, kind in KINDS.items():
        at, aside = np.reshape([(prop.at, prop.aside) for prop in props if prop.kind == name], (-1, 2)).T
        if len(at):
            poses = Poses(track.position(at) + track.axes(at)[..., 1] * aside[:, None], track.axes(at))
            instance_groups.append(
                InstanceGroup(
                    name, kind.model(), np.full(len(at), kind.size * car_length), StaticPoses(poses)
                )
            )
    return instance_groups
