"""The camera system, which answers the question: which camera at time t?"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import inf, radians

import numpy as np

from trainview.arrays import Array, smoothstep, unit
from trainview.cameras.camera import MIN_ASPECT, Adjustment, Camera, FreeCamera
from trainview.cameras.clearance import Clearance
from trainview.cameras.director import Director
from trainview.cameras.dodging import kept_clear
from trainview.cameras.layouts import LAYOUTS, built_in_panes
from trainview.cameras.overview import dive, framing, wrapped
from trainview.cameras.paths import CameraPath
from trainview.cameras.rigs import DIRECTOR, OVERVIEW
from trainview.cameras.spots import SpotPlanner
from trainview.errors import require_known
from trainview.motion.subjects import Subject, subject_at
from trainview.options.cameras import Pane, Rig, ShotSpec
from trainview.scenery.structures import Scenery
from trainview.track.spline import Track

FIXED_MOUNTS = ("car", "trackside")  # a drag turns these in place, and the others round their target
MAX_RIVALS = 40  # other subjects that the director watches for a meeting
FRAMED_POINTS = 4000  # of each line: the overview's margin covers what lies between them
FRAMED_FLOCK_POINTS = 200
MARKED_DIVE_SHARE = 0.5  # by then the real track is wide enough to be seen, and the overview's marks are gone


@dataclass(frozen=True, eq=False, kw_only=True)
class CameraSystem:
    """Every rig on every subject, and the director. Paths and cuts are worked out when first needed, and cached."""

    rigs: Mapping[str, Rig]
    layouts: Mapping[str, Sequence[Pane]]
    """The scene's own, beside the built-in ones."""
    shots: Sequence[ShotSpec]
    """In order of time. From the first of them on, they replace the director's own cuts."""
    subjects: Sequence[Subject]
    tracks: Sequence[Track]
    clearances: Mapping[int, Clearance]
    """By subject, for those that are drawn with the user's models."""
    scenery: Scenery
    spots: Mapping[Track | None, SpotPlanner]
    car_length: float
    """The scene's scale, in metres."""
    seed: int
    loop: float | None
    _paths: dict[tuple[str, int], CameraPath] = field(default_factory=dict, init=False)
    _directors: dict[int, Director] = field(default_factory=dict, init=False)

    @property
    def views(self) -> list[str]:
        """The names of all layouts, all rigs and the director."""
        return list(dict.fromkeys([*LAYOUTS, *self.layouts, *self.rigs, DIRECTOR]))

    def panes(self, view: str, main: str, aspect: float) -> list[Pane]:
        """A view's panes that show rigs, in a picture whose width is `aspect` times its height."""
        require_known("view", view, self.views)
        return [pane for pane in self.layouts.get(view, ()) if pane.rig] or built_in_panes(view, main, aspect)

    def at(self, rig: str, t: float, subject: int, aspect: float, unplanned: bool = False) -> Camera:
        """The camera of a rig, or of the director, that follows the subject with this index."""
        if rig == DIRECTOR:
            return self._directed(t, subject, self._shot_index(t), aspect)
        if self._is_overview(rig):
            return self._overview(rig, subject, aspect)
        return self._path(rig, subject).at(t, unplanned=unplanned).for_aspect(aspect)

    def adjusted(
        self,
        rig: str,
        t: float,
        subject: int,
        aspect: float,
        adjustment: Adjustment | None,
        unplanned: bool = False,
    ) -> Camera:
        """The same camera, as the user has moved it. One that could not plan ahead is kept clear."""
        followed = self.subjects[subject]
        if adjustment and adjustment.free:
            camera = adjustment.free.camera.for_aspect(aspect).adjusted(adjustment, adjustment.free.fixed)
            return kept_clear(camera, self.scenery, followed.car_length, self.car_length, pulls_in=False)
        camera = self.at(rig, t, subject, aspect, unplanned)
        is_live = followed.period == inf
        if adjustment is None and not is_live:
            return camera
        mount = self.rigs[self.rig_at(rig, t, subject)].mount
        if adjustment is not None:
            camera = camera.adjusted(adjustment, fixed=mount in FIXED_MOUNTS)
        pulls_in = mount == "rail" and followed.track is None
        return kept_clear(camera, self.scenery, followed.car_length, self.car_length, pulls_in)

    def freed(self, rig: str, t: float, subject: int) -> FreeCamera:
        """A rig's camera, left where it is at `t`."""
        mount = self.rigs[self.rig_at(rig, t, subject)].mount
        return FreeCamera(self.at(rig, t, subject, MIN_ASPECT), mount in FIXED_MOUNTS)

    def rig_at(self, rig: str, t: float, subject: int = 0) -> str:
        """The rig itself or, for the director, the one that it has cut to."""
        if rig != DIRECTOR:
            return rig
        index = self._shot_index(t)
        return self.shots[index].rig if index >= 0 else self._director(subject).rig(t)

    def overview_share(self, rig: str, t: float, subject: int) -> float:
        """How far a pane with this rig is a view of the whole course, from 0 to 1."""
        if rig != DIRECTOR:
            return float(self._is_overview(rig))
        return self._directed_overview_share(t, subject, self._shot_index(t))

    def rise(self, rig: str, t: float, subject: int) -> float:
        """How far a track has risen out of its picture in a pane with this rig, from 0 to 1."""
        return self._director(subject).rise(t) if rig == DIRECTOR else 1

    def listed_shot(self, t: float) -> ShotSpec | None:
        """The scene's own shot that is on at time t, if one is."""
        index = self._shot_index(t)
        return self.shots[index] if index >= 0 else None

    def shot_camera(self, shot: ShotSpec, t: float, subject: int, aspect: float = MIN_ASPECT) -> Camera:
        """A shot's camera, once any glide is over. It follows `subject` unless it names its own."""
        if fixed := shot.camera:
            position, target, up = np.array([fixed.position, fixed.target, fixed.up], float)
            return Camera(position, target, unit(up), fixed.fov).for_aspect(aspect)
        adjustment = Adjustment(radians(shot.turn), radians(shot.tilt), shot.zoom)
        follow = subject if shot.follow is None else shot.follow
        is_adjusted = adjustment != Adjustment()
        return self.adjusted(shot.rig, t, follow, aspect, adjustment if is_adjusted else None)

    def _shot_index(self, t: float) -> int:
        """The index of the listed shot that is on, or −1 before the first."""
        return bisect_right(self.shots, t, key=lambda shot: shot.at) - 1

    def _directed(self, t: float, subject: int, index: int, aspect: float) -> Camera:
        """The camera of the listed shot with this index, which may still be gliding from the shot before."""
        if index < 0:
            return self._director(subject).at(t, aspect, partial(self._overview, OVERVIEW, subject))
        shot = self.shots[index]
        camera = self.shot_camera(shot, t, subject, aspect)
        if t >= shot.at + shot.glide:
            return camera
        before = self._directed(t, subject, index - 1, aspect)
        progress = (t - shot.at) / shot.glide
        leaves_overview = index > 0 and self._shows_course(self.shots[index - 1])
        if leaves_overview == self._shows_course(shot):
            return before.glide_to(camera, progress)

        # Between the whole course and a near view, a straight glide would lose the subject.
        halfway = shot.at + shot.glide / 2
        bearing_before = self._directed(halfway, subject, index - 1, aspect).bearing
        turn = wrapped(self.shot_camera(shot, halfway, subject, aspect).bearing - bearing_before)
        near_index, near_camera = (index, camera) if leaves_overview else (index - 1, before)
        return dive(before, camera, self._anchor(near_index, near_camera, t, subject), progress, turn)

    def _anchor(self, index: int, camera: Camera, t: float, subject: int) -> Array:
        """What a dive holds in the picture: a shot's subject or, if its camera looks elsewhere, that one's target."""
        if index >= 0:
            shot = self.shots[index]
            if shot.camera or self.rigs[shot.rig].mount == "car":
                return camera.target
            subject = subject if shot.follow is None else shot.follow
        return self.subjects[subject].lead_pose(t).positions

    def _shows_course(self, shot: ShotSpec) -> bool:
        return self._is_overview(shot.rig) and not shot.camera

    def _directed_overview_share(self, t: float, subject: int, index: int) -> float:
        """For the listed shot with this index. It changes with the glide, as the camera does."""
        if index < 0:
            return 1 - float(smoothstep(self._director(subject).dive_progress(t) / MARKED_DIVE_SHARE))
        shot = self.shots[index]
        share = float(self._shows_course(shot))
        if t >= shot.at + shot.glide:
            return share
        before = self._directed_overview_share(t, subject, index - 1)
        return before + (share - before) * float(smoothstep((t - shot.at) / shot.glide))

    def _is_overview(self, rig: str) -> bool:
        return rig in self.rigs and self.rigs[rig].mount == "course"

    def _overview(self, rig: str, subject: int, aspect: float) -> Camera:
        """It also takes in the path of a flock, which may stray from the lines."""
        followed = subject_at(self.subjects, subject)
        points = self._course_points
        if followed.track is None and followed.period < inf:
            path = followed.lead_pose(np.linspace(0, followed.period, FRAMED_FLOCK_POINTS)).positions
            points = np.vstack([points, path])
        return framing(self.rigs[rig], points, aspect, self.car_length)

    @cached_property
    def _course_points(self) -> Array:
        return np.vstack(
            [track.position(np.linspace(0, track.length, FRAMED_POINTS)) for track in self.tracks]
        )

    def _path(self, rig: str, subject: int) -> CameraPath:
        if (rig, subject) not in self._paths:
            require_known("rig", rig, [*self.rigs, DIRECTOR])
            followed = subject_at(self.subjects, subject)
            spots = self.spots.get(followed.track)
            stagger = list(self.rigs).index(rig)
            fitted = self.clearances.get(subject, Clearance()).fitted(self.rigs[rig])
            self._paths[rig, subject] = CameraPath(fitted, followed, self.scenery, spots, stagger)
        return self._paths[rig, subject]

    def _director(self, subject: int) -> Director:
        if subject not in self._directors:
            followed = subject_at(self.subjects, subject)
            rivals = [other for other in self.subjects if other is not followed][:MAX_RIVALS]
            path = partial(self._path, subject=subject)
            rides_a_line = followed.track is not None and followed.period < inf
            opens = rides_a_line and self._is_overview(OVERVIEW) and not (self.shots or self.loop)
            director = Director(self.rigs, path, followed, rivals, self.scenery, self.seed, self.loop, opens)
            self._directors[subject] = director
        return self._directors[subject]
