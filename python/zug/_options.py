"""Limits, and the other choices of how a call is run."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

from zug import _native
from zug._errors import Unknown

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    """The keywords that every search takes. `None` is the default of each."""

    time: float | None
    """In seconds. No limit unless given."""
    memory: int | None
    """In bytes of zug's own. Half of what is available unless given."""
    steps: int | None
    """Rounds of loops in one constant, or in the moves of one position. 100 million unless given."""
    threads: int | None
    """All cores unless given, and on a cluster one for each task."""
    engine: Literal["auto", "interpreter", "jit"] | None
    """What runs the rules. A change forgets what is solved."""
    symmetry: bool | None
    """`False` ignores the file's `symmetry` lines. A change forgets what is solved."""
    lang: Literal["en", "ru"] | None
    """Of messages and rendered results. `ZUG_LANG` or English unless given."""


NAMES = tuple(Options.__annotations__)
_CHOICES: dict[str, tuple[object, ...]] = {
    "engine": ("auto", "interpreter", "jit"),
    "symmetry": (True, False),
    "lang": ("en", "ru"),
}
_LARGEST = 2**63 - 1
_standing: dict[str, Any] = {}


def configure(**options: Unpack[Options]) -> None:
    """Sets options for every later call that doesn't give its own: `configure(lang="ru", time=60)`."""
    for name, value in _checked(options).items():
        if value is None:
            _standing.pop(name, None)
        else:
            _standing[name] = value


def count(name: str, value: Any, least: int = 1) -> int:
    """A whole number that the native module can take."""
    is_whole = isinstance(value, float) and value.is_integer()
    if isinstance(value, bool) or not (is_whole or hasattr(value, "__index__")):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = int(value) if is_whole else operator.index(value)
    if number < least:
        raise ValueError(f"{name} must be {least} or more, not {number}")
    return min(number, _LARGEST)


def seconds(name: str, value: Any) -> float:
    """A time that the native module can take."""
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number of seconds, not {value!r}")
    if math.isnan(value) or value < 0:
        raise ValueError(f"{name} must be 0 or more, not {value!r}")
    return float(min(value, _LARGEST))


def _checked(options: Mapping[str, object]) -> dict[str, Any]:
    checked = dict(options)
    for name, value in options.items():
        if name not in NAMES:
            raise TypeError(f"`{name}` is none of the options {', '.join(NAMES)}; a game's setting goes in its set()")
        if value is None:
            continue
        if name == "time":
            checked[name] = seconds(name, value)
        elif name not in _CHOICES:
            checked[name] = count(name, value)
        elif value not in _CHOICES[name]:
            raise ValueError(f"{name} must be one of {', '.join(map(repr, _CHOICES[name]))}, not {value!r}")
    return checked


def for_search(options: Mapping[str, object]) -> Options:
    """A call's own options, over the standing ones."""
    defaults = {"engine": "auto", "symmetry": True, "lang": os.environ.get("ZUG_LANG", "en")}
    given = {name: value for name, value in _checked(options).items() if value is not None}
    return cast("Options", {**defaults, **_standing, **given})


def for_looking() -> Options:
    """For a call that needs no search, and so must keep what is solved whatever the engine."""
    return {**for_search({}), "engine": None, "symmetry": None}


class Clock:
    """One limit on time, spent by several jobs."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._spent = 0.0
        self._began: float | None = None

    def left(self) -> float | None:
        limit = self._options.get("time")
        if limit is None:
            return None
        running = 0 if self._began is None else monotonic() - self._began
        return max(0, limit - self._spent - running)

    def options(self) -> Options:
        """For the next job."""
        return {**self._options, "time": self.left()}

    def check(self) -> None:
        if self.left() == 0:
            raise self._out_of_time()

    @contextmanager
    def running(self) -> Iterator[None]:
        """A job inside that runs out of what is left is told as running out of the whole."""
        self._began = monotonic()
        try:
            yield
        except Unknown as error:
            if error.limit == "time":
                raise self._out_of_time() from None
            raise
        finally:
            self._spent += monotonic() - self._began
            self._began = None

    def _out_of_time(self) -> BaseException:
        return _native.out_of_time(self._options.get("time") or 0, self._options.get("lang") or "en")
