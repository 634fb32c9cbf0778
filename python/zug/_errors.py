"""Exceptions and warnings."""

from __future__ import annotations

import json
import re
import sys
import warnings
from collections.abc import Iterable, Sequence
from types import FrameType
from typing import Any

# The core's messages name the command's flags.
_KEYWORDS = {
    "--time": "time=",
    "--memory": "memory=",
    "--steps": "steps=",
    "--depth": "depth=",
    "--seed ": "seed=",
    "--max-plies": "max_plies",
    "--quick": "quick=True",
    "--no-symmetry": "symmetry=False",
    "--engine jit": 'engine="jit"',
    "--for": "player=",
}
_FLAG = re.compile(r"(?<![\w-])(" + "|".join(_KEYWORDS) + r")(?:(?<= )|\b)")


class Error(Exception):
    """Any of zug's errors. Its text is the whole message, with the marked line and the hint."""

    # Shown in tracebacks, and kept in pickles.
    __module__ = "zug"

    diagnostics: Sequence[dict[str, Any]] = ()
    """Each mistake, in English, with the keys of `zug check --format json`."""

    hint: str | None = None
    """How to mend the first of them."""


class RulesError(Error):
    """A mistake in the rules, a setting, a move or a query."""

    __module__ = "zug"


class NoSuchGame(RulesError, FileNotFoundError):
    """The name is neither a file nor a bundled game."""

    __module__ = "zug"


class Unknown(Error):
    """A limit was reached before the answer. What was solved by then is kept."""

    __module__ = "zug"

    limit: str = "time"
    """`"time"`, `"memory"`, or `"search"` for a question that no search could answer."""


class InternalError(Error):
    """A fault in zug itself, which is worth a report."""

    __module__ = "zug"


class Notice(UserWarning):
    """What the command prints beside its answers: a warning about the rules, or a forfeit."""

    __module__ = "zug"


def in_python(message: str) -> str:
    """A message with keyword arguments where it had flags."""
    message = re.sub(r"`--for (\w+)`", r'`player="\1"`', message)
    return _FLAG.sub(lambda flag: _KEYWORDS[flag[1]], message)


def of_native(rendered: str, remedy: str | None, serialised: str) -> Error:
    """The native module calls this for each of its errors."""
    details = json.loads(serialised)
    message = in_python(rendered.removeprefix("error: ").rstrip())
    error: Error
    if remedy is not None:
        error = Unknown(f"{message}; {in_python(remedy)}")
        error.limit = next((limit for limit in ("time", "memory") if f"--{limit}" in remedy), "search")
    elif details["status"] in ("invalid", "refuted"):
        error = RulesError(message)
    else:
        error = InternalError(message)
    error.diagnostics = details["diagnostics"]
    hint = remedy or next((each["hint"] for each in error.diagnostics), None)
    error.hint = hint and in_python(hint)
    return error


def warn(messages: Iterable[str]) -> None:
    """Warns of each, at the line that called into the package."""
    for message in messages:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            frame = frame.f_back
            level += 1
        warnings.warn(in_python(message.removeprefix("warning: ").rstrip()), Notice, stacklevel=level)
