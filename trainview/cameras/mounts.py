"""Where each kind of mount would put its camera if nothing were in the way.

Times are evenly spaced, `STEP` car lengths of travel apart at top speed. Averages are taken over
neighbouring times, past and future alike, so a camera is calm without falling behind.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import UP, Array, unit
from trainview.cameras.rigs import Rig
from trainview.motion.trains import Train
from trainview.track import car

STEP = 0.5
TAILS = 3.5  # standard deviations that an average reaches


def sample_rig(rig: Rig, train: Train, times: Array) -> tuple[Array, Array, Array]:
    """Eyes, targets and up vectors. The first and last `margin(rig, ...)` of them are not to be used."""
    track, size = train.track, train.car_length
    along = train.schedule.distance(times)
    spacing = (times[1] - times[0]) * train.schedule.speed / size

    def average(values: Array, reach: float) -> Array:
        return gaussian_filter1d(values, reach / spacing, axis=0, truncate=TAILS) if reach else values

    aimed = along + rig.aim * size
    focus = track.position(aimed) + track.up(aimed) * rig.aim_above * size
    target = average(focus, rig.steady)
    if rig.mount == "car":
        lead = train.lead(times)
        eye = lead.positions + lead.axes @ [rig.ahead, rig.aside, rig.above - car.HEIGHT / 2] * size
        return eye, target, lead.axes[..., 2]
    if rig.mount == "rail":
        at = along + rig.ahead * size
        axes = track.axes(at)
        return track.position(at) + axes @ [0, rig.aside, rig.above] * size, target, axes[..., 2]

    bearing = rig.spin * times
    if rig.mount == "boom":
        # Read from behind the train, the heading turns late, which swings the camera wide.
        forward = track.tangent(along - rig.lag * size / 2)
        bearing = bearing + average(np.unwrap(np.arctan2(forward[:, 1], forward[:, 0])), 1.5 * rig.lag)
    arm = complex(rig.ahead, rig.aside) * np.exp(1j * bearing)
    eye = average(focus, rig.lag) + size * np.c_[arm.real, arm.imag, np.full(len(times), rig.above)]
    if rig.ahead or rig.aside or rig.mount == "trackside":
        return eye, target, np.broadcast_to(UP, eye.shape)
    top = np.exp(1j * bearing) * (1 if rig.mount == "boom" else 1j)  # looking straight down
    return eye, target, unit(np.c_[top.real, top.imag, np.zeros(len(times))])


def margin(rig: Rig, spacing: float) -> int:
    """How many samples, `spacing` car lengths apart, the rig's averages reach."""
    return int(TAILS * max(1.5 * rig.lag, rig.steady) / spacing) + 2
