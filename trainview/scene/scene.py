"""A scene: everything that exists, as functions of time."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from numbers import Real
from pathlib import Path

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.cameras.camera import Camera
from trainview.cameras.clearance import Clearance
from trainview.cameras.rigs import BUILT_IN_RIGS
from trainview.cameras.spots import SpotPlanner
from trainview.cameras.system import CameraSystem
from trainview.errors import InputError
from trainview.formats.logs.units import Unit
from trainview.geometry.indoors.furniture import Furnishing
from trainview.geometry.light import DAYLIGHT, Light
from trainview.geometry.mesh import Mesh
from trainview.geometry.placement import Placement
from trainview.geometry.sky import Sky
from trainview.motion.channels import STANDARD_CHANNELS
from trainview.motion.fleet import Fleet
from trainview.motion.flocks import Flock
from trainview.motion.racers import Racer
from trainview.motion.schedules import looped
from trainview.motion.speed_units import METRES_PER_SECOND
from trainview.motion.subjects import Poses, Subject, subject_at
from trainview.motion.trains import Train
from trainview.options.cameras import Pane, Rig, ShotSpec, Spot
from trainview.options.scenes import PropSpec, SceneSpec, WalkerSpec
from trainview.plan_view import sketch
from trainview.scene.furnishing import bounding_box, furnish
from trainview.scene.instances import InstanceGroup
from trainview.scene.logs import TimedLog
from trainview.scene.looks import Look, Setting
from trainview.scene.replays import Replay
from trainview.scene.strays import strays
from trainview.scenery.boxes import Boxes
from trainview.scenery.landscape.landscape import Landscape
from trainview.scenery.sea import Sea
from trainview.scenery.structures import Scenery
from trainview.track.spline import Track

WAVE_PERIOD_S = 24
MAX_TIME_S = 1e9  # beyond this, a float no longer resolves a frame's motion
SKETCH_POINTS = 8000  # for each line


@dataclass(frozen=True, eq=False)
class Line:
    """A track with the vehicles on it."""

    track: Track
    car_length: float
    trains: tuple[Train, ...]
    source: Path
    sheet: tuple[Image.Image, Placement] | None = None
    """The picture to show on the ground, and where it lies."""
    model: Mesh | None = None
    """What its cars look like, instead of the built-in ones."""
    head_model: Mesh | None = None
    """For each train's first car, instead of `model`."""
    spots: tuple[Spot, ...] = ()
    racers: tuple[Racer, ...] = ()
    has_barriers: bool = False
    stroke_width: float | None = None
    """Of the line that it was traced from, in metres."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scene:
    """Lines, bodies, scenery and rigs. It is immutable, and `load_scene` makes it."""

    title: str
    has_given_title: bool = False
    """If it has, exports show the title too."""
    look: Look
    setting: Setting = Setting.OUTDOORS
    light: Light = DAYLIGHT
    """The look's, or what the user's sky and sun make of it."""
    lines: tuple[Line, ...]
    props: tuple[PropSpec, ...] = ()
    instance_groups: tuple[InstanceGroup, ...] = ()
    """The bodies that are not cars."""
    sea: Sea | None = None
    walls: Boxes = field(default_factory=Boxes.join)
    has_landscape: bool = False
    """If its look has a ground. Otherwise that is a plain lawn."""
    walker: WalkerSpec = field(default_factory=WalkerSpec)
    walker_model: Mesh | None = None
    follow: int = 0
    """The index of the subject that is followed at first."""
    view: str = "all"
    """The view that is shown at first."""
    rigs: dict[str, Rig] = field(default_factory=BUILT_IN_RIGS.copy)
    layouts: dict[str, tuple[Pane, ...]] = field(default_factory=dict)
    shots: tuple[ShotSpec, ...] = ()
    """In order of time."""
    seed: int = 0
    colour_by: str = "speed"
    """`speed`, `gap`, `none`, or a channel's name as a run has it."""
    logs: tuple[TimedLog, ...] = ()
    """Those that are replayed, with all their laps."""
    plotted_channels: tuple[str, ...] = STANDARD_CHANNELS
    """The logs' channels that an export's workers are sent."""
    speed_unit: Unit = METRES_PER_SECOND
    """The unit that speeds are shown in."""
    sky: Sky | None = None
    """The user's own, instead of the look's."""
    sky_turn: float = 0
    """Degrees anticlockwise."""
    loop: float | None = None
    """Seconds after which everything repeats, if it has been made to."""
    spec: SceneSpec = field(default_factory=SceneSpec)
    """What it was built from: its scene file or its inputs, with the user's options laid over them."""
    sources: tuple[Path, ...] = ()
    """The files that it was read from."""
    notes: tuple[str, ...] = ()
    """What was understood of each file, a line each."""

    @property
    def sky_name(self) -> str:
        """The bundled sky that it has, unless the user gave one."""
        return self.look.surroundings(self.setting)[0]

    @cached_property
    def trains(self) -> tuple[Train, ...]:
        return tuple(train for line in self.lines for train in line.trains)

    @cached_property
    def fleet(self) -> Fleet:
        racers = [racer for line in self.lines for racer in line.racers]
        return Fleet([line.track for line in self.lines], self.trains, racers)

    @cached_property
    def own_models(self) -> list[Mesh | None]:
        """For each of the fleet's cars, the model that the user gave it."""
        fleet = self.fleet

        def own_model(vehicle_index: int, car_index: int) -> Mesh | None:
            vehicle = fleet.vehicles[vehicle_index]
            line = self.lines[fleet.line_index[vehicle_index]]
            if isinstance(vehicle, Replay):
                return vehicle.model or line.model
            is_head = isinstance(vehicle, Train) and car_index == 0
            return line.head_model or line.model if is_head else line.model

        return list(map(own_model, fleet.vehicle_index, fleet.car_index))

    @cached_property
    def subjects(self) -> tuple[Subject, ...]:
        """What cameras can follow: the trains, line by line, and then the runs and the flocks."""
        animators = (group.animator for group in self.instance_groups)
        return *self.fleet.vehicles, *(animator for animator in animators if isinstance(animator, Subject))

    @cached_property
    def replays(self) -> list[Replay]:
        return [racer for racer in self.fleet.racers if isinstance(racer, Replay)]

    @property
    def colourings(self) -> list[str]:
        """What a run's line can be coloured by, in the order in which a key steps through them."""
        channels = (
            name for replay in self.replays for name in replay.shown_channels if name in replay.run.channels
        )
        return list(dict.fromkeys(["speed", "gap", *channels, "none"]))

    @property
    def duration(self) -> float | None:
        """Seconds until the last run ends."""
        return max((replay.period for replay in self.replays), default=None)

    @cached_property
    def scenery(self) -> Scenery:
        lines = [(line.track, line.car_length, line.has_barriers) for line in self.lines]
        tracks = [(line.track, line.car_length) for line in self.lines]
        strayed = np.vstack([positions for _, positions in self._strays.values()])
        landscape = (
            Landscape.from_tracks(tracks, self.seed, strayed)
            if self.has_landscape and self.look.grounded
            else None
        )
        scenery = Scenery.from_lines(
            lines, self.look.grounded, self.sea, self.walls, landscape, self._has_gates
        )
        return scenery.with_solids(*map(bounding_box, self.furnishing.solids)) if self.furnishing else scenery

    @cached_property
    def _strays(self) -> dict[Track, tuple[Array, Array]]:
        return {
            line.track: strays([replay for replay in self.replays if replay.track is line.track])
            for line in self.lines
        }

    @property
    def paper(self) -> Placement | None:
        """Where the first picture that is shown lies."""
        return next((line.sheet[1] for line in self.lines if line.sheet), None)

    @cached_property
    def furnishing(self) -> Furnishing | None:
        """Of a hall or a desk."""
        tracks = [(line.track, line.car_length) for line in self.lines]
        return furnish(self.setting, tracks, self.paper, self.seed)

    @property
    def _has_gates(self) -> bool:
        """Among stars, trains run on unseen lines, and a gate would float alone."""
        if self.spec.gate is not None:
            return self.spec.gate
        return self.look.lines or bool(self.spec.lines) or any(line.racers for line in self.lines)

    @cached_property
    def cameras(self) -> CameraSystem:
        return CameraSystem(
            rigs=self.rigs,
            layouts=self.layouts,
            shots=self.shots,
            subjects=self.subjects,
            clearances=self._clearances(),
            tracks=[line.track for line in self.lines],
            scenery=self.scenery,
            spots={
                line.track: SpotPlanner(
                    line.track,
                    line.car_length,
                    self.scenery,
                    line.spots,
                    self._strays[line.track],
                    is_on_board=self.setting is Setting.BOARD,
                )
                for line in self.lines
            },
            car_length=self.lines[0].car_length,
            seed=self.seed,
            loop=self.loop,
        )

    def _clearances(self) -> dict[int, Clearance]:
        """By subject, for the vehicles that have models."""
        models: dict[int, set[Mesh]] = {}
        for vehicle_index, model in zip(self.fleet.vehicle_index.tolist(), self.own_models):
            if model:
                models.setdefault(vehicle_index, set()).add(model)
        return {index: Clearance.from_models(meshes) for index, meshes in models.items()}

    def subject(self, index: int) -> Subject:
        return subject_at(self.subjects, index)

    def poses(self, t: float) -> Poses:
        """Every body at `t` seconds: train by train, lead car first; then the runs' cars; then the flocks' members."""
        require_time(t)
        flocks = (group.animator for group in self.instance_groups if isinstance(group.animator, Flock))
        return Poses.join(self.fleet.poses(t), *(flock.poses(t) for flock in flocks))

    def camera(self, rig: str, t: float, subject: int = 0, aspect: float = 16 / 9) -> Camera:
        """What a rig sees of subject number `subject`, counted from 0, at `t` seconds."""
        require_time(t)
        return self.cameras.at(rig, t, subject, aspect)

    def wave_phase(self, t: float) -> float:
        """The phase, from 0 to 1, of waves and of what sways with them. A loop holds a whole number of waves."""
        period = self.loop / max(round(self.loop / WAVE_PERIOD_S), 1) if self.loop else WAVE_PERIOD_S
        return t / period % 1

    def looped(self, duration: float) -> "Scene":
        """With every speed and spin changed as little as makes it all repeat after `duration` seconds."""

        def looped_line(line: Line) -> Line:
            trains = (replace(train, schedule=looped(train.schedule, duration)) for train in line.trains)
            return replace(line, trains=tuple(trains))

        lines = tuple(map(looped_line, self.lines))
        trains = [train for line in lines for train in line.trains]

        def looped_group(group: InstanceGroup) -> InstanceGroup:
            if not isinstance(group.animator, Flock):
                return group
            return replace(group, animator=group.animator.simulated(trains, self.scenery, duration))

        one_turn = 2 * np.pi / duration
        rigs = {
            name: replace(rig, spin=round(rig.spin / one_turn) * one_turn) for name, rig in self.rigs.items()
        }
        groups = tuple(map(looped_group, self.instance_groups))
        return replace(self, lines=lines, rigs=rigs, instance_groups=groups, loop=duration)

    def __repr__(self) -> str:
        return f"<Scene {self.title!r}: {len(self.lines)} lines, {len(self.subjects)} subjects>"

    def _repr_png_(self) -> bytes:
        """A notebook shows its lines from above."""
        tracks = (line.track for line in self.lines)
        return sketch([track.position(np.linspace(0, track.length, SKETCH_POINTS)) for track in tracks])

    def __getstate__(self) -> dict[str, object]:
        """Without its caches, which a worker process fills for itself, and the channels that it will not plot."""
        logs = tuple(log.with_only(self.plotted_channels) for log in self.logs)
        return {field.name: getattr(self, field.name) for field in fields(self)} | {"logs": logs}


def require_time(t: object) -> None:
    if not (isinstance(t, Real) and -MAX_TIME_S < float(t) < MAX_TIME_S):
        raise InputError(f"{t!r:.40} is not a time. Give one number of seconds, under {MAX_TIME_S:.0e}.")


def require_scene(scene: object) -> None:
    if not isinstance(scene, Scene):
        raise InputError(f"{scene!r:.60} is not a Scene. Make one with load_scene.")
