"""What `solve`, `prove` and `match` give."""

from __future__ import annotations

import json
import os
from abc import ABC, abstractmethod
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from zug import _native
from zug._errors import RulesError, in_python
from zug._game_value import as_values
from zug._options import Options
from zug._place import new_job

if TYPE_CHECKING:
    from typing_extensions import Self

Format = Literal["text", "json", "csv", "dot", "svg", "html"]

_FORMATS: dict[str, Format] = {
    ".txt": "text",
    ".json": "json",
    ".jsonl": "json",
    ".csv": "csv",
    ".dot": "dot",
    ".gv": "dot",
    ".svg": "svg",
    ".html": "html",
}
# More would make a notebook slow.
_MOST_LINES = 100
_MOST_NODES_DRAWN = 2000


def shortened(text: str) -> str:
    """A long text without its middle."""
    lines = text.rstrip().splitlines()
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["…"]
    return "\n".join(lines)


def preformatted(text: str) -> str:
    return f"<pre>{escape(shortened(text))}</pre>"


class Document(ABC):
    """Something that is written in the command's formats."""

    @abstractmethod
    def render(self, format: Format = "text") -> str:
        """What the command prints with `--format`."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file, in UTF-8 and in the format that its extension names."""
        file = Path(path)
        if file.suffix.lower() not in _FORMATS:
            raise ValueError(f"the name of {file} must end in one of {', '.join(_FORMATS)}")
        file.write_bytes(self.render(_FORMATS[file.suffix.lower()]).encode())

    def __str__(self) -> str:
        return in_python(self.render().rstrip())


class Result(Document):
    """The result for one position. It prints as the command does."""

    data: dict[str, Any]
    """All of it, as `--format json` has it."""

    # A pickle holds the text of each format in place of the report.
    _report: _native.Report | dict[str, str]
    _options: Options

    @classmethod
    def _of(cls, report: _native.Report, options: Options) -> Self:
        result = cls()
        result.data = json.loads(report.json)
        result._report = report
        result._options = {"lang": options.get("lang")}
        return result

    def render(self, format: Format = "text") -> str:
        """What the command prints with `--format`. Not every format suits every result."""
        if not isinstance(self._report, dict):
            return new_job(self._options).render(self._report, format)
        if format not in self._report:
            raise RulesError(f"this can't be written as {format}; the formats here are {', '.join(self._report)}")
        return self._report[format]

    @property
    def rests_on(self) -> list[str]:
        """What it leans on that is declared and not proved: `"symmetry"`, `"regions"`, both or neither."""
        return list(self.data.get("rests_on", ()))

    def __repr__(self) -> str:
        return shortened(str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.data == other.data

    def __getstate__(self) -> dict[str, Any]:
        documents = {}
        for format in dict.fromkeys(_FORMATS.values()):
            with suppress(RulesError):
                documents[format] = self.render(format)
        return {**vars(self), "_report": documents}


class Solution(Result):
    """Who wins and how fast, and what each move is worth."""

    __module__ = "zug"

    move: str | None
    """A move that keeps the value, and unless `quick` the plies too. `None` if the game is over, or
    after `quick` if it is lost."""

    @classmethod
    def _of(cls, report: _native.Report, options: Options) -> Self:
        solution = super()._of(report, options)
        solution.move = report.best_move()
        return solution

    @property
    def value(self) -> Literal["win", "loss", "draw"]:
        """For the player to move."""
        value: Literal["win", "loss", "draw"] = self.data["value"]
        return value

    @property
    def winner(self) -> str | None:
        """The name of the player who wins. `None` in a draw."""
        return self.data.get("winner")

    @property
    def plies(self) -> int | None:
        """The moves left, by both sides. `None` in a draw, a game for points or a large sum,
        and after `quick`."""
        return self.data.get("plies")

    @property
    def score(self) -> int | None:
        """In a game for points: the mover's points still to come, less the other's."""
        return self.data.get("score")

    @property
    def moves(self) -> list[dict[str, Any]]:
        """A dict for each legal move, with `move` and `to`, and for its maker `value`, `plies` and `score`.

        One that a cluster didn't need has `unknown` in place of those. After `quick` there are none.
        """
        return list(self.data.get("moves", ()))

    @property
    def parts(self) -> list[dict[str, Any]]:
        """If the position is a sum of several: for each its `position`, and its `canonical` or `None`."""
        return [{**part, "canonical": as_values(part["canonical"])} for part in self.data.get("parts", ())]


class Proof(Result):
    """A strategy, checked against the rules: one move for its player, and every move for the other."""

    __module__ = "zug"

    @property
    def player(self) -> str:
        """Whose strategy it is."""
        return str(self.data["for"])

    @property
    def value(self) -> Literal["win", "loss", "draw"]:
        """What it secures for its player."""
        value: Literal["win", "loss", "draw"] = self.data["value"]
        return value

    @property
    def score(self) -> int | None:
        """The lead that it secures, in a game for points."""
        return self.data.get("score")

    @property
    def plies(self) -> int | None:
        """Of the longest play. `None` if one is endless or cut."""
        return self.data.get("plies")

    @property
    def nodes(self) -> list[dict[str, Any]]:
        """Its positions from the start on, with `position`, `mover` and `moves`. A move's `to` is an index here."""
        return list(self.data["nodes"])

    def _repr_html_(self) -> str:
        if isinstance(self._report, dict) or len(self.data["nodes"]) > _MOST_NODES_DRAWN:
            return preformatted(str(self))
        return new_job(self._options).html_fragment(self._report)


class Trial(Result):
    """Whether a `strategy` of the file holds. It is true just if it does."""

    __module__ = "zug"

    @property
    def holds(self) -> bool:
        """Whether there is always a move that follows it, and every such play is won."""
        return bool(self.data["holds"])

    @property
    def player(self) -> str | None:
        """For whom it holds."""
        return self.data.get("for")

    @property
    def counterexample(self) -> list[str] | None:
        """The moves of the shortest play that breaks it."""
        return self.data.get("counterexample")

    def __bool__(self) -> bool:
        return self.holds


class Ruling(Trial):
    """What has come of a `claim`. It is true just if that is proved, and prints as its proof."""

    __module__ = "zug"

    @property
    def result(self) -> Literal["proved", "refuted", "unknown"]:
        """It is refuted only where the exact solver shows a position."""
        result: Literal["proved", "refuted", "unknown"] = self.data["result"]
        return result

    @property
    def holds(self) -> bool:
        """Whether it is proved."""
        return self.result == "proved"

    @property
    def steps(self) -> list[str]:
        """Of the proof, in English."""
        return list(self.data["steps"])

    @property
    def counterexample(self) -> str | None:  # type: ignore[override]
        """The smallest position where it is false, as settings."""
        return self.data.get("counterexample")

    def _repr_html_(self) -> str:
        return preformatted(str(self))


class Guess(Result):
    """A formula that zug has found and proved. It is true just if there is one."""

    __module__ = "zug"

    @property
    def claim(self) -> str | None:
        """A `claim` line to add to the rules."""
        return self.data.get("claim")

    def __bool__(self) -> bool:
        return self.claim is not None


class Standings(Result):
    """The table of a match."""

    __module__ = "zug"

    log: list[str]
    """A line for each game, which `Game.after` takes: its moves, and as a comment who played and won."""

    @property
    def players(self) -> list[dict[str, Any]]:
        """A dict for each player in order: `name`, `won`, `drawn`, `lost`, `forfeits`, `against` and `sides`."""
        return list(self.data["players"])

    @property
    def sides(self) -> dict[str, dict[str, int]]:
        """The games `won`, `drawn` and `lost` by each side."""
        return dict(self.data["sides"])

    @property
    def seed(self) -> int:
        """Given to `match`, it repeats zug's random choices."""
        return int(self.data["seed"])

    @property
    def length(self) -> dict[str, float] | None:
        """The plies of a game: `median` and `most`."""
        length = self.data["length"]
        return None if length is None else dict(length)

    @property
    def branching(self) -> float | None:
        """The legal moves at a turn, on average."""
        mean = self.data["branching"]
        return None if mean is None else float(mean)

    @property
    def first_share(self) -> list[float] | None:
        """The first side's share of the points with its 95% interval: `[low, share, high]`."""
        share = self.data["first_share"]
        return None if share is None else list(share)
