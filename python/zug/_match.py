"""Matches."""

from __future__ import annotations

import json
import os
import traceback
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Union

from zug._game import Game, as_move, load
from zug._options import Clock, Options, count, for_search, seconds
from zug._results import Standings

if TYPE_CHECKING:
    from typing_extensions import Unpack

Function = Callable[[Game], object]
Player = Union[str, Function]
"""`"perfect"`, `"search"`, `"random"` or `"strategy:NAME"`; or a function from a `Game` to its move."""


class _Entrant(NamedTuple):
    name: str
    # `None` for one of zug's own.
    function: Function | None


def _entrants(players: Iterable[object]) -> list[_Entrant]:
    entrants = []
    for player in players:
        if isinstance(player, str):
            entrants.append(_Entrant(player, None))
        elif callable(player):
            entrants.append(_Entrant(getattr(player, "__name__", type(player).__name__), player))
        elif isinstance(player, Mapping) and all(map(callable, player.values())):
            entrants.extend(_Entrant(str(name), function) for name, function in player.items())
        elif isinstance(player, (list, tuple)):
            entrants.extend(_entrants(player))
        else:
            raise TypeError(f"a player is a name such as 'random', a function, or a dict of functions, not {player!r}")
    return entrants


def _last_words(error: Exception) -> str:
    """The exception, and the player's line that raised it."""
    words = traceback.format_exception_only(type(error), error)[-1].strip()
    package = os.path.dirname(__file__)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(package)]
    return f"{words} ({os.path.basename(frames[-1].filename)}:{frames[-1].lineno})" if frames else words


def match(
    game: Game | str | os.PathLike[str],
    /,
    *players: Player | list[Player] | Mapping[str, Function],
    games: int = 10,
    seed: int | None = None,
    move_time: float = 1.0,
    max_plies: int = 10_000,
    **options: Unpack[Options],
) -> Standings:
    """A round robin, with so many `games` for each pair, and sides swapped after each.

    A function is given the `Game` at its turn, and returns a move as `Game.after` takes it. It forfeits
    the game, with a warning, if it raises an exception or its move is illegal. A dict gives functions names.

    `seed` repeats zug's random choices, `move_time` is the seconds for a move of `"search"`, and a
    game that lasts `max_plies` is drawn, or decided by its points.

    >>> def greedy(game):
    ...     return game.moves[-1]
    >>> match("take-away", greedy, "perfect").players[1]["won"]
    10
    """
    start = (game if isinstance(game, Game) else load(game))._place
    entrants = _entrants(players)
    rules = {
        "players": [{"name": name, "is_function": function is not None} for name, function in entrants],
        "games": count("games", games),
        "move_time": seconds("move_time", move_time),
        "max_plies": count("max_plies", max_plies, least=0),
        "seed": None if seed is None else count("seed", seed, least=0),
    }
    chosen = for_search(options)
    clock = Clock(chosen)
    with clock.running():
        held = start.job(clock.options()).begin_match(start.position, json.dumps(rules))
        answer = None
        while request := start.job(clock.options()).advance(held, answer):
            function = entrants[request.entrant].function
            assert function is not None
            place = start.reached(request.position, request.moves) if request.moves else start
            try:
                answer = as_move(function(Game._at(place)))
            except Exception as error:  # noqa: BLE001 - one pupil's mistake must not end the tournament.
                answer = None
                held.forfeit(_last_words(error))
            clock.check()
    standings = Standings._of(start.job().standings(held), chosen)
    standings.log = held.log
    return standings
