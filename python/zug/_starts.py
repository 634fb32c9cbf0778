"""The starts of a sweep, numbered in order, and cut into pieces."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from zug import _native
from zug._place import Place
from zug._values import Settings, Value, as_json, plain, without

# So many items show whether a list is one value, or a sweep.
_SAMPLE = 8


class Piece(NamedTuple):
    """Starts that follow one another."""

    size: int
    # As the native module takes them.
    settings: str


class Questions(NamedTuple):
    """What is asked at each start."""

    queries: list[str]
    filter: str | None
    # The game's own settings, if a param is set, which leads back to the file's start.
    kept: Settings | None
    # Whether a start with no answer raises its error, and gives no row.
    is_strict: bool

    def as_json(self) -> str:
        hidden = len(self.kept or ())
        return json.dumps(
            {"queries": self.queries, "filter": self.filter, "hidden": hidden, "is_strict": self.is_strict}
        )

    def base(self, place: Place) -> _native.Position:
        return place.position if self.kept is None else place.rules.start


def _values(name: str, given: object) -> range | Value:
    """A range stays as it is, since it may be far too long for a list."""
    if not isinstance(given, range):
        return plain(name, given)
    # Its last value and its length must fit too.
    plain(name, [*given[-1:], (given.stop - given.start) // given.step])
    return given


class Starts:
    """Every combination of the values of some settings, the last running fastest."""

    def __init__(self, place: Place, given: Mapping[str, object]) -> None:
        self.kept = without(place.settings, given) if place.has_param(given) else None
        if self.kept is not None:
            place.warn_of_lost_moves()
        values = {name: _values(name, value) for name, value in given.items()}
        samples = {
            name: plain(name, value[:_SAMPLE] if isinstance(value, (range, list)) else value)
            for name, value in values.items()
        }
        fits = place.job().fits(place.position, as_json(samples))
        self._names = list(given)
        self._fixed: Settings = {}
        self._axes: dict[str, Sequence[Value]] = {}
        for (name, value), is_one_value in zip(values.items(), fits):
            if isinstance(value, (range, list)) and not is_one_value:
                self._axes[name] = value
            else:
                self._fixed[name] = plain(name, value)
        self.count = math.prod(map(len, self._axes.values()))

    def piece(self, first: int, most: int) -> Piece:
        """As many starts from this number on as are a sweep of their own, and no more than `most`.

        An axis can run over several values only if all the later ones are whole.
        """
        values = dict(self._fixed)
        size = 1
        are_whole = True
        for name, axis in reversed(self._axes.items()):
            first, at = divmod(first, len(axis))
            length = min(len(axis) - at, most // size) if are_whole else 1
            are_whole = are_whole and length == len(axis)
            size *= length
            part = axis[at : at + length]
            values[name] = part if isinstance(part, list) else plain(name, part)
        settings = {**(self.kept or {}), **{name: values[name] for name in self._names}}
        return Piece(size, as_json(settings, self._axes.keys()))
