"""NMEA 0183 sentences, as GNSS receivers send them."""

import re
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from functools import lru_cache

import numpy as np
import pynmea2

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.cells import MAX_VALUE
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.units import DAY_S

# Anywhere in a line, since terminals and phones write their own text round it. P starts a maker's own sentence.
SENTENCE = re.compile(r"\$[A-OQ-Z][A-Z](?:RMC|GGA|GLL|VTG),[^$*\r\n]*(\*[0-9A-Fa-f]{2})?")
# Each column's unit and role. The course is noise at a standstill, so it is only a channel.
COLUMNS = {
    "latitude": ("deg", "lat"),
    "longitude": ("deg", "lon"),
    "altitude": ("m", "z"),
    "speed": ("knots", "speed"),
    "course": ("deg", ""),
    "satellites": ("", ""),
    "hdop": ("", ""),
}
# For each kind of sentence, the parser's fields that fill columns.
FIELDS = {
    "RMC": {"speed": "spd_over_grnd", "course": "true_course"},
    "GGA": {"altitude": "altitude", "satellites": "num_sats", "hdop": "horizontal_dil"},
    "VTG": {"speed": "spd_over_grnd_kts", "course": "true_track"},
    "GLL": {},
}
MAX_LATE_EPOCHS = 4  # a receiver may finish one epoch's sentences after it has begun the next few
# A receiver knows the time before the date, and until then writes 1980 or 2000.
MAX_DATE_ERROR_S = 1000 * DAY_S
UNIX_EPOCH = date(1970, 1, 1)
DATE_INDEX = pynmea2.RMC.name_to_idx["datestamp"]


@dataclass
class Epoch:
    """What the sentences of one moment say."""

    time_of_day: float
    """In seconds."""
    midnight: float = np.nan
    """The start of its day, in seconds since 1970."""
    values: dict[str, float] = field(default_factory=dict)
    is_void: bool = False


def read_nmea(text: str) -> list[Record]:
    epochs, damaged = _read_epochs(text)
    fixes = [epoch for epoch in epochs if not epoch.is_void]
    counts = {"void fixes": len(epochs) - len(fixes), "damaged sentences": damaged}
    remarks = [f"{count:,} {what} were dropped" for what, count in counts.items() if count]
    if not fixes:
        detail = f" ({'; '.join(remarks)})" if remarks else ""
        raise InputError(
            f"it has no valid fix{detail}. Log RMC or GGA sentences, after the receiver has found its position."
        )
    columns = [_time_column(fixes)]
    for name, (unit, role) in COLUMNS.items():
        values = np.array([fix.values.get(name, np.nan) for fix in fixes])
        if np.isfinite(values).any():
            columns.append(Column(name, values, unit, role))
    return [Record(columns, logger="NMEA", remarks=remarks)]


def _read_epochs(text: str) -> tuple[list[Epoch], int]:
    """The epochs in the file's order, and the number of sentences that fail their checksum or cannot be read."""
    checksums = SENTENCE.findall(text)
    # Where most sentences have a checksum, one that has none was cut short.
    needs_checksum = 2 * checksums.count("") < len(checksums)
    epochs: list[Epoch] = []
    damaged = 0
    for found in SENTENCE.finditer(text):
        try:
            _add_sentence(pynmea2.parse(found[0].rstrip(), check=needs_checksum), epochs)
        except ValueError:
            damaged += 1
    return epochs, damaged


def _add_sentence(sentence: pynmea2.TalkerSentence, epochs: list[Epoch]) -> None:
    """Merge a sentence into its epoch. Raises `ValueError`, and changes nothing, if it cannot be read."""
    kind = sentence.sentence_type
    values = {name: _number(getattr(sentence, source)) for name, source in FIELDS[kind].items()}
    if kind == "VTG":  # it has no time, and follows a sentence that has
        if not epochs or sentence.faa_mode == "N":
            return
        epoch = epochs[-1]
    elif _is_void(sentence):
        if sentence.timestamp is None:  # a receiver that has just started has no time either
            epochs.append(Epoch(np.nan, is_void=True))
        else:
            _epoch_at(sentence.timestamp, epochs).is_void = True
        return
    else:
        values |= _position(sentence)
        epoch = _epoch_at(sentence.timestamp, epochs)
    if kind == "RMC" and len(sentence.data) > DATE_INDEX:
        epoch.midnight = _midnight(sentence.data[DATE_INDEX])
    for name, value in values.items():
        if abs(value) < MAX_VALUE:
            epoch.values.setdefault(name, value)


@lru_cache(maxsize=4)
def _midnight(ddmmyy: str) -> float:
    """Seconds since 1970, or NaN. It is cached, since every RMC sentence repeats the date, which is slow to parse."""
    try:
        return (pynmea2.datestamp(ddmmyy) - UNIX_EPOCH).days * DAY_S
    except ValueError:
        return np.nan


def _number(value: str | float | Decimal | None) -> float:
    return np.nan if value is None or value == "" else float(value)


def _is_void(sentence: pynmea2.TalkerSentence) -> bool:
    """The parser's own `is_valid` would refuse sound fixes whose navigational status is V, for "not given"."""
    if sentence.sentence_type == "GGA":
        return not sentence.gps_qual
    return sentence.status != "A"


def _position(sentence: pynmea2.TalkerSentence) -> dict[str, float]:
    has_hemispheres = sentence.lat_dir in ("N", "S") and sentence.lon_dir in ("E", "W")
    if not (has_hemispheres and sentence.lat and sentence.lon):
        raise ValueError("no position")
    latitude = sentence.latitude
    longitude = sentence.longitude
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise ValueError("no place on Earth")
    return {"latitude": latitude, "longitude": longitude}


def _epoch_at(clock: time | str | None, epochs: list[Epoch]) -> Epoch:
    """The recent epoch that has this time, or else a new one."""
    if not isinstance(clock, time):
        raise ValueError("no time")
    seconds = 3600 * clock.hour + 60 * clock.minute + clock.second + round(clock.microsecond / 1e6, 4)
    for epoch in epochs[-MAX_LATE_EPOCHS:]:
        if epoch.time_of_day == seconds:
            return epoch
    epochs.append(Epoch(seconds))
    return epochs[-1]


def _time_column(fixes: list[Epoch]) -> Column:
    """Only RMC has a date. A fix with none is put within half a day of the last one that has, or of the first."""
    time_of_day = np.array([fix.time_of_day for fix in fixes])
    midnights = np.array([fix.midnight for fix in fixes])
    dated = np.flatnonzero(np.isfinite(midnights))
    if not len(dated):
        return Column("time", time_of_day, "clock", "t")
    usual_date = np.quantile(midnights[dated], 0.5, method="higher")
    dated = dated[np.abs(midnights[dated] - usual_date) < MAX_DATE_ERROR_S]
    anchors: Array = dated[np.maximum(np.searchsorted(dated, np.arange(len(fixes)), "right") - 1, 0)]
    days_after_anchor = np.round((time_of_day[anchors] - time_of_day) / DAY_S)
    return Column("time", midnights[anchors] + DAY_S * days_after_anchor + time_of_day, "date", "t")
