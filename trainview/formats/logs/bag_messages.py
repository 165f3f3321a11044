"""What is taken from each type of ROS message."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import hypot, nan

from trainview.formats.logs.bag_files import Message

TF = "tf2_msgs/TFMessage"
NUMBER_TYPES = "Bool Float32 Float64 Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64"


@dataclass(frozen=True)
class Quantity:
    """A column that a message gives. With no role it is only a channel, whatever its name."""

    name: str
    unit: str = ""
    role: str = ""


@dataclass(frozen=True)
class Extractor:
    """A message type's quantities, and the function that gives their values in that order."""

    quantities: tuple[Quantity, ...]
    values: Callable[[Message], tuple[float, ...]]


POSITION = tuple(Quantity(axis, "m", axis) for axis in "xyz")
ORIENTATION = tuple(Quantity(f"q{axis}", "", f"q{axis}") for axis in "xyzw")
POSE = POSITION + ORIENTATION
SPEED = Quantity("speed", "m/s", "speed")
FIX = (
    Quantity("latitude", "deg", "lat"),
    Quantity("longitude", "deg", "lon"),
    Quantity("altitude", "m", "z"),
)
TWIST = (Quantity("linear.x", "m/s"), Quantity("angular.z", "rad/s"))
DRIVE = (Quantity("steering_angle", "rad", "steering"), Quantity("speed", "m/s"))
IMU = (
    *(Quantity(f"linear_acceleration.{axis}", "m/s²") for axis in "xyz"),
    *(Quantity(f"angular_velocity.{axis}", "rad/s") for axis in "xyz"),
)


def stamp(message: Message) -> float:
    """The header's time, in seconds."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec / 1e9)


def transform(message: Message) -> tuple[float, ...]:
    """The `POSE` of a TransformStamped."""
    rotation = message.transform.rotation
    return *_xyz(message.transform.translation), *_xyz(rotation), rotation.w


def _xyz(vector: Message) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z


def _pose(pose: Message) -> tuple[float, ...]:
    return *_xyz(pose.position), *_xyz(pose.orientation), pose.orientation.w


def _odometry(message: Message) -> tuple[float, ...]:
    twist = message.twist.twist
    return *_pose(message.pose.pose), hypot(twist.linear.x, twist.linear.y), twist.angular.z


def _fix(message: Message) -> tuple[float, ...]:
    has_fix = message.status.status >= 0
    return (message.latitude, message.longitude, message.altitude) if has_fix else (nan, nan, nan)


def _twist(twist: Message) -> tuple[float, ...]:
    return twist.linear.x, twist.angular.z


def _drive(drive: Message) -> tuple[float, ...]:
    return drive.steering_angle, drive.speed


def _imu(message: Message) -> tuple[float, ...]:
    return *_xyz(message.linear_acceleration), *_xyz(message.angular_velocity)


# The types that say where a vehicle is, in groups, the best group first.
PATH_GROUPS: tuple[Mapping[str, Extractor], ...] = (
    {
        "nav_msgs/Odometry": Extractor((*POSE, SPEED, Quantity("yaw rate", "rad/s")), _odometry),
        "geometry_msgs/PoseStamped": Extractor(POSE, lambda message: _pose(message.pose)),
        "geometry_msgs/PoseWithCovarianceStamped": Extractor(POSE, lambda message: _pose(message.pose.pose)),
    },
    {"sensor_msgs/NavSatFix": Extractor(FIX, _fix)},
    {"geometry_msgs/TransformStamped": Extractor(POSE, transform)},
)
PATHS = {kind: extractor for group in PATH_GROUPS for kind, extractor in group.items()}
CHANNELS = {
    "geometry_msgs/Twist": Extractor(TWIST, _twist),
    "geometry_msgs/TwistStamped": Extractor(TWIST, lambda message: _twist(message.twist)),
    "ackermann_msgs/AckermannDrive": Extractor(DRIVE, _drive),
    "ackermann_msgs/AckermannDriveStamped": Extractor(DRIVE, lambda message: _drive(message.drive)),
    "sensor_msgs/Imu": Extractor(IMU, _imu),
    **{
        f"std_msgs/{name}": Extractor((Quantity(""),), lambda message: (message.data,))
        for name in NUMBER_TYPES.split()
    },
}
