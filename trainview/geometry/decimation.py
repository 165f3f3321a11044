"""Mesh simplification by vertex clustering (Rossignac and Borrel, 1993)."""

import numpy as np

from trainview.arrays import Array, norm

MIN_CELLS = 2  # along each axis, so that a thin model does not vanish
COLOUR_STEPS = 4  # in each channel; vertices whose colours differ by a step stay apart


def cluster_vertices(vertices: Array, faces: Array, colours: Array, cells: int) -> tuple[Array, Array, Array]:
    """Merge the vertices (V, 3) that share a colour (V, 4) and a cell of a grid, `cells` to its length.

    Returns the new faces (F, 3). Then, for each new vertex, the old vertex that gives its position, and the
    one that gives its colour.
    """
    cell_ids, inner_to_outer = _grid_cells(vertices, cells)
    colour_steps = (colours * COLOUR_STEPS).round().astype(int)
    cluster_ids = _row_labels(np.column_stack([cell_ids, colour_steps]))

    # A face survives if it spans three cells, and no earlier face spans the same three.
    face_cells = np.sort(cell_ids[faces], axis=1)
    spanning = np.flatnonzero(np.diff(face_cells, axis=1).all(axis=1))
    _, distinct = np.unique(face_cells[spanning], axis=0, return_index=True)
    used_clusters, new_faces = np.unique(cluster_ids[faces[spanning[distinct]]], return_inverse=True)

    # The outermost vertex stands for its cluster, because a mean would shrink the model.
    _, first_vertices = np.unique(cluster_ids, return_index=True)
    outermost_vertices = np.empty_like(first_vertices)
    outermost_vertices[cluster_ids[inner_to_outer]] = inner_to_outer
    return new_faces.reshape(-1, 3), outermost_vertices[used_clusters], first_vertices[used_clusters]


def snap_vertices(vertices: Array, cells: int) -> Array:
    """For each of the vertices (V, 3), the index of the outermost one in its cell: (V,)."""
    cell_ids, inner_to_outer = _grid_cells(vertices, cells)
    outermost_vertices = np.empty(cell_ids.max() + 1, int)
    outermost_vertices[cell_ids[inner_to_outer]] = inner_to_outer
    return outermost_vertices[cell_ids]


def _grid_cells(vertices: Array, cells: int) -> tuple[Array, Array]:
    """Each vertex's cell (V,), and the vertices' indices (V,) in order of distance from the grid's centre."""
    extents = np.ptp(vertices, axis=0) + 1e-9
    in_box = (vertices - vertices.min(axis=0)) / extents
    cell_counts = np.maximum((cells * extents / max(extents.max(), 1)).round(), MIN_CELLS)
    cell_ids = _row_labels(np.minimum(in_box * cell_counts, cell_counts - 1).astype(int))
    return cell_ids, np.argsort(norm(in_box - 0.5))


def _row_labels(rows: Array) -> Array:
    """A number from zero for each distinct row of small whole numbers: (N, K) to (N,)."""
    keys = np.ravel_multi_index(tuple(rows.T), tuple(rows.max(axis=0) + 1))
    return np.unique(keys, return_inverse=True)[1]
