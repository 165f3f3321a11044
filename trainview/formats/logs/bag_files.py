"""ROS 1 and ROS 2 bags as topics and messages, through rosbags."""

import bz2
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from typing import Any, BinaryIO
from unittest.mock import patch
from urllib.parse import quote

from lz4.frame import LZ4FrameDecompressor
from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Connection
from rosbags.interfaces.typing import RPath
from rosbags.rosbag2 import storage_mcap
from rosbags.rosbag2.reader import DirectoryReader
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from trainview.errors import InputError

Message = Any
"""Its class is made at run time, from its type's definition."""

MAX_MESSAGES = 2_000_000  # in one reading, which then takes about a minute
MAX_CHUNK_BYTES = 256_000_000  # unpacked. Recorders write chunks of about 1 MB, or of one picture
MAX_COMPRESSION_RATIO = 100  # of a whole file. Sensors' data packs to a tenth at best
ZSTD = vars(storage_mcap)["zstd"]  # the standard library's module or its backport, as rosbags has chosen
# Types that not every distribution has. A bag's own definitions are never used, because rosbags compiles them.
EXTRA_TYPES = {
    "tf2_msgs/msg/TFMessage": "geometry_msgs/TransformStamped[] transforms",
    "ackermann_msgs/msg/AckermannDrive": (
        "float32 steering_angle\nfloat32 steering_angle_velocity\nfloat32 speed\nfloat32 acceleration\nfloat32 jerk"
    ),
    "ackermann_msgs/msg/AckermannDriveStamped": "std_msgs/Header header\nackermann_msgs/AckermannDrive drive",
}
# Words in an error from rosbags, and the refusal for each.
CAUSES = {
    "not indexed": "it has no index, because its recording was cut off. Mend it with `rosbag reindex`.",
    "end magic": "it has no end, because its recording or copying was cut off. Mend it with `mcap recover`.",
    "magic is invalid": "it does not start as a ROS bag does. Give a bag, or correct its suffix.",
    "Profile is not": "it is an MCAP file that ROS 2 did not write. Convert it to a ROS bag, or export a CSV file.",
    "files are missing": "a file that its metadata.yaml lists is missing. Copy the whole folder, or give one file.",
    "metadata": "its metadata.yaml is damaged. Mend it with `ros2 bag reindex`, or give the .mcap or .db3 file.",
    "not supported": "its version, compression or encryption is not supported. Save it again as a plain bag.",
}
DAMAGED = "it is damaged or cut short. Copy it again, or mend it with `rosbag reindex` or `mcap recover`."


@dataclass(frozen=True, eq=False)
class Topic:
    """The messages of one name and type, from all their publishers."""

    name: str
    message_type: str
    connections: Sequence[Connection]

    @property
    def kind(self) -> str:
        """Its type as ROS 1 writes it, such as `nav_msgs/Odometry`."""
        return self.message_type.replace("/msg/", "/")

    @property
    def count(self) -> int:
        return sum(connection.msgcount for connection in self.connections)


@dataclass(frozen=True, eq=False)
class Bag:
    """An open bag."""

    topics: Sequence[Topic]
    """Those that have messages, the densest first."""
    is_ros1: bool
    _read: Callable[[list[Connection]], Iterable[tuple[Connection, int, bytes]]]

    def messages(self, topics: Sequence[Topic]) -> Iterator[tuple[Topic, float, bytes]]:
        """Each message of the topics, still serialised, with the time in seconds at which it was recorded."""
        too_many = InputError(
            f"it has more than {MAX_MESSAGES:,} messages to read. Keep only the part that you need."
        )
        if sum(topic.count for topic in topics) > MAX_MESSAGES:
            raise too_many
        by_id = {connection.id: topic for topic in topics for connection in topic.connections}
        connections = [connection for topic in topics for connection in topic.connections]
        with _refusing_damage():
            for number, (connection, nanoseconds, data) in enumerate(self._read(connections)):
                if number == MAX_MESSAGES:  # the index may understate the count
                    raise too_many
                yield by_id[connection.id], nanoseconds / 1e9, data

    def decode(self, topic: Topic, data: bytes) -> Message:
        types = standard_types(self.is_ros1)
        deserialise = types.deserialize_ros1 if self.is_ros1 else types.deserialize_cdr
        try:
            return deserialise(data, topic.message_type)
        except Exception:  # the generated parsers raise whatever the bad bytes lead to
            raise InputError(
                f"a message of {topic.name:.80} is damaged, or is no standard {topic.kind}. "
                "Copy the bag again, or choose another --topic."
            ) from None


class _DatabaseReader(Sqlite3Reader):
    """rosbags puts the path into a URI as it is, where `#`, `?` and `%` have other meanings."""

    def __init__(self, path: RPath) -> None:
        super().__init__(Path(quote(str(path), safe="/\\:")))


class _FolderReader(DirectoryReader):
    STORAGE_PLUGINS = MappingProxyType({"mcap": storage_mcap.McapReader, "sqlite3": _DatabaseReader})


ROS2_READERS: dict[str, type[_FolderReader | _DatabaseReader | storage_mcap.McapReader]] = {
    "dir": _FolderReader,
    ".db3": _DatabaseReader,
    ".mcap": storage_mcap.McapReader,
}


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    """A `.bag`, `.mcap` or `.db3` file, or the folder of a ROS 2 bag."""
    storage = "dir" if path.is_dir() else path.suffix.lower()
    is_ros1 = storage == ".bag"
    with _bounded_decompression():
        with _refusing_damage():
            reader = rosbag1.Reader(path) if is_ros1 else ROS2_READERS[storage](path)
            reader.open()
        with closing(reader):
            with _refusing_damage():
                topics = _topics(reader.connections)
            yield Bag(topics, is_ros1, reader.messages)


@cache
def standard_types(is_ros1: bool) -> Typestore:
    """The types that are read have kept one layout through all the distributions of each ROS."""
    types = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    for name, definition in EXTRA_TYPES.items():
        if name not in types.types:
            types.register(get_types_from_msg(definition, name))
    return types


def _topics(connections: Iterable[Connection]) -> list[Topic]:
    groups: dict[tuple[str, str], list[Connection]] = {}
    for connection in connections:
        if connection.msgcount > 0:
            groups.setdefault((str(connection.topic), str(connection.msgtype)), []).append(connection)
    topics = [Topic(name, message_type, group) for (name, message_type), group in groups.items()]
    return sorted(topics, key=lambda topic: (-topic.count, topic.name))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """On a damaged file, rosbags also lets through the errors of struct, SQLite and each decompressor."""
    try:
        yield
    except (InputError, PermissionError):
        raise
    except Exception as error:
        refusal = next((refusal for words, refusal in CAUSES.items() if words in str(error)), DAMAGED)
        raise InputError(refusal) from None


@contextmanager
def _bounded_decompression() -> Iterator[None]:
    """rosbags unpacks with no limit, so a small file could fill the memory or the disk.

    It has no setting for this, so its decompressors are replaced while a bag is open.
    """
    lz4 = partial(_decompress, LZ4FrameDecompressor)
    zstd = partial(_decompress, ZSTD.ZstdDecompressor)
    with (
        patch.dict(rosbag1.reader.decompressors, lz4=lz4, bz2=partial(_decompress, bz2.BZ2Decompressor)),
        patch.dict(storage_mcap.DECOMPRESSORS, lz4=lz4, zstd=zstd),
        patch.object(rosbag2.reader, "zstd", SimpleNamespace(decompress=zstd, open=_open_compressed)),
    ):
        yield


def _open_compressed(file: BinaryIO, mode: str) -> Any:
    """A file of a bag that is compressed whole. rosbags unpacks it into a temporary folder."""
    max_bytes = MAX_CHUNK_BYTES + MAX_COMPRESSION_RATIO * os.fstat(file.fileno()).st_size
    with ZSTD.open(file, mode) as trial:
        if trial.seek(max_bytes) == max_bytes:
            raise InputError(
                f"it unpacks to more than {MAX_COMPRESSION_RATIO} times its size. Save it again with no compression."
            )
    file.seek(0)
    return ZSTD.open(file, mode)


def _decompress(decompressor: Callable[[], Any], data: bytes, _stated_size: int = 0) -> bytes:
    chunk: bytes = decompressor().decompress(data, max_length=MAX_CHUNK_BYTES)
    if len(chunk) == MAX_CHUNK_BYTES:
        raise InputError(
            f"a chunk of it unpacks to {MAX_CHUNK_BYTES // 10**6} MB or more. Save it again with smaller chunks."
        )
    return chunk
