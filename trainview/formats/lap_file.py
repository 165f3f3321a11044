"""The saved lap format: one line of text, which is both a lap's file and the way to share it.

    trainview-lap:1:<header>:<samples>

Both parts are zlib streams in URL-safe Base64. The header is JSON. The samples are five rows of little-endian 32-bit
integers (time, x, y, z and heading). They are delta-coded and byte-shuffled, so that they compress well.
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Interval, Len, MaxLen

from trainview.arrays import Array
from trainview.errors import InputError, require_max_size
from trainview.options.bounds import Coordinate, Metres
from trainview.options.validation import validated

SUFFIX = ".lap"
PREFIX = "trainview-lap"
VERSION = "1"
# The units of the samples:
TICK_S = 1 / 24_000
POSITION_STEP_CARS = 1e-3
HEADING_STEP_RAD = 2e-3
CHANNELS = 5
LANDMARKS = 24
MAX_BYTES = 8_000_000
MAX_HEADER_BYTES = 10_000
MAX_SAMPLES = 1_000_000
DAMAGED = "it is damaged or cut short. Copy the whole line again."


@dataclass(frozen=True, kw_only=True)
class LapHeader:
    """Who drove a lap, how fast, and on which road."""

    track: Annotated[str, MaxLen(200)]
    """Its name, which is only for people to read."""
    preset: Annotated[str, MaxLen(40)]
    driver: Annotated[str, MaxLen(40)]
    time: Annotated[float, Interval(ge=0.01, le=1e5)]
    car_length: Metres
    width: Metres
    origin: tuple[Coordinate, Coordinate, Coordinate]
    landmarks: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Len(LANDMARKS, LANDMARKS)]
    """Evenly spaced places on the road, in car lengths from the origin. By these the track is known again."""


def encode(header: LapHeader, samples: Array) -> str:
    """The line of text, for whole-number samples of shape (N, 5)."""
    deltas = np.ascontiguousarray(np.diff(samples, axis=0, prepend=0).T, "<i4")
    shuffled = deltas.view(np.uint8).reshape(CHANNELS, -1, 4).transpose(0, 2, 1)
    header_json = json.dumps(asdict(header), separators=(",", ":"))
    return ":".join([PREFIX, VERSION, _packed(header_json.encode()), _packed(shuffled.tobytes())])


def read_line(path: Path) -> str:
    require_max_size(path, MAX_BYTES, "Check that it is a saved lap.")
    # PowerShell redirects to UTF-16, which is this ASCII with zeros between.
    return path.read_bytes().decode("ascii", "ignore").replace("\0", "")


def unwrapped(text: str) -> str:
    """The line without the breaks and quotation marks that mail and chat add."""
    return "".join(text.split()).strip("`'\"\ufeff")


def decode_header(line: str) -> LapHeader:
    prefix, version, *parts = [*line.split(":"), ""]
    if prefix != PREFIX:
        raise InputError(f"it is not a saved lap, which starts with {PREFIX}. Copy the whole line.")
    if version != VERSION and version.isdecimal():
        raise InputError(f"it is a lap of format {version[:9]}, from a newer trainview. Upgrade to open it.")
    try:
        header, _samples, _end = parts
        return validated(LapHeader, json.loads(_unpacked(header, MAX_HEADER_BYTES)))
    except (InputError, ValueError, AttributeError, RecursionError):
        raise InputError(DAMAGED) from None


def decode_samples(line: str, header: LapHeader) -> Array:
    """The samples, (N, 5), in the format's own units."""
    try:
        data = _unpacked(line.rpartition(":")[2], 4 * CHANNELS * MAX_SAMPLES)
        shuffled = np.frombuffer(data, np.uint8).reshape(CHANNELS, 4, -1)
    except ValueError:
        raise InputError(DAMAGED) from None
    deltas = np.ascontiguousarray(shuffled.transpose(0, 2, 1)).view("<i4")[..., 0]
    samples = deltas.T.cumsum(axis=0, dtype=float)
    ticks = samples[:, 0]
    if len(ticks) < 2 or ticks[0] != 0 or np.diff(ticks).min() <= 0:
        raise InputError(DAMAGED)
    moves = np.ptp(samples[:, 1:3], axis=0).any()
    if not moves or abs(ticks[-1] * TICK_S - header.time) >= TICK_S:
        raise InputError(DAMAGED)
    return samples


def _packed(data: bytes) -> str:
    return urlsafe_b64encode(zlib.compress(data, 9)).decode()


def _unpacked(part: str, max_bytes: int) -> bytes:
    """Raises ValueError if the part is cut short, or would expand past `max_bytes`."""
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(urlsafe_b64decode(part.rstrip("=") + "=="), max_bytes)
    except zlib.error as error:
        raise ValueError from error
    if not stream.eof:
        raise ValueError
    return data
