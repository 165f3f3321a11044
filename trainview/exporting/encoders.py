"""The table of video formats, and encoding frames in each with FFmpeg."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer
from av.filter import Graph

from trainview.arrays import Array
from trainview.errors import InputError

# FFmpeg's numbers for the colour space and range that players assume of HD video.
BT709 = 1
LIMITED_RANGE = 1
PALETTE_SAMPLE_WIDTH_PX = 320  # a copy of a frame that is this wide has all the colours that matter


@dataclass(frozen=True, kw_only=True)
class VideoFormat:
    """A codec and its settings, by FFmpeg's names. The file's suffix chooses the container."""

    codec: str
    pixel_format: str = "yuv420p"
    codec_options: Mapping[str, str] = field(default_factory=dict)
    container_options: Mapping[str, str] = field(default_factory=dict)
    audio_codec: str | None = None
    max_fps: float = 240
    joinable: bool = True
    """Whether segments can be joined without encoding them again."""


_H264 = VideoFormat(
    codec="libx264",
    audio_codec="aac",
    codec_options={
        "preset": "superfast",
        "crf": "21",
        "aq-mode": "3",  # spares dark skies from banding
        "bf": "0",  # with no B-frames, segments meet with their timestamps in order
        "x264-params": "stitchable=1:force-cfr=1:weightp=0:scenecut=0",  # the rest save time and memory
    },
    container_options={"movflags": "+faststart"},
)
_VP9 = VideoFormat(
    codec="libvpx-vp9",
    audio_codec="libopus",
    codec_options={
        "crf": "28",
        "b": "0",
        "deadline": "realtime",
        "cpu-used": "7",
        "row-mt": "1",
        "lag-in-frames": "0",  # at this speed, frames that are held back only take memory
    },
)
_GIF = VideoFormat(
    codec="gif",
    pixel_format="pal8",
    max_fps=50,  # browsers slow down anything faster
    joinable=False,
)
VIDEO_FORMATS = {".mp4": _H264, ".mov": _H264, ".webm": _VP9, ".gif": _GIF}


def write_video(
    path: Path,
    video: VideoFormat,
    frames: Iterable[Array],
    size: tuple[int, int],
    fps: Fraction,
    threads: int,
) -> None:
    """Encode frames as OpenGL leaves them: (height, width, 4) uint8 RGBA, bottom row first."""
    with open_output(path, video) as container:
        stream = container.add_stream(video.codec, fps, dict(video.codec_options))
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = video.pixel_format
        codec.thread_count = threads
        codec.thread_type = "FRAME"
        if video.pixel_format == "yuv420p":
            codec.colorspace = BT709
            codec.color_primaries = BT709
            codec.color_trc = BT709
            codec.color_range = LIMITED_RANGE
        graph = _filter_graph(video, size, fps)
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_numpy_buffer(pixels, format="rgba")
            frame.pts = index
            frame.time_base = 1 / fps
            graph.vpush(frame)
            container.mux(stream.encode(graph.vpull()))
        container.mux(stream.encode())  # flush the encoder


def join_videos(path: Path, video: VideoFormat, segments: Iterable[tuple[Path, Fraction]]) -> None:
    """Remux segments, each given with its start in seconds, into one file. Nothing is encoded again."""
    with open_output(path, video) as container:
        stream = None
        for file, start in segments:
            with av.open(str(file)) as segment:
                if stream is None:
                    stream = container.add_stream_from_template(segment.streams.video[0], opaque=True)
                for packet in segment.demux(video=0):
                    if packet.pts is None or packet.dts is None or not packet.time_base:
                        continue  # the empty packet that ends a stream
                    offset = round(start / packet.time_base)
                    packet.pts += offset
                    packet.dts += offset
                    packet.stream = stream
                    container.mux(packet)


@contextmanager
def open_output(path: Path, video: VideoFormat) -> Iterator[OutputContainer]:
    """A container to write to. Any FFmpeg error in the block becomes an `InputError`."""
    try:
        with av.open(str(path), "w", options=dict(video.container_options)) as container:
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"it could not be written: {error.strerror}. Check the free space and the size."
        ) from None


def _filter_graph(video: VideoFormat, size: tuple[int, int], fps: Fraction) -> Graph:
    """Filters that turn a frame upright, which copies nothing, and convert it to the video's pixel format."""
    width, height = size
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(width=width, height=height, format=av.VideoFormat("rgba"), time_base=1 / fps)
    flip = graph.add("vflip")
    sink = graph.add("buffersink")
    source.link_to(flip)
    if video.pixel_format == "pal8":
        # Each frame gets its own palette, and ordered (Bayer) dithering.
        split = graph.add("split")
        sample = graph.add("scale", f"w='min(iw,{PALETTE_SAMPLE_WIDTH_PX})':h=-1:flags=neighbor")
        palette = graph.add("palettegen", "stats_mode=single:reserve_transparent=0")
        dither = graph.add("paletteuse", "new=1:dither=bayer:bayer_scale=4")
        graph.link_nodes(flip, split, dither, sink)
        split.link_to(sample, output_idx=1)
        sample.link_to(palette)
        palette.link_to(dither, input_idx=1)
    else:
        scale = graph.add("scale", "out_color_matrix=bt709:out_range=tv:flags=bilinear")
        convert = graph.add("format", video.pixel_format)
        graph.link_nodes(flip, scale, convert, sink)
    graph.configure()
    return graph
