"""A line follower's course in white tape, with the markers of the Robotrace rules. Sizes are in line widths."""

import numpy as np
import scipy

from trainview.arrays import UP, Array, as_complex
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import SQUARE, SQUARE_UVS, quad_faces
from trainview.geometry.sweeps import Spine, SweptMesh, stacked
from trainview.track.spline import Track

# The rules give a line of 19 mm.
MARKER_LENGTH = 40 / 19
MARKER_OFFSET = 70 / 19  # from the middle of the line to the middle of the marker
GOAL_TO_START = 1000 / 19
MAX_GOAL_TO_START_LAPS = 0.1  # on a course that is smaller than the rules allow
MIN_MARKER_SPACING = 3.5  # the rules' shortest arc is 5 long
MIN_MEAN_MARKER_SPACING = 16  # a line with more bends is a wobbly drawing, and only its strongest are marked
MIN_MARKER_CLEARANCE = 2  # from a marker's middle to any part of the line
HEADING_TOLERANCE = 0.045  # radians by which a traced line may stray from true arcs and straights
SAMPLE_STEP = 0.5
MAX_SAMPLES = 20_000

TAPE = Material.blended("tape", (0.95, 0.95, 0.93, 1))


def white_line(spine: Spine) -> SweptMesh:
    """The spine's unit is the line's width. tape.glsl describes the attributes."""
    sides = np.array([-1, 1])
    grid = spine.swept(sides / 2, np.zeros(2))
    extents = np.concatenate([spine.axes[..., None, :2, 0], spine.axes[..., None, :2, 1]], axis=-1) / 2
    return SweptMesh.from_sections(
        grid, TAPE, normals=UP, uvs=spine.uvs((sides + 1) / 2), edge=stacked(0, sides), extents=extents
    )


def markers(track: Track, width: float) -> Mesh:
    """Corner markers on the left, and then the goal and the start on the right. `width` is the line's, in metres."""
    corners = curvature_changes(track, width)
    run_in = min(GOAL_TO_START * width, MAX_GOAL_TO_START_LAPS * track.length)
    s = np.r_[corners, track.length - run_in * track.closed, 0]
    sides = np.r_[np.ones(len(corners)), -1, -1]
    forward, left, _ = width * np.moveaxis(track.axes(s), -1, 0)
    centres = track.position(s) + MARKER_OFFSET * sides[:, None] * left
    quads = (
        centres[:, None]
        + (SQUARE[:, :1] * forward[:, None] + SQUARE[:, 1:] * MARKER_LENGTH * left[:, None]) / 2
    )
    clearances, _ = scipy.spatial.KDTree(track.position(_stations(track, width))).query(centres)
    is_clear = (clearances > MIN_MARKER_CLEARANCE * width) | (sides < 0)
    extents = np.c_[forward[:, :2], MARKER_LENGTH * left[:, :2]][is_clear, None] / 2
    return Mesh.from_grid(
        quads[is_clear],
        quad_faces(len(extents)),
        TAPE,
        normals=UP,
        uvs=SQUARE_UVS,
        edge=SQUARE,
        extents=extents,
    )


def curvature_changes(track: Track, width: float) -> Array:
    """The distances at which one arc or straight meets the next.

    Along arcs and straights, heading is piecewise linear in distance. Douglas–Peucker finds the knots of that
    graph, and then those that bend it too little are dropped, the weakest first.
    """
    from skimage.measure import approximate_polygon  # slow to import

    s = _stations(track, width)
    headings = np.unwrap(np.angle(as_complex(track.tangent(s))))
    knots = approximate_polygon(np.c_[np.arange(len(s)), headings], HEADING_TOLERANCE / 2)[:, 0].astype(int)
    while len(knots) > 2:
        lengths = np.diff(s[knots])
        before, after = lengths[:-1], lengths[1:]
        bends = np.abs(np.diff(np.diff(headings[knots]) / lengths)) * before * after / (before + after)
        is_needless = (bends < HEADING_TOLERANCE) | (np.minimum(before, after) < MIN_MARKER_SPACING * width)
        is_needless |= len(bends) * MIN_MEAN_MARKER_SPACING * width > track.length
        if not is_needless.any():
            break
        knots = np.delete(knots, 1 + np.where(is_needless, bends, np.inf).argmin())
    return s[knots[1:-1]]


def _stations(track: Track, width: float) -> Array:
    return track.stations(max(SAMPLE_STEP * width, track.length / MAX_SAMPLES))
