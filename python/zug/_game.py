"""A game at one position."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from zug import _native
from zug._errors import NoSuchGame, RulesError
from zug._game_value import as_values
from zug._options import NAMES, Options, count, for_search
from zug._place import Place, Recipe, Rules, new_job
from zug._results import Guess, Proof, Ruling, Solution, Trial
from zug._starts import Questions, Starts
from zug._sweep import Sweep
from zug._values import Settings, gathered, plain

if TYPE_CHECKING:
    from distributed import Client
    from typing_extensions import Unpack

_PICKLE_VERSION = 1


def _settings(mappings: tuple[Mapping[str, object], ...], keywords: Mapping[str, object]) -> Settings:
    return {name: plain(name, value) for name, value in gathered(mappings, keywords).items()}


def _texts(kind: str, given: tuple[object, ...]) -> list[str]:
    for each in given:
        if not isinstance(each, str):
            raise TypeError(f"{kind} is a str, not {each!r}")
    return list(map(str, given))


def as_move(move: object) -> str:
    """A move as it would be typed. A tuple has its arguments."""
    return " ".join(map(str, move)) if isinstance(move, tuple) else str(move)


class Game:
    """A game's rules at one position. It never changes: `set` and `after` give a new one, which
    shares what is solved. It pickles, without what is solved.

    >>> game = Game('''
    ...     state stones: int = 21
    ...     move take(n in 1..min(3, stones)) { stones -= n }
    ... ''', stones=8)
    >>> game.ask("loss")
    True
    """

    __module__ = "zug"

    def __init__(self, text: str, /, *settings: Mapping[str, object], **keywords: object) -> None:
        """Takes the text of a `.game` file, and settings as `set` does. Raises `RulesError` for a mistake."""
        if not isinstance(text, str):
            raise TypeError(f"Game takes the rules as a str, not a {type(text).__name__}; load() reads a file")
        if "\n" not in text and (text in games() or text.endswith(".game")):
            raise RulesError(f"Game() takes the rules themselves; for a file or a bundled game, call load({text!r})")
        self._place = Place.start(Rules("<rules>", text), _settings(settings, keywords))

    @classmethod
    def _at(cls, place: Place) -> Game:
        game = cls.__new__(cls)
        game._place = place
        return game

    def set(self, /, *settings: Mapping[str, object], **keywords: object) -> Game:
        """The game with other params or states, or another `mover`: `set(cols=9)`, `set({"heaps[1]": 4})`.

        A value is an int, a bool, a str or a list of them; a str is never read as an expression.
        Setting a param goes back to the start, with the settings that were made before the first move.
        """
        return self._at(self._place.set(_settings(settings, keywords)))

    def after(self, *moves: str | int | tuple[object, ...]) -> Game:
        """The game after these moves, each by its name, its label or its arguments: `after("bite(2,5)")`."""
        place = self._place
        for move in moves:
            # Only a str may hold several moves.
            place = place.after(
                move if isinstance(move, str) else place.job().name_of_move(place.position, as_move(move))
            )
        return self._at(place)

    def ask(self, *queries: str, **options: Unpack[Options]) -> Any:
        """The answer to a query, or a tuple of the answers to several.

        With no query, a dict of the answers to the file's `ask` lines. Values are as in JSON, with
        `None` for none and a `Value` for that of a game. Raises `Unknown` at a limit, such as `time=2.0`
        or `memory=2**30`.
        """
        report = self._place.job(for_search(options)).ask(self._place.position, _texts("a query", queries))
        answers = json.loads(report.json)["answers"]
        answers.update({key: as_values(answers[key]) for key in report.keys_of_values()})
        if not queries:
            return answers
        values = tuple(answers.values())
        return values[0] if len(queries) == 1 else values

    def solve(self, *, quick: bool = False, client: Client | None = None, **options: Unpack[Options]) -> Solution:
        """Who wins and how fast, and what each move is worth. Raises `Unknown` at a limit.

        `quick` finds only who wins, or the score, and one move that keeps it, from far fewer positions.
        With a Dask `client`, the workers share the position by its openings.
        """
        chosen = for_search(options)
        report = None
        if client is not None:
            from zug._cluster import solve

            report = solve.by_openings(client, self._place, bool(quick), chosen)
        return Solution._of(report or self._place.job(chosen).solve(self._place.position, bool(quick)), chosen)

    def sweep(
        self, /, *queries: str | Mapping[str, object], where: Any = None, client: Any = None, **keywords: Any
    ) -> Sweep:
        """The answers for each combination of settings: `sweep("loss", "plies", cols=range(1, 9))`.

        A range or a list sweeps, unless it is itself a value of what is set. The last setting runs
        fastest, and a dict among the queries holds settings too. `where` keeps the rows where that
        query holds. With a Dask `client`, its workers share the starts.

        Other keywords are `Options`, unless the game has a param or a state of that name.
        """
        rules = self._place.rules
        own = {*rules.params, *rules.states}
        if "where" in own and where is not None:
            keywords["where"], where = where, None
        if "client" in own and not hasattr(client, "submit") and client is not None:
            keywords["client"], client = client, None
        options = for_search({name: keywords.pop(name) for name in NAMES if name in keywords and name not in own})
        starts = Starts(self._place, gathered([each for each in queries if isinstance(each, Mapping)], keywords))
        asked = _texts("a query", tuple(each for each in queries if not isinstance(each, Mapping)))
        condition = None if where is None else _texts("`where`", (where,))[0]
        # Such a row would look like one that the filter has let through, or hide a column.
        is_strict = condition is not None or bool(own & {"error", "unknown"})
        return Sweep(self._place, Questions(asked, condition, starts.kept, is_strict), starts, options, client)

    @overload
    def prove(
        self,
        strategy: None = None,
        *,
        player: str | None = None,
        depth: int | None = None,
        targets: bool = False,
        **options: Unpack[Options],
    ) -> Proof: ...

    @overload
    def prove(self, strategy: str, *, player: str | None = None, **options: Unpack[Options]) -> Trial: ...

    def prove(
        self,
        strategy: str | None = None,
        *,
        player: str | None = None,
        depth: int | None = None,
        targets: bool = False,
        **options: Unpack[Options],
    ) -> Proof | Trial:
        """The winner's strategy; or with a name, whether that `strategy` holds, or that `claim`'s `Ruling`.

        `player` says whose, `depth` cuts the tree after so many plies, and `targets` shows only the
        positions that the player moves to.
        """
        chosen = for_search(options)
        job = self._place.job(chosen)
        if strategy is None:
            plies = None if depth is None else count("depth", depth, least=0)
            return Proof._of(job.prove(self._place.position, player, plies, bool(targets)), chosen)
        if depth is not None or targets:
            raise TypeError("depth and targets shape the winner's strategy, and don't go with the name of one")
        if strategy not in self._place.position.claim_names():
            return Trial._of(job.try_strategy(self._place.position, strategy, player), chosen)
        if player is not None:
            raise TypeError("a claim is about both players, so player doesn't go with one")
        return Ruling._of(job.prove_claim(self._place.position, strategy), chosen)

    def guess(self, range: str = "", query: str = "loss", **options: Unpack[Options]) -> Guess:
        """Finds a formula for `loss`, `win` or `grundy`, and proves it.

        `range` is written as in a claim: `"a=1.., b=1.."`. Without it, zug looks for one around here.
        """
        chosen = for_search(options)
        return Guess._of(self._place.job(chosen).guess(self._place.position, range, query), chosen)

    @property
    def moves(self) -> list[str]:
        """The names of the legal moves, in the order of the rules. A finished game has none."""
        return self._place.job().moves(self._place.position)

    @property
    def state(self) -> dict[str, Any]:
        """The value of each `state`, as in JSON."""
        return dict(self._view()["state"])

    @property
    def params(self) -> dict[str, Any]:
        """The value of each `param`, as in JSON."""
        return dict(json.loads(self._place.job().params(self._place.position)))

    @property
    def mover(self) -> str:
        """The name of the player to move."""
        return str(self._view()["drawing"]["mover"])

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._view()["drawing"]["over"])

    @property
    def position(self) -> str:
        """The states as settings, as the command prints and takes them."""
        return str(self._view()["drawing"]["position"])

    @property
    def text(self) -> str:
        """The rules."""
        return self._place.rules.text

    def _view(self) -> dict[str, Any]:
        return dict(json.loads(self._place.job().look(self._place.position)))

    @cached_property
    def _identity(self) -> str:
        view = self._view()
        return json.dumps([self.params, view["state"], view["drawing"]["mover"]])

    def __eq__(self, other: object) -> bool:
        """Whether the rules, the params, the states and the mover are the same."""
        return isinstance(other, Game) and self.text == other.text and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        return str(self._view()["text"]).rstrip()

    def _repr_svg_(self) -> str | None:
        return self._place.job().picture(self._place.position)[0]

    def _repr_html_(self) -> str:
        svg, caption = self._place.job().picture(self._place.position)
        view = self._view()
        lines = filter(None, [caption, view["turn"], *view["standing"]])
        title = escape(view["drawing"]["title"])
        return f"<div><div><b>{title}</b></div>{svg or ''}<div>{'<br>'.join(map(escape, lines))}</div></div>"

    def __getstate__(self) -> dict[str, Any]:
        return {"version": _PICKLE_VERSION, **self._place.recipe()._asdict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _PICKLE_VERSION:
            raise RulesError("this game was pickled by a newer zug")
        self._place = Place.of(Recipe(*(state[name] for name in Recipe._fields)))

    def __copy__(self) -> Game:
        return self

    def __deepcopy__(self, _memo: object) -> Game:
        return self


def load(game: str | os.PathLike[str], /, *settings: Mapping[str, object], **keywords: object) -> Game:
    """A `.game` file, or a bundled game by its name, with settings as `Game.set` takes them.

    >>> load("nim", heaps=[3, 5, 9]).ask("grundy")
    15
    """
    given = os.fsdecode(game)
    # A path may hold bytes that the locale can't read, which no message can.
    name = given.encode(errors="surrogateescape").decode(errors="replace")
    for shown in _native.paths(name):
        path = Path(given + shown.removeprefix(name))
        # A pipe will do too.
        if os.path.exists(path) and not path.is_dir():
            with path.open("rb") as file:
                rules = Rules(shown, new_job().decode(shown, file.read(_native.FILE_LIMIT + 1)))
            break
    else:
        rules = Rules(f"{name.removesuffix('.game')}.game", _bundled_text(name))
    return Game._at(Place.start(rules, _settings(settings, keywords)))


def _bundled_text(name: str) -> str:
    if "\n" in name:
        raise NoSuchGame("load() takes the name of a file or of a bundled game; Game() takes the rules themselves")
    try:
        return new_job().bundled_text(name)
    except RulesError as error:
        missing = NoSuchGame(str(error))
        vars(missing).update(vars(error))
        raise missing from None


def games() -> list[str]:
    """The names of the bundled games."""
    return _native.bundled_names()
