"""Laying the options that a user gave over those of a scene file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from trainview.options.validation import checked, validated

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Options = TypeVar("Options", bound="DataclassInstance", covariant=True)
Spec = TypeVar("Spec", bound="DataclassInstance")


def given_values(options: object) -> dict[str, Any]:
    """The fields of an options class that were given, which are those that are not `None`."""
    return {name: value for name, value in vars(options).items() if value is not None}


@dataclass(frozen=True)
class Overrides(Generic[Options]):
    """Checked options, and which of them the user gave. One that equals its default still overrides."""

    options: Options
    given: frozenset[str]

    @classmethod
    def from_options(cls, options: Spec) -> "Overrides[Spec]":
        """From the command line, where `None` means "not given"."""
        return Overrides(checked(options), frozenset(given_values(options)))

    @classmethod
    def from_keywords(
        cls, kind: type[Spec], keywords: Mapping[str, object], **placeholders: object
    ) -> "Overrides[Spec]":
        """From a Python caller's keyword arguments. `placeholders` fill the fields that `kind` requires."""
        given = {name: value for name, value in keywords.items() if value is not None}
        return Overrides(validated(kind, placeholders | given), frozenset(given))

    def without(self, name: str) -> "Overrides[Options]":
        return replace(self, given=self.given - {name})

    def over(self, spec: Spec) -> Spec:
        """A copy of `spec` with each given option that it has a field for."""
        return replace(spec, **{name: getattr(self.options, name) for name in self.given & vars(spec).keys()})
