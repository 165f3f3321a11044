"""A road's edges from a table's `width` column, or from its `left` and `right`."""

import numpy as np
import scipy

from trainview.arrays import Array
from trainview.loading.logs.log import Log
from trainview.track import polyline
from trainview.track.centre_line import CentreLine

PATH_SAMPLES = 20_000  # added between the rows, so that the nearest sample stands for the nearest point
HEADING_WEIGHT_MISSES = 3  # a right angle then costs more than the miss, so a crossing's passes stay apart
MISS_PERCENTILE = 95  # of the fitted line's distances from the table's path


def edges_from_log(log: Log, given: Array, line: CentreLine) -> Array | None:
    """The left and right edges (N, 2) at the points of a line that was fitted to the log's `given` points.

    Rows with no width take that of their neighbours. If most rows have none, it is not a road.
    """
    if "left right" in log:
        edges = log.stacked("left right")
    elif "width" in log:
        edges = np.c_[log["width"], log["width"]] / 2
    else:
        return None
    if "x y" not in log:
        edges = edges[_arc_rows(log, given)]
    has_width = edges.sum(axis=1) > 0
    if has_width.mean() < 0.5:
        return None
    distances = polyline.distances(given)
    edges = polyline.interpolate(distances, distances[has_width], np.maximum(edges[has_width], 0))
    return _at_nearest_places(edges, given, line)


def _arc_rows(log: Log, points: Array) -> Array:
    """The row of the arc that each of the points along a list of arcs lies on."""
    ends = np.cumsum(log["length"] if "length" in log else np.diff(log["distance"]))
    distances = polyline.distances(points)
    return np.searchsorted(ends[:-1] / ends[-1], distances / distances[-1])


def _at_nearest_places(values: Array, given: Array, line: CentreLine) -> Array:
    """Values (M, D) at the `given` points, read where their path is nearest each of the line's, going its way."""
    distances = polyline.distances(given, line.closed)
    s = np.union1d(distances, np.linspace(0, distances[-1], PATH_SAMPLES))
    path = polyline.interpolate(s, distances, polyline.with_closing_point(given, line.closed))
    misses, _ = scipy.spatial.KDTree(path, balanced_tree=False).query(line.points)
    weight = HEADING_WEIGHT_MISSES * np.percentile(misses, MISS_PERCENTILE)
    path_poses = np.c_[path, weight * polyline.tangents(path, False)]
    line_poses = np.c_[line.points, weight * polyline.tangents(line.points, line.closed)]
    _, nearest = scipy.spatial.KDTree(path_poses, balanced_tree=False).query(line_poses)
    return polyline.interpolate(s[nearest], distances, polyline.with_closing_point(values, line.closed))
