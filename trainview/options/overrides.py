"""Laying the options that a user gave over those of a scene file."""

from typing import Any, TypeVar

Spec = TypeVar("Spec")


def given_values(options: object) -> dict[str, Any]:
    """The fields of an options class that were given, which are those that are not `None`."""
    return {name: value for name, value in vars(options).items() if value is not None}
