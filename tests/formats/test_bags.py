"""ROS bags, written with rosbags' own writers and read back."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Nodetype

import trainview as tv
from trainview.errors import InputError
from trainview.formats.logs import bag_files
from trainview.formats.logs.bags import read_bag

STORAGES = ["bag", "mcap", "db3"]
ODOMETRY = "nav_msgs/msg/Odometry"
POSE = "geometry_msgs/msg/PoseStamped"
TF = "tf2_msgs/msg/TFMessage"
START_S = 1_700_000_000
TIMES = np.arange(60) / 10
CIRCLE = 5 * np.exp(0.4j * TIMES)  # at 2 m/s


def build(types, kind, given):
    """A message with the `given` fields, and zeros in the rest."""
    fields = {}
    for name, (node, detail) in types.fielddefs[kind][1]:
        if node == Nodetype.NAME:
            fields[name] = build(types, detail, given.get(name, {}))
        elif node == Nodetype.ARRAY:
            fields[name] = np.zeros(detail[1])
        elif node == Nodetype.SEQUENCE:
            fields[name] = [build(types, detail[0][1], item) for item in given[name]]
        else:
            fields[name] = given.get(name, "" if detail[0] == "string" else 0)
    return types.types[kind](**fields)


def write(folder, storage, topics, compressed=False):
    """Each topic is a type and its rows. A row is a time, and the message's fields or bytes."""
    is_ros1 = storage == "bag"
    types = bag_files.standard_types(is_ros1)
    serialise = types.serialize_ros1 if is_ros1 else types.serialize_cdr
    path = folder / ("run.bag" if is_ros1 else "run")
    if is_ros1:
        writer = rosbag1.Writer(path)
        if compressed:
            writer.set_compression(writer.CompressionFormat[compressed])
    else:
        plugin = rosbag2.StoragePlugin["MCAP" if storage == "mcap" else "SQLITE3"]
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
        if compressed:
            writer.set_compression(rosbag2.CompressionMode[compressed], rosbag2.CompressionFormat.ZSTD)
    with writer:
        messages = []
        for name, (kind, rows) in topics.items():
            connection = writer.add_connection(name, kind, typestore=types)
            for time, fields in rows:
                data = fields if isinstance(fields, bytes) else serialise(build(types, kind, fields), kind)
                messages.append((connection, START_S * 10**9 + round(time * 1e9), data))
        for message in sorted(messages, key=lambda message: message[1]):
            writer.write(*message)
    return path


def lone_file(path):
    return path if path.is_file() else next(file for file in path.iterdir() if file.suffix != ".yaml")


def header(time, frame="map"):
    seconds, nanoseconds = divmod(round(time * 1e9), 10**9)
    return {"stamp": {"sec": seconds, "nanosec": nanoseconds}, "frame_id": frame}


def xy(point):
    return {"x": point.real, "y": point.imag}


def odometry(points=CIRCLE, stamps=TIMES, frame="map"):
    twist = {"twist": {"linear": {"x": 2.0}}}
    return ODOMETRY, [
        (time, {"header": header(stamp, frame), "pose": {"pose": {"position": xy(point)}}, "twist": twist})
        for time, stamp, point in zip(TIMES, stamps, points)
    ]


def poses(every=1):
    rows = [
        (time, {"header": header(time), "pose": {"position": xy(-point)}})
        for time, point in zip(TIMES, CIRCLE)
    ]
    return POSE, rows[::every]


def link(time, parent, child, point, yaw=0.0):
    transform = {"translation": xy(point), "rotation": {"z": np.sin(yaw / 2), "w": np.cos(yaw / 2)}}
    return {"header": header(time, parent), "child_frame_id": child, "transform": transform}


def read(path, topic=None):
    (record,) = read_bag(path, topic)
    return {column.name: column.values for column in record.columns}


def points_of(path, topic=None):
    values = read(path, topic)
    return values["x"] + 1j * values["y"]


@pytest.mark.parametrize(
    ("storage", "compressed"),
    [
        *((storage, False) for storage in STORAGES),
        *[("bag", "LZ4"), ("bag", "BZ2"), ("mcap", "STORAGE"), ("db3", "FILE"), ("db3", "MESSAGE")],
    ],
)
def test_a_random_path_is_read_back(tmp_path, storage, compressed):
    random = np.random.default_rng(1)
    points = random.normal(size=60) + 1j * random.normal(size=60)
    stamps = 100 + np.cumsum(random.uniform(0.01, 0.2, 60))
    path = write(tmp_path, storage, {"/odom": odometry(points, stamps)}, compressed)
    for source in [path] if compressed in ("FILE", "MESSAGE") else [path, lone_file(path)]:
        assert np.array_equal(points_of(source), points)
        assert read(source)["t"] == pytest.approx(stamps)


def test_a_database_opens_under_any_name(tmp_path):
    path = write(tmp_path, "db3", {"/odom": odometry()}).rename(tmp_path / "走行 #2 at 50%25")
    for source in (path, lone_file(path)):
        assert np.array_equal(points_of(source), CIRCLE)


def test_an_old_database_needs_no_type_definitions(tmp_path):
    path = lone_file(write(tmp_path, "db3", {"/odom": odometry()}))
    with closing(sqlite3.connect(path)) as database:
        database.executescript("DROP TABLE message_definitions; DROP TABLE schema;")
    assert np.array_equal(points_of(path), CIRCLE)


@pytest.mark.parametrize("storage", STORAGES)
def test_channels_hold_their_latest_value_and_place_nothing(tmp_path, storage):
    topics = {
        "/odom": odometry(),
        "/x": ("std_msgs/msg/Float64", [(0.95, {"data": 7.0}), (2.95, {"data": 8.0})]),
        "/drive": ("ackermann_msgs/msg/AckermannDriveStamped", [(0, {"drive": {"steering_angle": 0.25}})]),
        "/cmd_vel": ("geometry_msgs/msg/Twist", [(0, {"linear": {"x": 9.0}})]),
        "/imu": ("sensor_msgs/msg/Imu", [(0, b"damaged")]),
        "/camera": ("sensor_msgs/msg/Image", [(time, b"never decoded") for time in TIMES]),
    }
    path = write(tmp_path, storage, topics)
    (record,) = read_bag(path)
    held = [column for column in record.columns if column.name == "x"][1]
    assert np.array_equal(held.values, [np.nan] * 10 + [7] * 20 + [8] * 30, equal_nan=True)
    assert record.remarks == ["/imu cannot be read, and was left out"]
    assert [column.role for column in record.columns if column.role] == [*"txyz", "speed", "steering"]
    assert tv.load_run(path).duration == pytest.approx(5.9)


def test_the_densest_topic_is_taken_unless_one_is_named(tmp_path):
    path = write(tmp_path, "mcap", {"/amcl": poses(every=5), "/odom": odometry(), "/goal_pose": poses()})
    assert np.array_equal(points_of(path), CIRCLE)
    for name in ("amcl", "/amcl"):
        assert np.array_equal(points_of(path, name), -CIRCLE[::5])
    with pytest.raises(InputError, match=r"no messages on /other.*/amcl \(geometry_msgs/PoseStamped, 12\)"):
        read_bag(path, "/other")


def test_two_robots_are_refused(tmp_path):
    path = write(tmp_path, "bag", {"/a/odom": odometry(), "/b/odom": odometry(CIRCLE * np.exp(0.3j))})
    with pytest.raises(InputError, match=r"different paths.*--topic.*/b/odom \(nav_msgs/Odometry, 60\)"):
        read_bag(path)


def test_one_path_in_two_frames_is_clear(tmp_path):
    path = write(tmp_path, "bag", {"/a": odometry(), "/b": odometry(CIRCLE * 1j + 40, frame="odom")})
    assert np.array_equal(points_of(path), CIRCLE)


def test_a_bag_with_no_positions_lists_its_topics(tmp_path):
    path = write(tmp_path, "db3", {"/volts": ("std_msgs/msg/Float32", [(0, {})])})
    for topic in (None, "volts"):
        with pytest.raises(InputError, match=r"/volts \(std_msgs/Float32, 1\)"):
            read_bag(path, topic)


@pytest.mark.parametrize("stamps", [0 * TIMES, 0 * TIMES + 5, np.minimum(TIMES, 4), TIMES // 1])
def test_zero_or_stuck_stamps_give_way_to_the_recording_times(tmp_path, stamps):
    times = read(write(tmp_path, "bag", {"/odom": odometry(stamps=stamps)}))["t"]
    assert times - START_S == pytest.approx(TIMES, abs=1e-6)


def test_gps_messages_with_no_fix_have_no_position(tmp_path):
    rows = [
        (
            time,
            {
                "header": header(time),
                "status": {"status": -int(time < 1)},
                "latitude": 35.0,
                "longitude": 139.0,
            },
        )
        for time in TIMES
    ]
    values = read(write(tmp_path, "mcap", {"/fix": ("sensor_msgs/msg/NavSatFix", rows)}))
    assert np.array_equal(values["latitude"], [np.nan] * 10 + [35] * 50, equal_nan=True)


@pytest.mark.parametrize("storage", ["bag", "mcap"])
def test_a_chain_of_frames_is_composed(tmp_path, storage):
    moving = [
        (time, {"transforms": [link(time, "odom", "base_link", point)]}) for time, point in zip(TIMES, CIRCLE)
    ]
    fixed = [link(0, "map", "odom", 3 + 0j, np.pi / 2), link(0, "base_link", "laser", 1 + 0j)]
    path = write(tmp_path, storage, {"/tf": (TF, moving), "/tf_static": (TF, [(0, {"transforms": fixed})])})
    assert points_of(path) == pytest.approx(3 + 1j * CIRCLE)
    assert points_of(path, "tf:laser") == pytest.approx(3 + 1j * (CIRCLE + 1))


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([("map", "a/base_link"), ("map", "b/base_link")], "a/base_link, b/base_link"),
        ([("odom", "base_link"), ("base_link", "odom")], "its own ancestor"),
    ],
)
def test_unclear_frames_are_refused(tmp_path, pairs, cause):
    rows = [(time, {"transforms": [link(time, *pair, 1j) for pair in pairs]}) for time in (1, 2)]
    with pytest.raises(InputError, match=cause):
        read_bag(write(tmp_path, "mcap", {"/tf": (TF, rows)}))


@pytest.mark.parametrize(
    ("storage", "compressed", "limit", "cause"),
    [
        ("db3", False, "MAX_MESSAGES", "more than 50 messages"),
        ("bag", "BZ2", "MAX_CHUNK_BYTES", "unpacks to"),
        ("bag", "LZ4", "MAX_CHUNK_BYTES", "unpacks to"),
        ("mcap", "STORAGE", "MAX_CHUNK_BYTES", "unpacks to"),
        ("db3", "MESSAGE", "MAX_CHUNK_BYTES", "unpacks to"),
        ("db3", "FILE", "MAX_CHUNK_BYTES", "times its size"),
    ],
)
def test_limits_are_kept(tmp_path, monkeypatch, storage, compressed, limit, cause):
    path = write(tmp_path, storage, {"/odom": odometry()}, compressed)
    monkeypatch.setattr(bag_files, limit, 50)
    monkeypatch.setattr(bag_files, "MAX_COMPRESSION_RATIO", 1)
    with pytest.raises(InputError, match=cause):
        read_bag(path)


def test_a_recording_that_was_cut_off_is_told_how_to_mend(tmp_path):
    path = write(tmp_path, "bag", {"/odom": odometry()})
    before, field, after = path.read_bytes().partition(b"index_pos=")
    path.write_bytes(before + field + bytes(8) + after[8:])
    with pytest.raises(InputError, match=r"no index.*rosbag reindex"):
        read_bag(path)
    path = lone_file(write(tmp_path, "mcap", {"/odom": odometry()}))
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"no end.*mcap recover"):
        read_bag(path)


@pytest.mark.parametrize("storage", STORAGES)
def test_random_damage_gives_a_refusal_or_a_sound_record(tmp_path, storage):
    whole = lone_file(write(tmp_path, storage, {"/odom": odometry(CIRCLE[:8])})).read_bytes()
    random = np.random.default_rng(2)
    refusals = 0
    for trial in range(60):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(len(data), size=8)] = random.integers(256, size=8)
        path = tmp_path / f"{trial}.{storage}"
        path.write_bytes(data[: random.integers(len(data))] if trial % 6 == 0 else data)
        try:
            values = np.array(list(read(path).values()))
        except InputError:
            refusals += 1
        else:
            assert values.ndim == 2
            assert not np.isinf(values).any()
    assert 0 < refusals < 60


@pytest.mark.parametrize("storage", ["mcap", "db3"])
def test_any_file_of_a_compressed_bag_opens_the_bag(tmp_path, storage):
    folder = write(tmp_path, storage, {"/odom": odometry()}, "FILE")
    for path in (folder / "metadata.yaml", lone_file(folder)):
        assert tv.load_run(path).length == pytest.approx(11.8, rel=0.01)
        assert tv.load_track(path).length == pytest.approx(11.8, rel=0.01)
    (folder / "metadata.yaml").unlink()
    with pytest.raises(InputError, match="zstd -d"):
        tv.load_run(lone_file(folder))


def test_a_folder_with_no_metadata_opens_only_if_it_has_one_bag_file(tmp_path):
    folder = write(tmp_path, "db3", {"/odom": odometry()})
    (folder / "metadata.yaml").unlink()
    assert tv.load_run(folder).duration == pytest.approx(5.9)
    (folder / "run_1.db3").touch()
    with pytest.raises(InputError, match="2 bag files"):
        tv.load_run(folder)
    with pytest.raises(InputError, match="Give one of the files in it"):
        tv.load_run(tmp_path)


@pytest.mark.parametrize("stamps", [TIMES + START_S * (TIMES > 2), 1 + TIMES % 4], ids=["set", "reset"])
def test_stamps_that_leap_give_way_to_the_times_of_recording(tmp_path, stamps):
    run = tv.load_run(write(tmp_path, "mcap", {"/odom": odometry(stamps=stamps)}))
    assert run.duration == pytest.approx(5.9)


def test_two_frames_on_one_topic_are_not_mixed(tmp_path):
    _, others = odometry(CIRCLE + 30, frame="odom")
    path = write(tmp_path, "mcap", {"/odom": (ODOMETRY, odometry()[1] + others[::2])})
    np.testing.assert_allclose(points_of(path), CIRCLE)
    assert "only in map" in tv.load_run(path).note


def test_a_topic_that_never_moves_is_refused_with_the_others(tmp_path):
    path = write(tmp_path, "mcap", {"/odom": odometry(0 * CIRCLE), "/pose": poses(every=5)})
    with pytest.raises(InputError, match=r"/odom never moved.*/pose"):
        tv.load_run(path)
