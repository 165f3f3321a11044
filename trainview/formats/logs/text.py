"""A file's bytes as text."""

from charset_normalizer import from_bytes

from trainview.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]  # given all that it knows, the library guesses wrong


def decode(data: bytes) -> str:
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1)
    if not readings:
        raise InputError("it is not text that can be read. Save it as UTF-8.")
    best_unless_utf_8 = min(readings, key=lambda reading: reading.encoding != "utf_8")
    return str(best_unless_utf_8)
