"""A scene: lines, the trains on them and the scenery round them, all as functions of time."""

from bisect import bisect_right
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from io import BytesIO
from numbers import Real
from pathlib import Path

import numpy as np
from PIL import Image

import trainview
from trainview.analysis.replays import Replay
from trainview.cameras.camera import Camera
from trainview.cameras.director import Director
from trainview.cameras.dodging import ELBOW_ROOM
from trainview.cameras.layouts import LAYOUTS, Pane, built_in_panes
from trainview.cameras.paths import CameraPath
from trainview.cameras.rigs import DIRECTOR, RIGS, Rig, Spot
from trainview.cameras.spots import Spots
from trainview.errors import InputError, require_known
from trainview.motion.fleet import Fleet
from trainview.motion.flocks import Flock
from trainview.motion.racers import Racer
from trainview.motion.schedules import looped
from trainview.motion.subjects import Poses, Subject
from trainview.motion.trains import Train
from trainview.scene.draft import Placement
from trainview.scene.looks import Look
from trainview.scene.model import Model
from trainview.scene.sky import Sky
from trainview.scene.spec import PropSpec, ShotSpec, WalkerSpec
from trainview.scene.troupes import Troupe
from trainview.scenery.boxes import Boxes
from trainview.scenery.sea import Sea
from trainview.scenery.structures import Scenery
from trainview.track.spline import Track

SWELL = 24  # seconds after which the waves repeat
MOST_RIVALS = 40  # other trains that the director watches for a meeting
LATEST = 1e9  # seconds


def require_time(t: object) -> None:
    if not (isinstance(t, Real) and -LATEST < float(t) < LATEST):
        raise InputError(f"{t!r:.40} is not a time. Give one number of seconds, under {LATEST:.0e}.")


def require_scene(scene: object) -> None:
    if not isinstance(scene, Scene):
        raise InputError(f"{scene!r:.60} is not a Scene. Make one with load_scene.")


@dataclass(frozen=True, eq=False)
class Line:
    track: Track
    car_length: float
    trains: tuple[Train, ...]
    source: Path
    sheet: tuple[Image.Image, Placement] | None = None
    """The picture to show on the ground, and where it lies."""
    model: Model | None = None
    spots: tuple[Spot, ...] = ()
    racers: tuple[Racer, ...] = ()
    has_barriers: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scene:
    title: str
    look: Look
    lines: tuple[Line, ...]
    props: tuple[PropSpec, ...] = ()
    troupes: tuple[Troupe, ...] = ()
    """The bodies that are not cars."""
    sea: Sea | None = None
    walls: Boxes = field(default_factory=Boxes.join)
    walker: WalkerSpec = field(default_factory=WalkerSpec)
    follow: int = 0
    rigs: dict[str, Rig] = field(default_factory=RIGS.copy)
    layouts: dict[str, tuple[Pane, ...]] = field(default_factory=dict)
    view: str = "all"
    shots: tuple[ShotSpec, ...] = ()
    """In order of time. From the first of them on, they replace the director's own cuts."""
    seed: int = 0
    colour_by: str = "speed"
    sky: Sky | None = None
    """The user's own, instead of the look's."""
    loop: float | None = None
    """Seconds after which everything repeats, if it has been made to."""
    sources: tuple[Path, ...] = ()
    """The files that it was read from."""
    notes: tuple[str, ...] = ()
    """What was understood of each file, a line each."""

    @cached_property
    def trains(self) -> tuple[Train, ...]:
        return tuple(train for line in self.lines for train in line.trains)

    @cached_property
    def fleet(self) -> Fleet:
        racers = [racer for line in self.lines for racer in line.racers]
        return Fleet([line.track for line in self.lines], self.trains, racers)

    @cached_property
    def subjects(self) -> tuple[Subject, ...]:
        """What cameras can follow: the trains, line by line, and then the runs and the flocks."""
        return *self.fleet.vehicles, *(t.movers for t in self.troupes if isinstance(t.movers, Subject))

    @cached_property
    def replays(self) -> list[Replay]:
        return [racer for racer in self.fleet.racers if isinstance(racer, Replay)]

    @property
    def duration(self) -> float | None:
        """Seconds until the last run ends."""
        return max((replay.period for replay in self.replays), default=None)

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery.around(
            [(line.track, line.car_length, line.has_barriers) for line in self.lines],
            self.look.grounded,
            self.sea,
            self.walls,
        )

    @property
    def views(self) -> list[str]:
        return list(dict.fromkeys([*LAYOUTS, *self.layouts, *self.rigs, DIRECTOR]))

    def poses(self, t: float) -> Poses:
        """Every body at `t` seconds: train by train, lead car first; then the runs' cars; then the flocks' members."""
        require_time(t)
        flocks = (troupe.movers.poses(t) for troupe in self.troupes if isinstance(troupe.movers, Flock))
        return Poses.join(self.fleet.poses(t), *flocks)

    def camera(self, rig: str, t: float, subject: int = 0, aspect: float = 16 / 9) -> Camera:
        """What a rig sees of subject number `subject`, counted from 0, at `t` seconds."""
        require_time(t)
        camera = self._directed(t, subject) if rig == DIRECTOR else self._path(rig, subject).at(t)
        return camera.fitted(aspect)

    def rig_at(self, rig: str, t: float, subject: int = 0) -> str:
        """The rig itself or, for the director, the one that it has cut to."""
        if rig != DIRECTOR:
            return rig
        index = self._listed(t)
        return self.shots[index].rig if index >= 0 else self._director(subject).rig(t)

    def looped(self, duration: float) -> "Scene":
        """With every speed and spin changed as little as makes it all repeat after `duration` seconds."""
        lines = tuple(
            replace(
                line, trains=tuple(replace(t, schedule=looped(t.schedule, duration)) for t in line.trains)
            )
            for line in self.lines
        )
        turn = 2 * np.pi / duration
        rigs = {name: replace(rig, spin=round(rig.spin / turn) * turn) for name, rig in self.rigs.items()}
        trains = [train for line in lines for train in line.trains]
        troupes = tuple(
            replace(t, movers=t.movers.recorded(trains, self.scenery, duration))
            if isinstance(t.movers, Flock)
            else t
            for t in self.troupes
        )
        return replace(self, lines=lines, rigs=rigs, troupes=troupes, loop=duration)

    def cleared(self, camera: Camera, subject: int, pulls_in: bool) -> Camera:
        """A camera that could not plan: kept above the floor and, if it `pulls_in`, before what hides its target."""
        room, eye = 2 * ELBOW_ROOM * self.subjects[subject].car_length, camera.position
        eye = np.r_[
            eye[:2], max(eye[2], self.scenery.floor(eye) + max(room, ELBOW_ROOM * self.lines[0].car_length))
        ]
        if pulls_in and self.scenery.solid.hit(camera.target, eye, room / 2):
            places = np.linspace(camera.target, eye, 80)[12:]
            eye = places[max(int(self.scenery.solid.hit(camera.target, places, room / 2).argmax()) - 1, 0)]
        return replace(camera, position=eye)

    def beat(self, t: float) -> float:
        """The phase, from 0 to 1, of waves and of what sways with them."""
        return t / (self.loop / max(round(self.loop / SWELL), 1) if self.loop else SWELL) % 1

    def subject(self, index: int) -> Subject:
        if not 0 <= index < len(self.subjects):
            raise InputError(
                f"there is no train or run {index} to follow. Use 0 to {len(self.subjects) - 1}."
            )
        return self.subjects[index]

    def panes(self, view: str, main: str, aspect: float) -> list[Pane]:
        require_known("view", view, self.views)
        return list(self.layouts.get(view, ())) or built_in_panes(view, main, aspect)

    @cached_property
    def spots(self) -> dict[Track | None, Spots]:
        return {
            line.track: Spots(line.track, line.car_length, self.scenery, line.spots) for line in self.lines
        }

    def __repr__(self) -> str:
        return f"<Scene {self.title!r}: {len(self.lines)} lines, {len(self.subjects)} subjects>"

    def _repr_png_(self) -> bytes:
        """A notebook shows its first frame. This is the one place where a scene reaches for what draws it."""
        with trainview.Renderer(self, size=(960, 540), quality="high") as renderer:
            Image.fromarray(renderer.frame(0)).save(file := BytesIO(), "PNG")
        return file.getvalue()

    def __getstate__(self) -> dict[str, object]:
        """Without its caches, which a worker process fills for itself."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _path(self, rig: str, subject: int) -> CameraPath:
        if (rig, subject) not in self._paths:
            require_known("rig", rig, [*self.rigs, DIRECTOR])
            train, stagger = self.subject(subject), list(self.rigs).index(rig)
            path = CameraPath(self.rigs[rig], train, self.scenery, self.spots.get(train.track), stagger)
            self._paths[rig, subject] = path
        return self._paths[rig, subject]

    def _director(self, subject: int) -> Director:
        if subject not in self._directors:
            train, path = self.subject(subject), partial(self._path, subject=subject)
            others = [other for other in self.subjects if other is not train][:MOST_RIVALS]
            self._directors[subject] = Director(
                self.rigs, path, train, others, self.scenery, self.seed, self.loop
            )
        return self._directors[subject]

    def _listed(self, t: float) -> int:
        return bisect_right(self.shots, t, key=lambda shot: shot.at) - 1

    def _directed(self, t: float, subject: int, index: int | None = None) -> Camera:
        index = self._listed(t) if index is None else index
        if index < 0:
            return self._director(subject).at(t)
        shot = self.shots[index]
        camera = self._path(shot.rig, subject if shot.follow is None else shot.follow).at(t)
        if t < shot.at + shot.glide:
            return self._directed(t, subject, index - 1).toward(camera, (t - shot.at) / shot.glide)
        return camera

    @cached_property
    def _paths(self) -> dict[tuple[str, int], CameraPath]:
        return {}

    @cached_property
    def _directors(self) -> dict[int, Director]:
        return {}
