"""Finding a ROS 2 bag from any part of its folder. Nothing here loads rosbags."""

from pathlib import Path

from trainview.errors import InputError

METADATA = "metadata.yaml"
METADATA_KEY = b"rosbag2_bagfile_information"
HEAD_BYTES = 1000  # the key is the file's first
STORAGE_SUFFIXES = (".mcap", ".db3")
COMPRESSED_SUFFIX = ".zstd"


def whole_bag(path: Path) -> Path:
    """The bag's folder, for its metadata or one of its compressed files. Any other path is returned as it is."""
    is_part = path.name == METADATA or path.suffix.lower() == COMPRESSED_SUFFIX
    metadata = path.with_name(METADATA) if is_part else None
    if metadata is None or not (path.is_file() and metadata.is_file()):
        return path
    with metadata.open("rb") as file:
        return path.parent if METADATA_KEY in file.read(HEAD_BYTES) else path


def bag_in(folder: Path) -> Path:
    """The folder; or its one file, where the recorder was stopped before it wrote the metadata."""
    if (folder / METADATA).exists():
        return folder
    files = [file for file in folder.iterdir() if file.suffix.lower() in STORAGE_SUFFIXES]
    if len(files) > 1:
        raise InputError(
            f"it holds {len(files)} bag files, and no {METADATA}. Give one file, or run `ros2 bag reindex`."
        )
    if not files:
        raise InputError(
            f"it is a folder, and is no ROS 2 bag, which has a {METADATA}. Give one of the files in it."
        )
    return files[0]
