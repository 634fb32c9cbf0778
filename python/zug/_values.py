"""Python's values as settings."""

from __future__ import annotations

import json
import operator
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any, Union

from zug._errors import RulesError

Value = Union[None, bool, int, str, list["Value"]]
Settings = dict[str, Value]

# As the language has it for a list.
MOST_ITEMS = 10_000_000
# The JSON reader's own limit is a little more.
_DEEPEST = 100
_INTS = range(-(2**63), 2**63)


class _Copier:
    """Makes one setting's value plain, and counts its items."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._left = MOST_ITEMS

    def copy(self, value: Any, depth: int) -> Value:
        # NumPy's scalars and arrays, and pandas's series.
        if hasattr(value, "tolist") and not isinstance(value, str):
            value = value.tolist()
        if value is None or isinstance(value, (bool, str)):
            return value
        if hasattr(value, "__index__"):
            number = operator.index(value)
            if number not in _INTS:
                raise RulesError(f"a value of `{self._name}` doesn't fit in 64 bits")
            return number
        if not isinstance(value, Iterable) or isinstance(value, (Mapping, bytes, bytearray)):
            kind = type(value).__name__
            raise TypeError(f"`{self._name}` can't be set to a {kind}: zug has ints, bools, texts and lists")
        if depth == _DEEPEST:
            raise RulesError(f"the value of `{self._name}` is nested more than {_DEEPEST} deep")
        items = list(islice(value, self._left + 1))
        self._left -= len(items)
        if self._left < 0:
            raise RulesError(f"the value of `{self._name}` has more than {MOST_ITEMS:,} items; only a range may")
        copies = [self.copy(item, depth + 1) for item in items]
        return (
            sorted(copies, key=lambda item: (len(repr(item)), repr(item)))
            if isinstance(value, (set, frozenset))
            else copies
        )


def plain(name: str, value: object) -> Value:
    """A copy of the value that JSON can hold."""
    return _Copier(name).copy(value, 0)


def gathered(mappings: Iterable[object], keywords: Mapping[str, object]) -> dict[str, object]:
    """Settings from dicts, and then from keywords."""
    settings: dict[str, object] = {}
    for mapping in (*mappings, keywords):
        if not isinstance(mapping, Mapping) or not all(isinstance(name, str) for name in mapping):
            raise TypeError(f"settings are keywords such as n=5, or a dict such as {{'heaps[1]': 5}}, not {mapping!r}")
        settings.update(mapping)
    return settings


def whole_name(name: str) -> str:
    """`heaps`, for `heaps[1]` too."""
    return name.partition("[")[0].strip()


def without(settings: Settings, later: Iterable[str]) -> Settings:
    """The settings that none of the later ones overrides."""
    names = set(later)
    return {name: value for name, value in settings.items() if not names & {name, whole_name(name)}}


def as_json(settings: Settings, sweeps: Collection[str] = ()) -> str:
    """As the native module takes them. The value of each of `sweeps` is a list of its values."""
    given = [{"name": name, "values" if name in sweeps else "value": value} for name, value in settings.items()]
    return json.dumps(given)
