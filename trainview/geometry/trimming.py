"""Taking away the parts of a mesh that are under the ground."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from trainview.arrays import Array, norm
from trainview.geometry.mesh import Mesh

AnyMesh = TypeVar("AnyMesh", bound=Mesh)


def trimmed(mesh: AnyMesh, floor: Callable[[Array], Array]) -> AnyMesh:
    """The same faces, with each buried vertex moved up its steepest edge to the ground, or else to that edge's end.

    `floor` gives the ground's height under points (N, 3).
    """
    depths = floor(mesh.vertices) - mesh.vertices[:, 2]
    is_buried = depths > 0
    faces = mesh.faces[is_buried[mesh.faces].any(axis=1)]
    starts = faces.repeat(2, axis=1).ravel()
    ends = faces[:, [1, 2, 2, 0, 0, 1]].ravel()
    rises = depths[starts] - depths[ends]
    is_way_out = is_buried[starts] & (rises > 0)
    starts, ends, rises = starts[is_way_out], ends[is_way_out], rises[is_way_out]

    steepness = rises / norm(mesh.vertices[ends] - mesh.vertices[starts])
    order = np.lexsort((-steepness, starts))
    buried, firsts = np.unique(starts[order], return_index=True)
    steepest = order[firsts]
    shares = np.minimum(depths[buried] / rises[steepest], 1)[:, None]

    def moved(values: Array) -> Array:
        result = np.array(values)
        result[buried] = values[buried] + shares * (values[ends[steepest]] - values[buried])
        return result

    uvs = None if mesh.given_uvs is None else moved(mesh.given_uvs)
    return replace(mesh, vertices=moved(mesh.vertices), colours=moved(mesh.colours), given_uvs=uvs)
