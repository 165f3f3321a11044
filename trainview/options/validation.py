"""Checking values against the option classes with pydantic, and wording its errors so that they name the key."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from trainview.errors import InputError, suggestion

Options = TypeVar("Options")
UNKNOWN_KEY = "unexpected_keyword_argument"


def validated(kind: type[Options], values: Mapping[str, Any]) -> Options:
    """An instance of the dataclass `kind`, or a refusal that names the first cause. A path counts as its text."""
    values = {name: str(value) if isinstance(value, Path) else value for name, value in values.items()}
    try:
        return _adapter(cast(Any, kind)).validate_python([values])[0]
    except ValidationError as invalid:
        error = min(invalid.errors(), key=_distance_from_cause)
    raise InputError(_message(error, kind))


def checked(options: Options) -> Options:
    """Options that were built without validation, as the command line builds them, checked against their bounds."""
    return validated(type(options), vars(options))


def with_keywords(options: Options, keywords: Mapping[str, object]) -> Options:
    """A copy of the options with a caller's keyword arguments laid over them, and all of it checked."""
    return validated(type(options), vars(options) | dict(keywords))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Inside a list, plain dataclasses take their configuration from the adapter.
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid", allow_inf_nan=False))


def _distance_from_cause(error: ErrorDetails) -> tuple[bool, bool, bool, int]:
    """A sort key. One mistake gives several errors; a misspelt key explains most, and then the deepest."""
    is_known_key = error["type"] != UNKNOWN_KEY
    lost_its_items = error["type"] == "too_short" and bool(error["input"])
    is_another_union_member = error["type"].endswith("_type")
    return is_known_key, lost_its_items, is_another_union_member, -len(error["loc"])


def _message(error: ErrorDetails, kind: Any) -> str:
    key, siblings = _locate(error, kind)
    if error["type"] == UNKNOWN_KEY:
        name = str(error["loc"][-1])
        unknown = f"{key}.{name}" if key else name
        return f"{unknown} is not a known key. {suggestion(name, siblings)}"
    if error["type"] == "missing":
        return f"{key} is missing. Add it."
    if error["type"] == "tuple_type" and isinstance(error["input"], dict):
        return f"{key} is one table where a list is needed. Head each with double brackets: [[{key}]]."
    if error["type"] in ("too_long", "too_short") and isinstance(error["input"], list | tuple):
        bounds = error["ctx"]
        limit = (
            f"{bounds['max_length']:,} at most"
            if "max_length" in bounds
            else f"{bounds['min_length']} or more"
        )
        return f"{key} has {len(error['input']):,} entries. Give {limit}."
    demand = error["msg"].replace("Input", "It").replace("tuple", "list")
    return f"{key} cannot be {error['input']!r:.60}. {demand}."


def _locate(error: ErrorDetails, kind: Any) -> tuple[str, list[str]]:
    """The error's key as a user writes it, such as `line[2].speed`, and the keys that may stand under it."""
    path = ""
    keys = _keys(kind)
    for step in error["loc"][1:]:
        if isinstance(step, int):
            path += f"[{step + 1}]"  # as people count
        elif step in keys:
            path += f".{step}"
            kind = keys[step]
            keys = _keys(kind)
        elif _is_dict(kind) and step != error["loc"][-1]:  # a name of the user's own
            path += f".{step}"
            kind = None
    return path.removeprefix("."), list(keys)


def _nested_types(kind: Any) -> Iterator[Any]:
    yield kind
    for argument in get_args(kind):
        yield from _nested_types(argument)


def _is_dict(kind: Any) -> bool:
    return any(get_origin(part) is dict for part in _nested_types(kind))


def _keys(kind: Any) -> dict[str, Any]:
    """The keys that may stand under a value of this type, and their own types."""
    classes = (part for part in _nested_types(kind) if isinstance(part, type) and is_dataclass(part))
    return {field.name: field.type for part in classes for field in fields(part)}
