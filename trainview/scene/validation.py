"""Checking values against the option classes, with refusals that name the key."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError

from trainview.errors import InputError, suggestion

Options = TypeVar("Options")


def validated(kind: type[Options], values: Mapping[str, Any]) -> Options:
    try:
        return _adapter(kind).validate_python([values])[0]
    except ValidationError as invalid:
        # Of the readings of a value that may have several types, the one that got furthest is the one meant.
        error = min(invalid.errors(), key=lambda e: (e["type"] != "unexpected_keyword_argument", "_type" in e["type"]))
    keys = dict(_keys(kind))
    steps = [step for step in error["loc"][1:-1] if isinstance(step, int) or step in keys or str(step).isidentifier() and str(step).islower()]
    last = error["loc"][-1]
    if error["type"] == "unexpected_keyword_argument":
        known = next((keys[step] for step in reversed(steps) if keys.get(str(step))), keys[""])
        raise InputError(f"{_spelt([*steps, last])} is not a known key. {suggestion(str(last), known)}")
    where = _spelt([*steps, last] if isinstance(last, int) or last in keys else steps)
    if error["type"] == "missing":
        raise InputError(f"{where} is missing. Add it.")
    demand = error["msg"].replace("Input", "It").replace("Tuple", "It").replace("tuple", "list")
    raise InputError(f"{where} cannot be {error['input']!r:.60}. {demand.replace(' after validation', '')}.")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Inside a list, plain dataclasses take their configuration from the adapter.
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid", allow_inf_nan=False))


def _keys(kind: Any, name: str = "") -> Iterator[tuple[str, list[str]]]:
    """Every key at any depth, with the keys that may stand under it."""
    if is_dataclass(kind):
        for field in fields(kind):
            yield field.name, []
            yield from _keys(field.type, field.name)
        yield name, [field.name for field in fields(kind)]
    for part in get_args(kind):
        yield from _keys(part, name)


def _spelt(steps: list[Any]) -> str:
    """A key's place as people count it, such as `line[2].speed` for the second line."""
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
