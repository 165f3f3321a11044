"""The train that is drawn near the camera."""

import numpy as np
import pytest

import trainview as tv
from trainview.drawing import cars
from trainview.geometry.rolling_stock import BOGIE_HALF_WHEELBASE, coupled_railcar, detailed_railcar
from trainview.track import car

KINDS = [(is_first, is_last) for is_first in (False, True) for is_last in (False, True)]


@pytest.mark.parametrize(("is_first", "is_last"), KINDS)
def test_a_car_faces_outward_and_stands_on_the_wheels_of_two_bogies(is_first, is_last):
    mesh = detailed_railcar(is_first, is_last)
    a, b, c = mesh.vertices[mesh.faces.T]
    area_vectors = np.cross(b - a, c - a)
    assert ((area_vectors * mesh.normals[mesh.faces].mean(axis=1)).sum(axis=1) > 0).all()
    assert (area_vectors * a).sum() > 0, "its volume is positive"
    x, _, z = mesh.vertices.T
    contacts = x[z < -car.HEIGHT / 2 + 0.003]
    axles = np.add.outer([-car.BOGIE, car.BOGIE], [-BOGIE_HALF_WHEELBASE, BOGIE_HALF_WHEELBASE]).ravel()
    assert np.abs(contacts[:, None] - axles).min(axis=0).max() < 0.01


def test_a_drawbar_reaches_the_next_car():
    assert coupled_railcar(True, False).vertices[:, 0].min() == pytest.approx(0.5 - car.PITCH)
    assert coupled_railcar(False, True).vertices[:, 0].min() == pytest.approx(-0.5)


@pytest.mark.parametrize(
    ("look", "view", "is_detailed"), [("day", "lead", True), ("day", "top", False), ("galaxy", "lead", False)]
)
def test_only_near_cars_on_rails_are_detailed(monkeypatch, look, view, is_detailed):
    scene = tv.load_scene("knot.csv", look=look, scenery="none")

    def picture():
        with tv.Renderer(scene, size=(240, 135), view=view, overlay=False) as renderer:
            return renderer.frame(3)

    usual = picture()
    monkeypatch.setattr(cars, "MIN_ENGINE_LENGTH_PX", np.inf)
    monkeypatch.setattr(cars, "MIN_COACH_LENGTH_PX", np.inf)
    assert (usual != picture()).any() == is_detailed
