"""Writing a story: as a video, or as the scene file that gives that video."""

from pathlib import Path

from trainview.exporting.progress import Progress
from trainview.exporting.scene_text import scene_text
from trainview.exporting.story.edit import story_scene
from trainview.loading.comparing import LoadedComparison
from trainview.options.scenes import LookOptions
from trainview.options.views import ExportOptions, VideoOptions
from trainview.outputs import atomic_write


def write_story_video(
    loaded: LoadedComparison,
    path: Path,
    look: LookOptions,
    video: VideoOptions,
    progress: Progress | None = None,
) -> None:
    from trainview.exporting.clips import write_clip  # a scene file needs no workers

    write_clip(story_scene(loaded, look, video.size), path, ExportOptions(**vars(video)), progress)


def write_story_scene(loaded: LoadedComparison, path: Path, look: LookOptions, size: tuple[int, int]) -> None:
    spec = story_scene(loaded, look, size).spec
    heading = (
        "# A story that `trainview compare` cut. Edit its shots as you like.\n"
        f"# Its cameras were chosen for `trainview render --size {size[0]}x{size[1]}`.\n\n"
    )
    with atomic_write(path) as draft:
        draft.write_text(heading + scene_text(spec, path.parent), "utf-8")
