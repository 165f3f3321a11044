"""The roles that a column can have, and the names by which logs give each away."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from trainview.formats.logs import units
from trainview.formats.logs.units import Unit, spelling_key


@dataclass(frozen=True)
class Role:
    """What a column can mean."""

    names: str
    """Its usual names, best first, each as its `spelling_key`."""
    units: Mapping[str, Unit] = field(default_factory=dict)
    is_channel: bool = False
    """It places nothing. It is kept in its own unit, under the role's name."""


def _axis(letter: str, more: str) -> Role:
    forms = "{0} {0}pos {0}position {0}coord {0}coordinate coord{0} p{0} t{0} s{0} {0}座標 座標{0} {0}位置 位置{0}"
    return Role(f"{forms.format(letter)} {more}", units.LENGTH)


ROLES = {
    "x": _axis("x", "east easting"),
    "y": _axis("y", "north northing"),
    "z": _axis("z", "ele elev elevation alt altitude height altmsl hmsl höhe 高度 標高 高さ 海抜"),
    "lat": Role("latitude lat latitudens breitengrad 緯度 北緯", units.GEOGRAPHIC),
    "lon": Role("longitude lon lng long longitudeew längengrad 経度 東経", units.GEOGRAPHIC),
    "t": Role(
        "time t elapsedtime elapsed secondselapsed sessiontime timestamp tstamp stamp headerstamp seconds second "
        "sec secs zeit uhrzeit zeitstempel 時間 時刻 経過時間 タイム タイムスタンプ 秒 utctime timeutc utc datetime "
        "dateandtime 日時 unixtime epoch rostime simtime timeofday uptime tow gpst",
        units.TIME,
    ),
    "date": Role("date utcdate dateutc datum 日付 年月日", units.TIME),
    "hour": Role("hour hours hh 時"),
    "minute": Role("minute minutes min 分"),
    "subsecond": Role("nsec nsecs nanosec stampnanosec headerstampnanosec", units.TIME),
    "speed": Role(
        "speed groundspeed v vel velocity spd sog geschwindigkeit 速度 車速 速さ 対地速度 "
        "vx velx linearvelx linearx",
        units.SPEED,
    ),
    "sideways": Role("vy vely linearvely lineary", units.SPEED),
    "heading": Role(
        "heading yaw psi theta yawangle bearing course cog 方位 方位角 進行方向 ヨー角", units.ANGLE
    ),
    "distance": Role(
        "distance dist s lapdistance lapdist distancetraveled strecke 距離 走行距離", units.LENGTH
    ),
    "gyro": Role("yawrate omega gyroz gyro gz 角速度 ヨーレート", units.ANGULAR_RATE),
    "length": Role("length len ds länge 長さ 区間長", units.LENGTH),
    "curvature": Role("curvature kappa 曲率", units.CURVATURE),
    "width": Role("width trackwidth 幅 道幅 コース幅", units.LENGTH),
    "left": Role("wtrleft widthleft leftwidth", units.LENGTH),
    "right": Role("wtrright widthright rightwidth", units.LENGTH),
    **{f"up_{axis}": Role(f"up{axis}") for axis in "xyz"},
    **{f"q{axis}": Role(f"q{axis} orientation{axis} quat{axis} rotation{axis}") for axis in "xyzw"},
    "lap": Role(
        "lapnumber lap lapno lapnum lapindex currentlap lapcount laps episode runde 周回 周回数 ラップ"
    ),
    "throttle": Role(
        "throttle throttlepedal acceleratorpos acceleratorposition acceleratorpedal acceleratorpedalposition "
        "accelerator throttlepos throttleposition pedalpos pedalposition tps pps aps gas rthrottlepedal "
        "アクセル アクセル開度 スロットル スロットル開度",
        is_channel=True,
    ),
    "brake": Role(
        "brake brakes brakepedal brakepos brakeposition brakepressure brakepress brakepres brakepressurefront "
        "brakepressfront brakepresfront brakepressf frontbrakepressure frontbrakepress pbrakef brakefront bps "
        "brakeswitch bremse ブレーキ ブレーキ圧",
        is_channel=True,
    ),
    "steering": Role(
        "steering steeringangle steer steerangle steeringwheelangle steeringwheel steeredangle steeringpos "
        "lenkwinkel 舵角 操舵角 ステアリング ステアリング角 ハンドル角",
        is_channel=True,
    ),
    "gear": Role(
        "gear ngear gearpos gearposition currentgear calculatedgear gang ギア ギヤ ギア段 シフト",
        is_channel=True,
    ),
    "rpm": Role(
        "rpm enginerpm enginespeed engrpm motorrpm nmot drehzahl 回転数 エンジン回転数 エンジン回転",
        is_channel=True,
    ),
}
CHANNEL_UNITS = ("%", "deg", "rad", "bar", "psi", "rpm")  # that a channel's name may end in
# Names that are a unit alone.
UNIT_NAMES = {
    **dict.fromkeys(["ms", "millis", "msec", "milliseconds", "itow"], ("t", "ms")),
    "micros": ("t", "us"),
    **{name: ("speed", name) for name in ("kph", "kmh", "mph", "knots")},
}
# Words before a name that say only whose it is, or in which frame.
PREFIX = re.compile(
    "^(field|position|pose|pos|gps|gnss|odom|world|map|global|local|utm|enu|car|vehicle|robot|ego|current"
    "|transform|translation|twist|ecu|obd|can|location)"
)
BRACKETS = re.compile(r"\s*[(\[【]([^()\[\]【】]*)[)\]】]")
AXIS = re.compile(r"[(\[]([xyzXYZ])[)\]]")  # as in "G(x)": part of the name, and no unit
TOPIC = re.compile(r"^/.*?/(?=(pose|twist|header)/)")  # before a field's path, as PlotJuggler writes it
SOURCE_TAG = re.compile(r"\s\*\w+$")  # as in "RPM (rpm) *obd"


@dataclass(frozen=True)
class Meaning:
    """What a column's name says of it."""

    role: str
    rank: int
    """How far down the role's names it comes."""
    unit: str = ""
    """One that is part of the name, as in `x_mm`."""


def split_heading(heading: str) -> tuple[str, str]:
    """A heading's name, and the unit that it has in brackets: `Speed (km/h)` is `Speed` and `km/h`."""
    heading = SOURCE_TAG.sub("", heading.strip().translate(_ASCII_BRACKETS))
    heading = AXIS.sub(r" \1", heading)
    bracketed = [text.strip() for text in BRACKETS.findall(heading)]
    unit = next((text for text in reversed(bracketed) if spelling_key(text) not in units.QUALIFIERS), "")
    return BRACKETS.sub("", heading).strip() or unit, unit if spelling_key(unit) else ""


_ASCII_BRACKETS = {ord(wide): unicodedata.normalize("NFKC", wide) for wide in "（）［］"}  # noqa: RUF001


def meaning_of(name: str) -> Meaning | None:
    """Prefixes are taken off one at a time, until what is left is known."""
    key = spelling_key(TOPIC.sub("", name.lstrip("%")))
    while key not in _meanings() and PREFIX.match(key):
        key = PREFIX.sub("", key)
    return _meanings().get(key)


def role_of(name: str) -> str:
    """Empty for a name that is not known."""
    meaning = meaning_of(name)
    return meaning.role if meaning else ""


@cache
def _meanings() -> dict[str, Meaning]:
    last_rank = max(len(role.names.split()) for role in ROLES.values())
    meanings = {name: Meaning(role, last_rank, unit) for name, (role, unit) in UNIT_NAMES.items()}
    named = [(role, rank, name) for role in ROLES for rank, name in enumerate(ROLES[role].names.split())]
    for role, rank, name in named:
        for unit in CHANNEL_UNITS if ROLES[role].is_channel else ROLES[role].units:
            meanings[name + spelling_key(unit)] = Meaning(role, rank, unit)
    return meanings | {name: Meaning(role, rank) for role, rank, name in named}
