"""What stands in a hall or on a desk: one mesh to draw, and boxes for cameras to avoid."""

from collections.abc import Sequence

import numpy as np

from trainview.arrays import UP, as_complex, as_points, axes_from
from trainview.geometry.indoors import desk
from trainview.geometry.indoors.furniture import Furnishing, smallest_rectangle
from trainview.geometry.indoors.hall import hall
from trainview.geometry.mesh import Mesh
from trainview.geometry.placement import Placement
from trainview.scene.looks import Setting
from trainview.scenery.boxes import Boxes
from trainview.scenery.structures import ground_level
from trainview.track.spline import Track

HALL_OUTLINE_POINTS = 1000  # of each line


def furnish(
    setting: Setting, tracks: Sequence[tuple[Track, float]], paper: Placement | None, seed: int
) -> Furnishing | None:
    """For tracks, each with the length of its cars. `paper` is where the first picture lies."""
    if setting is Setting.OUTDOORS:
        return None
    level = ground_level(tracks)
    if paper and setting is Setting.DESK:
        return desk.stationery(paper, level)
    shares = np.linspace(0, 1, HALL_OUTLINE_POINTS)
    points = np.vstack([track.position(shares * track.length) for track, _ in tracks])
    return hall(points, tracks[0][1], level, seed, has_board=setting is Setting.BOARD)


def bounding_box(solid: Mesh) -> Boxes:
    """The smallest upright box that holds it."""
    centre, heading, plan = smallest_rectangle(np.unique(as_complex(solid.vertices)))
    heights = solid.vertices[:, 2]
    middle = np.array([[centre.real, centre.imag, (heights.min() + heights.max()) / 2]])
    axes = axes_from(np.r_[as_points(heading), 0], UP)
    return Boxes.from_broadcast(middle, axes, np.r_[plan, np.ptp(heights)] / 2)
