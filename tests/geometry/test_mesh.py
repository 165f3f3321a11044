"""The mesh type, and the built-in models."""

from dataclasses import replace

import numpy as np
import pytest

from trainview.geometry import creatures, shapes
from trainview.geometry.lofting import WHITE, flat_polygon, loft, regular_polygon
from trainview.geometry.mesh import Mesh

MODELS = [shapes.racer, shapes.crate, shapes.cone, shapes.gem, shapes.palm, shapes.coral]
CREATURES = [creatures.shark, creatures.gull, creatures.walker, creatures.kelp]


def cylinder(sides=64):
    return loft(regular_polygon(sides), [(-0.5, 0.2, 0.2, 0), (0.5, 0.2, 0.2, 0)], WHITE)


def test_a_loft_is_closed_and_faces_outward():
    mesh = cylinder()
    volume = np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6
    assert volume == pytest.approx(np.pi * 0.2**2, rel=0.01)


def test_derived_normals_are_those_of_the_surface_and_follow_new_vertices():
    mesh = flat_polygon([(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)], WHITE)
    np.testing.assert_allclose(mesh.normals, [[0, 0, 1]] * 4)
    np.testing.assert_allclose(mesh.uvs, [(0, 0), (1, 0), (1, 0.5), (0, 0.5)])
    turned = replace(mesh, vertices=np.roll(mesh.vertices, 1, axis=1))
    np.testing.assert_allclose(turned.normals, [[1, 0, 0]] * 4)


def test_vertices_whose_faces_cancel_out_or_that_have_none_still_get_unit_normals():
    mesh = Mesh(np.eye(4, 3), np.array([[0, 1, 2], [2, 1, 0]]), np.ones((4, 4)))
    np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1)


def test_decimation_removes_faces_and_keeps_the_size():
    fine = cylinder()
    coarse = fine.decimated(10)
    assert 0 < len(coarse.faces) < len(fine.faces) / 3
    np.testing.assert_allclose(np.ptp(coarse.vertices, axis=0), np.ptp(fine.vertices, axis=0), rtol=0.1)


@pytest.mark.parametrize("build", MODELS + CREATURES)
def test_built_in_models_have_unit_normals_and_no_degenerate_faces(build):
    mesh = build()
    np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1)
    assert mesh.areas.min() > 0
    assert 0 <= mesh.uvs.min() < mesh.uvs.max() <= 1


@pytest.mark.parametrize("build", CREATURES)
def test_an_animation_moves_and_loops_even_after_decimation(build):
    start, quarter, end = build().decimated(28).at(np.array([0, 0.25, 0.9999]))
    assert np.abs(quarter - start).max() > 0.05
    np.testing.assert_allclose(end, start, atol=1e-3)


def test_a_body_tints_only_the_vertices_that_ask_for_it():
    mesh = Mesh(np.eye(2, 3), np.empty((0, 3), int), np.array([[0.5, 0.5, 0.5, 1], [0.5, 0.5, 0.5, 0]]))
    colours = mesh.tinted_colours(np.array([[1, 0, 0, 0.25]]))
    np.testing.assert_allclose(colours, [[[0.5, 0, 0, 0.25], [0.5, 0.5, 0.5, 0.25]]])
