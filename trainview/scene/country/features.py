"""All a landscape's features as one mesh, with what drawing needs to choose among them."""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array, as_complex, as_points, norm, unit
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.scene.country.models import model_of, tints_of
from trainview.scenery.landscape.features import Features, Kind
from trainview.scenery.landscape.landscape import Landscape

FEATURE = Material("feature")
FLOODLIT = {Kind.PLATFORM: 0.42}  # how brightly their tops glow at night, where a window is 1


@dataclass(frozen=True, eq=False)
class FeatureMesh:
    """The mesh has each feature's finest faces. The arrays have a row for each feature."""

    mesh: Mesh
    centres: Array
    radii: Array
    first_vertices: Array
    models: Array
    """The index of each one's entry in `levels`."""
    levels: list[tuple[Array, ...]]
    """For each model, the faces of its levels of detail, counted from a feature's first vertex."""


def feature_mesh(landscape: Landscape) -> FeatureMesh | None:
    groups = landscape.features
    if not groups:
        return None
    models = [model_of(group.kind) for group in groups]
    vertices, normals, colours, windows = map(
        np.concatenate, zip(*(_placed(landscape, group) for group in groups))
    )
    owners = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    counts = np.array([len(model.vertices) for model in models])[owners]
    firsts = np.cumsum(counts) - counts
    faces = np.vstack(
        [
            (firsts[owners == index, None, None] + model.levels[0]).reshape(-1, 3)
            for index, model in enumerate(models)
        ]
    )
    sizes = np.vstack([group.sizes for group in groups])
    places, feet = (np.concatenate([getattr(group, name) for group in groups]) for name in ("places", "feet"))
    return FeatureMesh(
        mesh=Mesh(
            vertices, faces, colours, material=FEATURE, given_normals=normals, attributes={"window": windows}
        ),
        centres=landscape.to_world(places, feet + sizes[:, 2] / 2),
        radii=landscape.unit * norm(sizes) / 2,
        first_vertices=firsts,
        models=owners,
        levels=[model.levels for model in models],
    )


def _placed(landscape: Landscape, features: Features) -> tuple[Array, Array, Array, Array]:
    """The vertices, normals, colours and glows of each feature in turn."""
    model = model_of(features.kind)
    sizes, headings = features.sizes[:, None], features.headings[:, None]
    local = model.vertices * sizes
    heights = features.feet[:, None] + local[..., 2] + features.grades[:, None] * local[..., 0]
    vertices = landscape.to_world(features.places[:, None] + headings * as_complex(local), heights)
    slants = model.normals / sizes
    normals = unit(np.concatenate([as_points(headings * as_complex(slants)), slants[..., 2:]], axis=-1))
    colours = np.zeros((*vertices.shape[:2], 4), np.float32)
    colours[..., :3] = model.colours * tints_of(features.kind, features.shades)[:, model.tints]
    glows = np.maximum(model.is_window, FLOODLIT.get(features.kind, 0) * (model.normals[:, 2] > 0))
    windows = np.tile(glows.astype(np.float32), len(features))[:, None]
    return vertices.reshape(-1, 3), normals.reshape(-1, 3), colours.reshape(-1, 4), windows
