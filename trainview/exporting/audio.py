"""Laying music under a video. It is cut to length and faded out, and the pictures are not encoded again."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from heapq import merge
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from trainview.arrays import Array
from trainview.errors import InputError, error_context
from trainview.exporting.encoders import VideoFormat, open_output

RATE_HZ = 48_000  # Opus has no other, and AAC players all take it
BITS_PER_S = 192_000
BLOCK_SAMPLES = 4800
FADE_S = 2.0
MAX_FADE_SHARE = 0.25  # of a short clip, so that most of it has the music at full volume
UNREADABLE = "it has no sound that can be read. Give an MP3, M4A, WAV, FLAC or Ogg file."


def write_soundtrack(music: Path, path: Path, video: VideoFormat, duration: float) -> None:
    """Encode the music's first `duration` seconds, with no pictures. Shorter music simply ends."""
    assert video.audio_codec
    total = round(duration * RATE_HZ)
    fade = RATE_HZ * min(FADE_S, MAX_FADE_SHARE * duration)
    written = 0
    with open_output(path, video) as container:
        stream = container.add_stream(video.audio_codec, RATE_HZ, layout="stereo", bit_rate=BITS_PER_S)
        assert isinstance(stream, av.AudioStream)
        for block in _decoded(music):
            samples = block[:, : total - written]
            remaining = total - written - np.arange(samples.shape[1])
            faded = (samples * np.minimum(remaining / fade, 1)).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(faded, format="fltp", layout="stereo")
            frame.sample_rate = RATE_HZ
            frame.time_base = Fraction(1, RATE_HZ)
            frame.pts = written
            container.mux(stream.encode(frame))
            written += frame.samples
            if written == total:
                break
        if not written:
            raise InputError(f"{music}: {UNREADABLE}")
        container.mux(stream.encode())  # flush the encoder


def mux(pictures: Path, soundtrack: Path, path: Path, video: VideoFormat) -> None:
    """Interleave a silent video and its soundtrack in one file."""
    with (
        open_output(path, video) as container,
        av.open(str(pictures)) as silent,
        av.open(str(soundtrack)) as sound,
    ):
        copies = {
            source.streams[0].type: container.add_stream_from_template(source.streams[0], opaque=True)
            for source in (silent, sound)
        }
        packets = [filter(lambda packet: packet.size, source.demux()) for source in (silent, sound)]
        for packet in merge(*packets, key=lambda packet: (packet.pts or 0) * (packet.time_base or 0)):
            assert packet.stream
            packet.stream = copies[packet.stream.type]
            container.mux(packet)


def _decoded(music: Path) -> Iterator[Array]:
    """The first audio stream in stereo at `RATE_HZ`, as blocks (2, N) from −1 to 1."""
    resampler = av.AudioResampler("fltp", "stereo", RATE_HZ, frame_size=BLOCK_SAMPLES)
    with error_context(music):
        if not music.stat().st_size or not music.is_file():
            raise InputError(UNREADABLE)
        try:
            # With only the file protocol, neither a name nor a playlist can make FFmpeg fetch anything.
            with av.open(f"file:{music.absolute()}", options={"protocol_whitelist": "file"}) as container:
                if not container.streams.audio:
                    raise InputError(UNREADABLE)
                for frame in _playable_frames(container):
                    yield from (block.to_ndarray() for block in resampler.resample(frame))
                yield from (block.to_ndarray() for block in resampler.resample(None))
        except (av.FFmpegError, ValueError):
            raise InputError(UNREADABLE) from None


def _playable_frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """As a player does, it skips packets that are not sound, such as the tags that end many MP3 files."""
    for packet in container.demux(container.streams.audio[0]):
        with suppress(av.InvalidDataError):
            yield from packet.decode()
