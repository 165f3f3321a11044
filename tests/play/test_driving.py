from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from courses import COURSES
from figures import circle, coaster, figure_eight, wave
from scipy.spatial import KDTree

import trainview as tv
from trainview.colours import parse_colour
from trainview.play.autopilot import REACTION_STEPS, Autopilot, autopilot_lap
from trainview.play.course import Course
from trainview.play.driving import PODIUM_COLOURS, Drive
from trainview.play.handling import PRESETS, Controls
from trainview.play.lap_store import LapStore
from trainview.play.race import Race
from trainview.play.timing import LapTimer, Sample
from trainview.track.crossings import find_crossings
from trainview.window.games import driving_keys
from trainview.window.keys import Keymap

FIGURES = {"eight": figure_eight(30), "ring": circle(12), "wave": wave(60), "coaster": coaster()}


@cache
def road(name, **options):
    sized = {"car_length": 2} if name in ("eight", "ring", "wave") else {}
    return tv.load_scene(FIGURES.get(name, name), road=True, **sized | options)


def course_of(name, **options):
    line = road(name, **options).lines[0]
    return Course(line.track, line.car_length)


def drive(name="ring", **options):
    return Drive(road(name, **options), LapStore(print), print)


def piloted(game, seconds):
    pilot, end = Autopilot(game.race.course, game.race.preset), game.race.world.time + seconds
    while game.race.world.time < end:
        held = [name for name, down in pilot.controls(game.race)._asdict().items() if down]
        game.advance(game.race.world.time + REACTION_STEPS / 120, held)


@pytest.mark.parametrize("name", [*COURSES, "wave", "coaster"])
def test_the_autopilot_finishes_a_lap_with_every_preset(name):
    course = course_of(name)
    for preset in PRESETS.values():
        lap = autopilot_lap(course, preset)
        assert lap.length == pytest.approx((course.finish - course.start) * course.unit, rel=0.06)
        assert lap.duration > 0.95 * (course.finish - course.start) * preset.drag / preset.thrust


@pytest.mark.parametrize("name", ["comb", "spiral", "switchback"])
def test_neighbouring_runs_never_merge(name):
    line = road(name).lines[0]
    at = line.track.stations(line.car_length / 2)
    tree = KDTree(line.track.position(at)[:, :2])
    first, second = at[tree.query_pairs(line.track.width, output_type="ndarray").T]
    apart = np.minimum(second - first, line.track.length - second + first) > 3 * line.track.width
    for crossing in find_crossings(line.track):
        apart &= np.abs(first - crossing.first) > 3 * line.track.width
    assert line.track.width >= 3 * 0.45 * line.car_length and not apart.any()


@pytest.mark.parametrize(
    ("name", "elevation", "preset"),
    [("eight", "flat", "snow"), ("eight", "bridges", "grip"), ("wave", None, "drift")],
)
def test_ten_minutes_of_random_keys_stay_on_the_road_by_its_barriers_alone(
    name, elevation, preset, monkeypatch
):
    course, random = course_of(name, elevation=elevation), np.random.default_rng(3)
    race, pilot, places, levels = Race(course, PRESETS[preset]), Autopilot(course, PRESETS[preset]), [], []
    monkeypatch.setattr(course, "pose_at", None)  # which is what would put a stray car back
    while race.world.time < 600:
        controls = Controls(*(random.random(4) < [0.85, 0.05, 0.3, 0.3]).tolist())
        for _ in range(random.integers(5, 90)):
            race.step(controls)
            levels.append(race.car.level)
        places.append([*race.car.position, race.car.level])
    middle = course.to_units(course.track.position(course.track.stations(0.05)))
    assert KDTree(middle).query(places)[0].max() < course.edges(0)[0] - 0.3
    assert np.abs(np.diff(levels)).max() < 0.1 and np.ptp(places, axis=0).max() > 25
    monkeypatch.undo()
    for _ in range(1000):  # and wherever it has ended up, it is not stuck
        race.step(pilot.controls(race))
    assert race.car.velocity.length > 1


def test_the_same_keys_give_the_same_lap_at_any_frame_rate():
    first, keys = drive(), []
    pilot = Autopilot(first.race.course, first.race.preset)
    while not first.messages:
        keys.append([name for name, down in pilot.controls(first.race)._asdict().items() if down])
        first.advance(len(keys) / 15, keys[-1])
    second = drive()
    for frame in range(8 * len(keys)):
        second.advance((frame + 1) / 120, keys[frame // 8])
    assert second.race.sample == first.race.sample and second.messages[0][:6] == first.messages[0][:6]


def timed(course, distances, speed=7.0):
    """The laps of a car that goes steadily along each of these stretches in turn."""
    timer = LapTimer(course)
    legs = [np.arange(a, b, np.sign(b - a) * speed / 120) for a, b in distances]
    along = np.concatenate(legs)
    samples = [Sample(n / 120, *course.pose_at(s), s) for n, s in enumerate(along.tolist())]
    laps = [timer.update(before, after) for before, after in pairwise(samples)]
    return [lap.duration for lap in laps if lap]


def test_laps_are_timed_between_steps_and_only_when_whole():
    course = course_of("eight", elevation="flat")
    lap, (crossing,) = course.length, find_crossings(course.track)
    assert timed(course, [(-3, 2 * lap + 1)]) == pytest.approx([lap / 7] * 2, abs=1e-6)
    assert timed(course, [(-3, 2), (2, -2), (-2, 2)]) == []
    assert timed(course, [(3, -lap - 3), (-lap - 3, -lap + 3)]) == []
    assert timed(course, [(-3, crossing.first), (crossing.second, lap + 3)]) == []
    assert len(timed(course, [(-3, 50), (50, 20), (20, lap + 3)])) == 1


def test_turning_off_at_a_level_crossing_sets_no_record_and_r_goes_back():
    game = drive("eight", elevation="flat")
    race, (crossing,) = game.race, find_crossings(game.race.course.track)
    while race.s < crossing.first:
        piloted(game, 0.05)
    race.car.heading, race.car.velocity = race.course.pose_at(crossing.second)[3], (0, 0)
    game.advance(race.world.time + 1.5, ["throttle"])
    assert race.s > crossing.second and "off course" in game.headline
    game.recover()
    assert race.s == pytest.approx(crossing.first, abs=5) and "off course" not in game.headline


def test_props_are_knocked_about_but_not_from_a_bridge():
    track = road("eight").lines[0].track
    (crossing,) = find_crossings(track)
    lower, upper = sorted((crossing.first, crossing.second), key=lambda s: track.position(s)[2])
    props = [{"kind": "crate", "at": lower}, {"kind": "cone", "at": upper}]
    game = Drive(tv.load_scene(FIGURES["eight"], road=True, car_length=2, prop=props), LapStore(print), print)
    before = [group.animator.poses(0).positions for group in game.scene.instance_groups]
    game.race.place_car(upper - 8)
    game.advance(3, ["throttle"])
    crate, cone = (group.animator.poses(3).positions for group in game.scene.instance_groups)
    assert (crate == before[0]).all() and np.linalg.norm(cone - before[1]) > 1


@pytest.mark.parametrize(("presses", "shoved"), [(0, False), (1, True), (2, False)])
def test_only_a_solid_ghost_shoves_and_it_keeps_its_own_line(presses, shoved):
    game = drive()
    for _ in range(presses):
        game.next_ghost_mode()
    piloted(game, 2)
    ghost, race = game.ghosts[0], game.race
    race.place_car(25)
    parked = race.car.position
    game.advance(9, [])
    assert ((race.car.position - parked).length > 0.3) == shoved
    np.testing.assert_allclose(
        ghost.lead_pose(9).positions, ghost.replay.lead_pose(9 - race.timer.start_time).positions
    )


def test_every_view_and_look_follows_the_driven_car():
    for look in ("day", "galaxy"):
        piloted(game := drive("eight", look=look), 6)
        scene, t = game.scene, game.race.world.time
        for rig in set(scene.rigs) - {"cab", "overview"} | {"director"}:
            assert (
                np.abs(scene.camera(rig, t).project(game.car.lead_pose(t).positions, 16 / 9)[:2]).max() < 0.8
            ), rig
        with tv.Renderer(scene, size=(320, 180), view="chase", overlay=False) as renderer:
            red, _, blue = renderer.frame(t)[70:130, 130:190].astype(int).T
            assert (red > blue + 90).sum() > 30


def test_driving_keys_take_precedence_and_the_help_says_so():
    keymap = Keymap(driving_keys(drive()))
    assert keymap.controls(["W", "Left", "x"]) == {"throttle", "left"}
    meanings = " ".join(meaning for _, meaning in keymap.help)
    assert "Ghosts" in meanings and "Next view" in meanings
    assert "Seek" not in meanings and "Glide" not in meanings


def test_no_preset_paints_the_car_like_a_ghost():
    for preset in PRESETS.values():
        differences = np.subtract(
            [parse_colour(colour) for colour in PODIUM_COLOURS], parse_colour(preset.colour)
        )
        assert np.linalg.norm(differences, axis=1).min() > 0.38
