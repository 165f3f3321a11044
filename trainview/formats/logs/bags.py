"""A ROS bag as a record: the path from one topic, and channels from the simple topics beside it."""

import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs import bag_messages
from trainview.formats.logs.bag_files import MAX_MESSAGES, Bag, Topic, open_bag
from trainview.formats.logs.bag_messages import (
    CHANNELS,
    ORIENTATION,
    PATH_GROUPS,
    PATHS,
    POSE,
    SPEED,
    TF,
    Quantity,
)
from trainview.formats.logs.cells import MAX_VALUE
from trainview.formats.logs.record import Column, Record

MIN_RIVAL_SHARE = 0.6  # of the densest topic's count: 20 Hz rivals 30 Hz, and 10 Hz does not rival 20 Hz
# Root mean square, over the extent: more than noise, and less than between two cars.
MAX_PATH_DIFFERENCE = 0.02
MIN_RISING_STAMPS = 0.98  # of the steps: with fewer, the stamps are stuck
MAX_STEP_BACK_S = (
    1  # of a stamp. Messages come out of order by less; a simulator that is reset goes back by more
)
MAX_LEAP_S = 3600  # of a stamp, beyond the whole recording: the robot has set its clock
MAX_CHANNEL_TOPICS = 40  # each adds up to six columns
MAX_LISTED = 20  # topics or frames, in a refusal
GOAL = re.compile(r"goal|initial_?pose|setpoint|target", re.IGNORECASE)  # poses at which the vehicle is not
BODY_FRAMES = ("base_footprint", "base_link")  # as REP 105 and REP 120 name a robot's body


@dataclass(frozen=True, eq=False)
class Series:
    """The messages of one topic, or the transforms of one frame."""

    name: str
    frame: str
    """The frame in which its positions are given."""
    quantities: Sequence[Quantity]
    rows: Array
    """(N, 2 + K): when each was recorded, its header's stamp, and its K quantities."""

    @property
    def recorded(self) -> Array:
        return self.rows[:, 0]

    @property
    def values(self) -> Array:
        return self.rows[:, 2:]


def read_bag(path: Path, topic: str | None = None) -> list[Record]:
    """A row for each message of the path's topic. `topic` may also name a frame, as in `/tf:base_link`."""
    name, _, frame = (topic or "").partition(":")
    with open_bag(path) as bag:
        candidates = [_named_topic(bag, name)] if name else _likely_topics(bag)
        if candidates[0].kind == TF:
            series = _read_frame_chain(bag, candidates[0], frame)
        else:
            series, *rivals = _read_paths(bag, candidates)
            if _stands_still(series) and sum(map(_has_positions, bag.topics)) > 1:
                raise _refusal(bag, f"{series.name:.80} never moved")
            for rival in rivals:
                if not _is_same_path(series, rival):
                    raise _refusal(bag, f"{series.name:.80} and {rival.name:.80} tell different paths")
        channels, remarks = _read_channels(bag, series.recorded)

    times = _header_times(series)
    if times is None:
        times = series.recorded
        remarks.append(
            "its header stamps are zero or stuck, or leap, so the times are those of the recording"
        )
    columns = [Column("t", times, "s", "t"), *_path_columns(series), *channels]
    return [Record(columns, logger=f"ROS {1 if bag.is_ros1 else 2} bag, {series.name}", remarks=remarks)]


def _named_topic(bag: Bag, name: str) -> Topic:
    named = [topic for topic in bag.topics if topic.name.lstrip("/") == name.lstrip("/")]
    if not named:
        raise _refusal(bag, f"it has no messages on {name:.80}")
    if not _has_positions(named[0]):
        raise _refusal(bag, f"{name:.80} holds no positions")
    return named[0]


def _likely_topics(bag: Bag) -> list[Topic]:
    """The densest topic of the best group of types, and those that are about as dense."""
    usable = [topic for topic in bag.topics if topic.count > 1 and not GOAL.search(topic.name)]
    for kinds in (*PATH_GROUPS, [TF]):
        topics = [topic for topic in usable if topic.kind in kinds and not _is_static(topic)]
        dense = [topic for topic in topics if topic.count >= MIN_RIVAL_SHARE * topics[0].count]
        if TF in kinds and len(dense) > 1:
            raise _refusal(bag, "several of its topics hold transforms")
        if dense:
            return dense
    raise _refusal(bag, "it has no topic of odometry, poses, GPS fixes or transforms")


def _has_positions(topic: Topic) -> bool:
    return topic.kind in PATHS or topic.kind == TF


def _is_static(topic: Topic) -> bool:
    return topic.kind == TF and topic.name.endswith("tf_static")


def _refusal(bag: Bag, cause: str) -> InputError:
    """With the bag's topics, those that can be chosen first."""
    topics = sorted(bag.topics, key=_has_positions, reverse=True)
    if not topics:
        return InputError("it holds no messages. Record it again, with an odometry or pose topic.")
    listed = _listed([f"{topic.name:.80} ({topic.kind:.60}, {topic.count:,})" for topic in topics])
    remedy = (
        "Choose with --topic, or topic=" if _has_positions(topics[0]) else "Record one that has positions"
    )
    return InputError(f"{cause}. {remedy}. Its topics are {listed}.")


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else ""
    return ", ".join(items[:MAX_LISTED]) + more


def _as_rows(numbers: Sequence[float], width: int) -> Array:
    """(N, width), with NaN for what is infinite or absurdly large."""
    rows = np.array(numbers).reshape(-1, width)
    return np.where(np.abs(rows) <= MAX_VALUE, rows, np.nan)


def _read_paths(bag: Bag, topics: Sequence[Topic]) -> list[Series]:
    """Several publishers may share a topic, each with its own frame. The frame with most messages is taken."""
    numbers: dict[Topic, dict[str, array[float]]] = defaultdict(lambda: defaultdict(lambda: array("d")))
    for topic, recorded, data in bag.messages(topics):
        message = bag.decode(topic, data)
        row = (recorded, bag_messages.stamp(message), *PATHS[topic.kind].values(message))
        numbers[topic][message.header.frame_id.lstrip("/")].extend(row)
    paths = []
    for topic in topics:
        if topic not in numbers:
            raise InputError(f"its index lists messages on {topic.name:.80} that it lacks. Copy it again.")
        quantities = PATHS[topic.kind].quantities
        frame, rows = max(numbers[topic].items(), key=lambda item: len(item[1]))
        name = topic.name if len(numbers[topic]) == 1 else f"{topic.name}, only in {frame:.80}"
        paths.append(Series(name, frame, quantities, _as_rows(rows, 2 + len(quantities))))
    return paths


def _stands_still(series: Series) -> bool:
    return bool((series.values[:, :2] == series.values[0, :2]).all())


def _is_same_path(series: Series, rival: Series) -> bool:
    """Whether the two are in one place at each time.

    Paths in different frames are first aligned rigidly, by Procrustes analysis on points as complex numbers.
    """
    points, other = (path.values[:, 0] + 1j * path.values[:, 1] for path in (series, rival))
    is_known = np.isfinite(points)
    is_other_known = np.isfinite(other)
    if not is_known.any() or not is_other_known.any():
        return bool(is_known.any())
    points = points[is_known]
    other = np.interp(series.recorded[is_known], rival.recorded[is_other_known], other[is_other_known])
    if series.frame != rival.frame and series.quantities[0].unit == "m":
        points = points - points.mean()
        other = other - other.mean()
        other = other * np.exp(1j * np.angle(np.vdot(other, points)))
    extent = np.hypot(np.ptp(points.real), np.ptp(points.imag))
    difference = np.sqrt(np.mean(np.abs(points - other) ** 2))
    return bool(difference <= MAX_PATH_DIFFERENCE * extent)


def _read_frame_chain(bag: Bag, topic: Topic, frame: str) -> Series:
    """A frame's pose in the root of its tree, at the times of the densest link between them.

    Each other link holds its latest transform.
    """
    links = _read_links(
        bag, [topic, *(other for other in bag.topics if _is_static(other) and other is not topic)]
    )
    frame = frame.lstrip("/") or _body_frame(links)
    if frame not in links:
        unclear = f"it is not clear which frame of {topic.name:.80} is the vehicle's"
        cause = f"it has no transform to {frame:.80}" if frame else unclear
        raise InputError(
            f"{cause}. Choose with --topic {topic.name:.80}:FRAME. Its frames are {_listed(sorted(links))}."
        )
    chain = _chain(links, frame)
    densest = max(chain, key=lambda link: len(link.rows))
    positions = np.zeros((len(densest.rows), 3))
    orientations = Rotation.identity(len(densest.rows))
    for link in chain:
        latest = np.maximum(np.searchsorted(link.recorded, densest.recorded, "right") - 1, 0)
        poses = link.values if link is densest else link.values[latest]
        rotations = Rotation.from_quat(poses[:, 3:])
        positions = rotations.apply(positions) + poses[:, :3]
        orientations = rotations * orientations
    root = chain[-1].frame
    rows = np.c_[densest.rows[:, :2], positions, orientations.as_quat()]
    return Series(f"{topic.name}, {frame} in {root}", root, POSE, rows)


def _read_links(bag: Bag, topics: Sequence[Topic]) -> dict[str, Series]:
    """Each frame's valid transforms to its parent. Of several parents, the most frequent is taken."""
    numbers: dict[tuple[str, str], array[float]] = defaultdict(lambda: array("d"))
    for topic, recorded, data in bag.messages(topics):
        for link in bag.decode(topic, data).transforms:
            frames = link.child_frame_id.lstrip("/"), link.header.frame_id.lstrip("/")
            numbers[frames].extend((recorded, bag_messages.stamp(link), *bag_messages.transform(link)))
    links = {}
    for child, parent in sorted(numbers, key=lambda frames: len(numbers[frames])):
        rows = _as_rows(numbers[child, parent], 2 + len(POSE))
        has_rotation = np.linalg.norm(rows[:, -4:], axis=1) > 0
        rows = rows[np.isfinite(rows).all(axis=1) & has_rotation]
        if len(rows):
            links[child] = Series(child, parent, POSE, rows)
    return links


def _chain(links: Mapping[str, Series], frame: str) -> list[Series]:
    """The links from a frame up to its root."""
    chain: dict[str, Series] = {}
    while frame in links:
        if frame in chain:
            raise InputError(f"its frame {frame:.80} is its own ancestor. Choose another --topic.")
        chain[frame] = links[frame]
        frame = links[frame].frame
    return list(chain.values())


def _body_frame(links: Mapping[str, Series]) -> str:
    """The only frame with a body's usual name, or else the only frame. It is empty where that is unclear."""
    bodies = {frame for frame in links if frame.endswith(BODY_FRAMES)} or set(links)
    topmost = [frame for frame in bodies if links[frame].frame not in bodies]
    is_named = all(frame.endswith(BODY_FRAMES) for frame in bodies)
    return topmost[0] if len(topmost) == 1 and (is_named or len(bodies) == 1) else ""


def _header_times(series: Series) -> Array | None:
    """The headers' stamps, with NaN for a rare zero. None if they are no clock."""
    stamps = series.rows[:, 1]
    is_rising = np.diff(stamps) > 0
    if np.count_nonzero(is_rising) < MIN_RISING_STAMPS * len(is_rising):
        return None
    # A simulator's clock really starts at zero.
    starts_at_zero = len(stamps) > 1 and 0 < stamps[1] <= 10 * np.median(np.diff(stamps))
    is_unset = stamps == 0
    is_unset[0] &= not starts_at_zero
    steps = np.diff(stamps[~is_unset])
    if (steps < -MAX_STEP_BACK_S).any() or (steps > np.ptp(series.recorded) + MAX_LEAP_S).any():
        return None
    return np.where(is_unset, np.nan, stamps)


def _path_columns(series: Series) -> list[Column]:
    """Publishers leave what they do not know at its default, so a speed or orientation that is so is left out."""
    values = dict(zip(series.quantities, series.values.T))
    unset = []
    if SPEED in values and not values[SPEED].any():
        unset.append(SPEED)
    if not any(values[part].any() for part in ORIENTATION[:3] if part in values):
        unset.extend(ORIENTATION)
    return [
        Column(quantity.name, column, quantity.unit, quantity.role)
        for quantity, column in values.items()
        if quantity not in unset
    ]


def _read_channels(bag: Bag, times: Array) -> tuple[list[Column], list[str]]:
    """The simple topics, and remarks on those that were left out.

    At each of the `times` of recording, (N,), a channel has its latest value: a zero-order hold.
    """
    topics: list[Topic] = []
    left_out = []
    for topic in reversed(bag.topics):
        if topic.kind in CHANNELS:
            count = topic.count + sum(other.count for other in topics)
            if len(topics) < MAX_CHANNEL_TOPICS and count <= MAX_MESSAGES:
                topics.append(topic)
            else:
                left_out.append(topic.name)
    remarks = [f"it has too many channels, so these were left out: {_listed(left_out)}"] if left_out else []
    messages: dict[Topic, list[tuple[float, bytes]]] = defaultdict(list)
    for topic, recorded, data in bag.messages(topics) if topics else ():
        messages[topic].append((recorded, data))
    columns = []
    for topic in sorted(messages, key=lambda topic: topic.name):
        try:
            columns += _held_columns(bag, topic, messages[topic], times)
        except InputError:
            remarks.append(f"{topic.name} cannot be read, and was left out")
    return columns, remarks


def _held_columns(
    bag: Bag, topic: Topic, messages: Sequence[tuple[float, bytes]], times: Array
) -> list[Column]:
    """Only the messages that are the latest at one of the times are decoded. Before the first, values are NaN."""
    extractor = CHANNELS[topic.kind]
    width = len(extractor.quantities)
    latest = np.searchsorted([recorded for recorded, _ in messages], times, "right") - 1
    needed, rows = np.unique(latest, return_inverse=True)
    numbers = array("d")
    for index in needed:
        numbers.extend(
            extractor.values(bag.decode(topic, messages[index][1])) if index >= 0 else [np.nan] * width
        )
    return [
        Column(f"{topic.name.lstrip('/')} {quantity.name}".strip(), values, quantity.unit, quantity.role)
        for quantity, values in zip(extractor.quantities, _as_rows(numbers, width)[rows].T)
    ]
