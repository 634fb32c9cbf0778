"""Write a game's rules in a few lines, and get who wins, how, and why.

>>> import zug
>>> game = zug.load("take-away", stones=7)
>>> game.ask("winning_moves")
['take(2)']
>>> game.after("take(2)").solve().winner
'first'
"""

from zug._errors import Error, InternalError, NoSuchGame, Notice, RulesError, Unknown
from zug._game import Game, games, load
from zug._game_value import Value
from zug._match import Player, match
from zug._native import VERSION as __version__
from zug._options import Options, configure
from zug._results import Guess, Proof, Result, Ruling, Solution, Standings, Trial
from zug._sweep import Sweep

__all__ = [
    "Error",
    "Game",
    "Guess",
    "InternalError",
    "NoSuchGame",
    "Notice",
    "Options",
    "Player",
    "Proof",
    "Result",
    "RulesError",
    "Ruling",
    "Solution",
    "Standings",
    "Sweep",
    "Trial",
    "Unknown",
    "Value",
    "__version__",
    "configure",
    "games",
    "load",
    "match",
]
