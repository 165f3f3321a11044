"""Units, and the ways in which logs spell them."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import pi

import numpy as np

from trainview.arrays import Array

DEGREE = pi / 180
DAY_S = 86_400
MAX_SPAN_RAD = 7  # a heading with no unit that spans more than this is in degrees
# A few Western letters in a file of numbers are also valid Shift-JIS, and are then read as these.
WESTERN_LETTERS = str.maketrans({"ｰ": "°", "ｵ": "µ", "ｲ": "²", "\ue490": "öh", "舅": "än"})


@dataclass(frozen=True)
class Unit:
    """`size` is in metres, seconds and radians; or in degrees, for latitude and longitude."""

    symbol: str
    size: float
    unpack: Callable[[Array], Array] | None = None
    """For a number whose digits are sexagesimal fields, such as hhmmss: its plain value."""

    def to_base(self, values: Array) -> Array:
        plain = self.unpack(values) if self.unpack else values
        return plain if self.size == 1 else plain * self.size


@lru_cache(maxsize=4096)
def spelling_key(text: str) -> str:
    """Lower-case letters and digits alone, so that spellings of one name or unit compare equal."""
    text = text.translate(WESTERN_LETTERS)
    text = unicodedata.normalize("NFKC", text).lower().replace("°", "deg").replace("%", "pct")
    return re.sub(r"[\W_]", "", text)


def full_turn(headings: Array, symbol: str) -> float:
    """360 or 2π, by the headings' unit; or by their span, if that is not known."""
    unit = ANGLE.get(spelling_key(symbol))
    in_degrees = unit.symbol == "deg" if unit else np.ptp(headings) > MAX_SPAN_RAD
    return 360 if in_degrees else 2 * pi


def _seconds_from_hhmmss(values: Array) -> Array:
    """Any digits before them are a date."""
    return values // 10_000 % 100 * 3600 + values // 100 % 100 * 60 + values % 100


def _degrees_from_ddmm(values: Array) -> Array:
    degrees, minutes = np.divmod(np.abs(values), 100)
    return np.sign(values) * (degrees + minutes / 60)


def _spelt(*rows: tuple[Unit, str]) -> dict[str, Unit]:
    return {
        spelling_key(text): unit for unit, spellings in rows for text in (unit.symbol, *spellings.split())
    }


# Each table goes by `spelling_key`, so `ms` is a millisecond for a time and m/s for a speed.
LENGTH = _spelt(
    (Unit("m", 1), "meter meters metre metres メートル"),
    (Unit("mm", 1e-3), "millimeter millimeters millimetre millimetres ミリ ミリメートル"),
    (Unit("cm", 0.01), "centimeter centimeters centimetre centimetres センチ センチメートル"),
    (Unit("dm", 0.1), ""),
    (Unit("km", 1e3), "kilometer kilometers kilometre kilometres キロ キロメートル"),
    (Unit("in", 0.0254), "inch inches インチ"),
    (Unit("ft", 0.3048), "foot feet フィート"),
    (Unit("yd", 0.9144), "yard yards"),
    (Unit("mi", 1609.344), "mile miles マイル"),
)
TIME = _spelt(
    (Unit("s", 1), "sec secs second seconds sek 秒 unixtime unix epoch"),
    (Unit("ms", 1e-3), "msec millis millisecond milliseconds ミリ秒"),
    (Unit("µs", 1e-6), "us usec micros microsecond microseconds マイクロ秒"),
    (Unit("ns", 1e-9), "nsec nanos nanosecond nanoseconds ナノ秒"),
    (Unit("min", 60), "mins minute minutes 分"),
    (Unit("h", 3600), "hr hour hours 時間"),
    (Unit("days", DAY_S), "day 日"),
    (Unit("hhmmss", 1, _seconds_from_hhmmss), "hhmmss.ss hhmmss.sss"),
    (Unit("hhmmsscc", 1, lambda values: _seconds_from_hhmmss(values / 100)), ""),
    (Unit("hhmmssmmm", 1, lambda values: _seconds_from_hhmmss(values / 1000)), ""),
    # What cells of text become: seconds since 1970; seconds of the day; and the same where it may be h:mm.
    (Unit("date", 1), ""),
    (Unit("clock", 1), ""),
    (Unit("m:ss", 1), ""),
)
SPEED = _spelt(
    (Unit("m/s", 1), "mps m/sec m/秒 meters/second meterspersecond メートル毎秒 メートル/秒"),
    (Unit("km/h", 1 / 3.6), "kph kmph km/hr km/時 キロ毎時 キロメートル毎時"),
    (Unit("mph", 0.44704), "mi/h mile/h miles/h"),
    (Unit("knots", 1852 / 3600), "kn kt kts knot ノット"),
    (Unit("mm/s", 1e-3), "mmps mm/sec mm/秒"),
    (Unit("cm/s", 0.01), "cmps cm/sec cm/秒"),
    (Unit("ft/s", 0.3048), ""),
    (Unit("m/min", 1 / 60), "m/分"),
)
ANGLE = _spelt((Unit("rad", 1), "radian radians ラジアン"), (Unit("deg", DEGREE), "degree degrees grad 度"))
ANGULAR_RATE = _spelt(
    (Unit("rad/s", 1), "radps rad/sec rad/秒"),
    (Unit("deg/s", DEGREE), "degps dps deg/sec degrees/s degrees/sec 度/秒 度/s"),
)
CURVATURE = _spelt(
    (Unit("rad/m", 1), "radpm 1/m m-1"), (Unit("rad/mm", 1e3), "1/mm"), (Unit("deg/m", DEGREE), "")
)
GEOGRAPHIC = _spelt(
    (Unit("deg", 1), "degree degrees dd decimaldegrees grad 度 degn dege"),
    (Unit("e7", 1e-7), "dege7 1e-7deg"),
    (Unit("e6", 1e-6), "dege6 1e-6deg"),
    (Unit("rad", 1 / DEGREE), "radians"),
    (Unit("arcmin", 1 / 60), ""),
    (Unit("mas", 1 / 3.6e6), "ミリ秒"),  # milliseconds of arc
    (Unit("semicircles", 180 / 2**31), ""),
    (Unit("ddmm", 1, _degrees_from_ddmm), "dddmm ddmm.mmmm dddmm.mmmm"),
)
# The units of what is never a position, a time or a speed. `X (g)` is an acceleration, and `T (°C)` no time.
OTHER_SPELLINGS = "g mg m/s2 m/s/s mps2 % V volts mV A mA rpm Hz °C °F C F K bar psi kPa hPa µT gauss"
OTHER_QUANTITIES = frozenset(map(spelling_key, OTHER_SPELLINGS.split())).union(ANGULAR_RATE)
# What stands in brackets after a name, and is no unit.
QUALIFIER_SPELLINGS = (
    "utc gmt jst local gps gnss msl amsl wgs84 obd can calc calculated raw filtered null none na txt"
)
QUALIFIERS = frozenset(QUALIFIER_SPELLINGS.split())
KNOWN = OTHER_QUANTITIES.union(LENGTH, TIME, SPEED, ANGLE, CURVATURE, GEOGRAPHIC)
