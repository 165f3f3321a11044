"""Where each kind of mount would put its camera if nothing were in the way.

Times are evenly spaced, `STEP` car lengths of travel apart at top speed. Averages are taken over
neighbouring times, past and future alike, so a camera is calm without falling behind.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import UP, Array, unit
from trainview.motion.subjects import Subject
from trainview.options.cameras import Rig
from trainview.track import car

STEP = 0.5
SLOWEST = 0.2  # car lengths a second
TAILS = 3.5  # standard deviations that an average reaches


def sample_rig(rig: Rig, subject: Subject, times: Array) -> tuple[Array, Array, Array]:
    """Eyes, targets and up vectors. The first and last `margin(rig, ...)` of them are not to be used."""
    size = subject.car_length
    spacing = (times[1] - times[0]) * pace(subject) / size

    def average(values: Array, reach: float) -> Array:
        return (
            gaussian_filter1d(values, subject.rig_scale * reach / spacing, axis=0, truncate=TAILS)
            if reach
            else values
        )

    # A lone car has no tail.
    aimed = subject.path_frame(times, rig.aim * size * (1 if rig.aim > 0 else subject.rig_scale**3))
    focus = aimed.positions + aimed.axes[..., 2] * rig.aim_above * size
    if rig.mount == "car":
        # It looks along the way ahead, turned by as much as the car is turned on that way.
        lead, way = subject.lead_pose(times), subject.path_frame(times, 0)
        eye = lead.positions + lead.axes @ [rig.ahead, rig.aside, rig.above - car.HEIGHT / 2] * size
        sight = np.einsum("nij,nkj,nk->ni", lead.axes, way.axes, focus - way.positions)
        return eye, average(way.positions + sight, rig.steady), lead.axes[..., 2]
    target = average(focus, rig.steady)
    if rig.mount == "rail":
        near = (1 + subject.rig_scale) / 2  # for a lone car it comes closer, and rises to show the road
        dolly = subject.path_frame(times, rig.ahead * size * near)
        return (
            dolly.positions + dolly.axes @ [0, rig.aside, rig.above / near] * size,
            target,
            dolly.axes[..., 2],
        )

    bearing = rig.spin * times
    if rig.mount == "boom":
        # Read from behind the train, the heading turns late, which swings the camera wide.
        forward = subject.path_frame(times, -rig.lag * size / 2).axes[..., 0]
        bearing = bearing + average(np.unwrap(np.arctan2(forward[:, 1], forward[:, 0])), 1.5 * rig.lag)
    arm = complex(rig.ahead, rig.aside) * np.exp(1j * bearing)
    eye = (
        average(focus, rig.lag)
        + subject.rig_scale * size * np.c_[arm.real, arm.imag, np.full(len(times), rig.above)]
    )
    if rig.ahead or rig.aside or rig.mount == "trackside":
        return eye, target, np.broadcast_to(UP, eye.shape)
    top = np.exp(1j * bearing) * (1 if rig.mount == "boom" else 1j)  # looking straight down
    return eye, target, unit(np.c_[top.real, top.imag, np.zeros(len(times))])


def pace(subject: Subject) -> float:
    """The speed by which its rigs are timed. For a crawl they are timed as for a walk, or averages would span hours."""
    return max(subject.cruise_speed, SLOWEST * subject.car_length)


def margin(rig: Rig, spacing: float) -> int:
    """How many samples, `spacing` car lengths apart, the rig's averages reach."""
    return int(TAILS * max(1.5 * rig.lag, rig.steady) / spacing) + 2
