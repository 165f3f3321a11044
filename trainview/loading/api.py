"""Loading tracks, runs and scenes."""

from contextlib import nullcontext
from typing import TYPE_CHECKING

from trainview.analysis.runs import Run
from trainview.errors import error_context
from trainview.formats.scene_file import is_scene_file
from trainview.loading.align import align, place_run
from trainview.loading.resolve import ResolvedRun, SceneRequest, input_names, resolve
from trainview.loading.sources import Input, Sources, only
from trainview.loading.track_source import TrackSource
from trainview.options.overrides import Overrides
from trainview.options.tracks import LineSpec, RunSpec, TrackOptions
from trainview.options.validation import validated
from trainview.track.car import default_length
from trainview.track.spline import Track

if TYPE_CHECKING:
    from trainview.scene.scene import Scene


def load_track(source: Input, **options: object) -> Track:
    """Read a track and give it elevation. `options` are the keys of a scene file's `[[line]]`."""
    return read_track(source, Overrides.from_keywords(LineSpec, options, track=""))[1]


def load_run(source: Input, *, track: Input | None = None, **options: object) -> Run:
    """Read a log. `options` are the keys of a scene file's `[[run]]`.

    A log of distances along a course needs `track`, and one of encoder and gyro counts is fitted to it.
    """
    sources = Sources()
    spec = validated(RunSpec, {"log": sources.register(source), **options})
    if track is None:
        return place_run(ResolvedRun(spec, sources.recording(spec)), None)
    line = LineSpec(track=sources.register(track))
    with error_context(line.track):
        course = only(sources.tracks(line))
    return align(line, course, [ResolvedRun(spec, sources.recording(spec))]).runs[0]


def load_scene(*sources: Input, **options: object) -> "Scene":
    """A scene from one scene file, or from tracks that become its lines.

    `options` are keys of a scene file, or of its lines, and override the file's; `run` adds logs to
    replay. With no input at all, this is the first bundled stage.
    """
    return read_scene(SceneRequest.from_keywords(sources, options))


def read_track(source: Input, overrides: Overrides[TrackOptions] | None = None) -> tuple[TrackSource, Track]:
    """The track as its file gives it, and with its elevation. Its corners stay as they were drawn."""
    from trainview.loading.building_tracks import build_track, fit_default_car

    sources = Sources()
    spec = LineSpec(track=sources.register(source))
    spec = overrides.over(spec) if overrides else spec
    with error_context(spec.track):
        given = only(sources.tracks(spec))

        def build(car_length: float) -> Track:
            return build_track(given, spec, car_length, min_radius=None)

        if spec.car_length:
            return given, build(spec.car_length)
        return given, fit_default_car(default_length(given.track), build)


def read_scene(request: SceneRequest) -> "Scene":
    """Resolve, align and build, once each."""
    from trainview.loading.build import build_scene  # slow to import, and a run alone does not need it

    sources = Sources()
    names = input_names(request, sources)
    scene_file = next(filter(is_scene_file, names), None)
    with error_context(scene_file) if scene_file else nullcontext():
        resolved = resolve(request, names, sources)
        course = resolved.lines[0].source if resolved.lines else None
        alignment = align(resolved.course_spec, course, resolved.runs) if resolved.runs else None
        return build_scene(resolved, alignment)
