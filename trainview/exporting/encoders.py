"""The table of output formats, and writing frames in each.

Frames arrive as OpenGL leaves them: RGBA, bottom row first. FFmpeg's filters turn them over for free.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import av
from av.filter import Graph

from trainview.arrays import Array
from trainview.errors import InputError

BT709, LIMITED_RANGE = 1, 1  # FFmpeg's numbers for the colour space that players assume of HD video


@dataclass(frozen=True, kw_only=True)
class Movie:
    codec: str
    pixels: str = "yuv420p"
    options: Mapping[str, str] = field(default_factory=dict)
    container_options: Mapping[str, str] = field(default_factory=dict)
    most_fps: float = 240
    joins: bool = True
    """Stretches of it can be joined without encoding them again."""


# aq-mode 3 spares dark skies from banding. With no B-frames, stretches meet with their timestamps in order.
_H264 = Movie(
    codec="libx264",
    options={"preset": "superfast", "crf": "21", "aq-mode": "3", "bf": "0", "x264-params": "stitchable=1"},
    container_options={"movflags": "+faststart"},
)
MOVIES = {
    ".mp4": _H264,
    ".mov": _H264,
    ".webm": Movie(
        codec="libvpx-vp9",
        options={"crf": "28", "b": "0", "deadline": "realtime", "cpu-used": "7", "row-mt": "1"},
    ),
    ".gif": Movie(codec="gif", pixels="pal8", most_fps=50, joins=False),  # browsers slow down anything faster
}


def write_movie(
    path: Path, movie: Movie, frames: Iterable[Array], size: tuple[int, int], fps: Fraction, threads: int
) -> None:
    with (
        refusing_ffmpeg_errors(),
        av.open(str(path), "w", options=dict(movie.container_options)) as container,
    ):
        stream = container.add_stream(movie.codec, fps, dict(movie.options))
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = size, movie.pixels
        codec.thread_count, codec.thread_type = threads, "FRAME"
        if movie.pixels == "yuv420p":
            codec.colorspace = codec.color_primaries = codec.color_trc = BT709
            codec.color_range = LIMITED_RANGE
        graph = _conversion(movie, size, fps)
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_numpy_buffer(pixels, format="rgba")
            frame.pts, frame.time_base = index, 1 / fps
            graph.vpush(frame)
            container.mux(stream.encode(graph.vpull()))
        container.mux(stream.encode())


@contextmanager
def refusing_ffmpeg_errors() -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise InputError(
            f"it could not be written: {error.strerror}. Check the free space and the size."
        ) from None


def _conversion(movie: Movie, size: tuple[int, int], fps: Fraction) -> Graph:
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(width=size[0], height=size[1], format=av.VideoFormat("rgba"), time_base=1 / fps)
    upright, sink = graph.add("vflip"), graph.add("buffersink")
    source.link_to(upright)
    if movie.pixels == "pal8":
        split = graph.add("split")
        palette = graph.add("palettegen", "stats_mode=single:reserve_transparent=0")
        dithered = graph.add("paletteuse", "new=1:dither=bayer:bayer_scale=4")
        graph.link_nodes(upright, split, dithered, sink)
        split.link_to(palette, 1)
        palette.link_to(dithered, 0, 1)
    else:
        scale = graph.add("scale", "out_color_matrix=bt709:out_range=tv:flags=bilinear")
        graph.link_nodes(upright, scale, graph.add("format", movie.pixels), sink)
    graph.configure()
    return graph


def join_movies(path: Path, movie: Movie, parts: Iterable[tuple[Path, Fraction]]) -> None:
    """Copy movies, each with its start in seconds, into one without encoding them again."""
    with refusing_ffmpeg_errors(), av.open(str(path), "w", options=dict(movie.container_options)) as joined:
        stream = None
        for file, start in parts:
            with av.open(str(file)) as part:
                stream = stream or joined.add_stream_from_template(part.streams.video[0], opaque=True)
                for packet in part.demux(video=0):
                    if packet.pts is not None and packet.dts is not None and packet.time_base:
                        shift = round(start / packet.time_base)
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        joined.mux(packet)
