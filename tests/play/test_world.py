from math import inf

import numpy as np
import pytest

import trainview as tv
from trainview.play.handling import BRAKE_DRAG_PER_S, PRESETS, Controls, add_car, apply_controls


def run(world, seconds):
    return [world.step() for _ in range(round(120 * seconds))]


@pytest.mark.parametrize("preset", PRESETS.values())
def test_the_brake_stops_the_car_and_then_reverses_it(preset):
    world = tv.World()
    car = add_car(world)
    car.velocity = (6, 0)
    speeds = []
    while world.time < 4:
        apply_controls(car, preset, Controls(brake=True))
        world.step()
        speeds.append(car.velocity.x)
    assert speeds == sorted(speeds, reverse=True)
    assert speeds[-1] == pytest.approx(-2, rel=0.01)  # a car length a second


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
@pytest.mark.parametrize("brake", [False, True])
def test_top_speed_and_stopping_distance(preset, brake):
    car = add_car(world := tv.World())
    apply_controls(car, preset, Controls(throttle=True))
    run(world, 25)
    speed, place = car.velocity.length, car.position
    assert speed == pytest.approx(preset.thrust / preset.drag, rel=0.002)
    apply_controls(car, preset, Controls(brake=brake))
    run(world, 25)
    assert (car.position - place).length == pytest.approx(
        speed / (preset.drag + BRAKE_DRAG_PER_S * brake), rel=0.002
    )


def test_steering_and_knocks_leave_no_spin():
    car = add_car(world := tv.World())
    world.add_wall([(5, -9), (3, 9)])
    apply_controls(car, PRESETS["snow"], Controls(throttle=True, left=True))
    run(world, 0.2)
    heading = car.heading
    apply_controls(car, PRESETS["snow"], Controls(throttle=True))
    assert any(run(world, 3)) and car.heading == heading > 0


def test_named_forces_stand_until_they_are_removed():
    body = (world := tv.World()).add(1, heading=np.pi / 2, mass=2)
    body.forces |= {"motor": (3, 0), "wind": (1, 2)}
    run(world, 1)
    del body.forces["wind"]
    run(world, 1)
    assert tuple(body.velocity) == pytest.approx((-1, 3.5))


def test_a_collision_keeps_momentum_and_is_reported_once():
    world = tv.World()
    light, heavy = world.add((1, 1), restitution=1), world.add((1, 1), (2, 0), mass=3, restitution=0.5)
    light.velocity = (4, 0)
    pairs = max(run(world, 1), key=len)
    assert [set(pair) for pair in pairs] == [{light, heavy}]
    assert (light.velocity.x, heavy.velocity.x) == pytest.approx((-0.5, 1.5), abs=0.01)


def test_a_body_against_many_pieces_of_a_wall_is_one_pair():
    world = tv.World()
    wall, box = world.add_wall([(x / 4, -0.55) for x in range(-20, 20)]), world.add((3, 1))
    assert [set(pair) for pair in world.step()] == [{wall, box}]


@pytest.mark.parametrize("speed", [12, 300, 3000])
def test_nothing_tunnels_through_a_wall(speed):
    world = tv.World()
    world.add_wall([(10, -50), (10, 50)], thickness=0.02)
    (ball := world.add(0.4)).velocity = (speed, 0)
    run(world, 1)
    assert ball.position.x < 10 and ball.velocity.x < 0


def test_bodies_on_other_levels_pass_and_an_infinite_mass_is_not_moved():
    world = tv.World()
    shover, below, above = world.add(1, mass=inf), world.add(1, (2, 0)), world.add(1, (2, 0), level=1.5)
    shover.velocity = (2, 0)
    run(world, 2)
    assert tuple(shover.position) == pytest.approx((4, 0))
    assert below.position.x > 4.9
    assert above.position == (2, 0)


@pytest.mark.parametrize(
    "wrong", [{"size": 0}, {"size": 1, "mass": -1}, {"size": 1, "position": (np.nan, 0)}]
)
def test_impossible_bodies_are_refused(wrong):
    with pytest.raises(tv.InputError):
        tv.World().add(**wrong)
