"""Props: crates and cones on the first line, which a driven car can push."""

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
class PropKind:
    """How one kind of prop looks, and how it behaves when it is hit."""

    model: Callable[[], Mesh]
    size: float
    """Its width in car lengths."""
    mass: float
    """As a fraction of a car's mass."""
    drag: float
    """Linear drag, per second."""
    is_round: bool
    """It collides as a disc, and not as a square."""


PROP_KINDS = {
    "crate": PropKind(shapes.crate, size=0.3, mass=0.5, drag=2.2, is_round=False),
    "cone": PropKind(shapes.cone, size=0.2, mass=0.08, drag=1.6, is_round=True),
}


def prop_groups(props: Sequence[PropSpec], track: Track, car_length: float) -> list[InstanceGroup]:
    """One instance group for each kind that is used, in the order of `PROP_KINDS`."""
    _check_on_deck(props, track, car_length)
    groups = []
    for name, kind in PROP_KINDS.items():
        of_kind = [prop for prop in props if prop.kind == name]
        if of_kind:
            sizes = np.full(len(of_kind), kind.size * car_length)
            groups.append(InstanceGroup(name, kind.model(), sizes, StaticPoses(_poses(of_kind, track))))
    return groups


def _check_on_deck(props: Sequence[PropSpec], track: Track, car_length: float) -> None:
    for number, prop in enumerate(props, 1):
        left, right = car.deck_edges(track, car_length, prop.at)
        if not (0 <= prop.at <= track.length and -right < prop.aside < left):
            raise InputError(
                f"prop[{number}] is off the line. Give at from 0 to {track.length:.4g} m, "
                f"and aside from {-right:.3g} to {left:.3g} m."
            )


def _poses(props: Sequence[PropSpec], track: Track) -> Poses:
    distances = np.array([prop.at for prop in props])
    offsets = np.array([prop.aside for prop in props])
    axes = track.axes(distances)
    return Poses(track.position(distances) + axes[..., 1] * offsets[:, None], axes)
