"""Checking values against the option classes, with refusals that name the key."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from trainview.errors import InputError, suggestion

Options = TypeVar("Options")
UNKNOWN = "unexpected_keyword_argument"


def validated(kind: type[Options], values: Mapping[str, Any]) -> Options:
    try:
        return _adapter(cast(Any, kind)).validate_python([values])[0]
    except ValidationError as invalid:
        error = min(invalid.errors(), key=_remoteness)
    raise InputError(_worded(error, kind))


def with_keywords(options: Options, keywords: Mapping[str, object]) -> Options:
    """A copy of the options with a caller's keyword arguments laid over them, and all of it checked."""
    return validated(type(options), vars(options) | dict(keywords))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Inside a list, plain dataclasses take their configuration from the adapter.
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid", allow_inf_nan=False))


def _remoteness(error: ErrorDetails) -> tuple[bool, bool, bool, int]:
    """Least for the error behind the others: a misspelt key, a value of the right type, or the deepest."""
    emptied = error["type"] == "too_short" and bool(error["input"])  # its items failed, and were left out
    return error["type"] != UNKNOWN, emptied, error["type"].endswith("_type"), -len(error["loc"])


def _worded(error: ErrorDetails, kind: Any) -> str:
    where, known = "", _keys(kind)
    for step in error["loc"][1:]:
        if isinstance(step, int):
            where += f"[{step + 1}]"  # as people count
        elif step in known:
            where, kind = f"{where}.{step}", known[step]
            known = _keys(kind)
        elif any(get_origin(part) is dict for part in _parts(kind)) and step != error["loc"][-1]:
            where, kind = f"{where}.{step}", None  # a name of the user's own
    if error["type"] == UNKNOWN:
        key = str(error["loc"][-1])
        return f"{where}.{key} is not a known key. {suggestion(key, known)}"[1:]
    if error["type"] == "missing":
        return f"{where[1:]} is missing. Add it."
    if error["type"] == "tuple_type" and isinstance(error["input"], dict):
        return f"{where[1:]} is one table where a list is needed. Head each with double brackets: [[{where[1:]}]]."
    demand = error["msg"].replace("Input", "It").replace("Tuple", "It").replace("tuple", "list")
    return f"{where[1:]} cannot be {error['input']!r:.60}. {demand.replace(' after validation', '')}."


def _parts(kind: Any) -> Iterator[Any]:
    yield kind
    for part in get_args(kind):
        yield from _parts(part)


def _keys(kind: Any) -> dict[str, Any]:
    """The keys that may stand under a value of this type, and their own types."""
    classes = (part for part in _parts(kind) if isinstance(part, type) and is_dataclass(part))
    return {field.name: field.type for part in classes for field in fields(part)}
