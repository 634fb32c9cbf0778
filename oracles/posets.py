"""Chomp on bars, bricks, divisors and any other poset, written from the rules in words."""

from collections.abc import Callable
from itertools import product
from operator import le
from typing import TypeVar

from solver import Game, Result, mex

E = TypeVar("E")


class Chomp:
    """A position is the elements that are left, as the bits of an int. The poison is never a move."""

    def __init__(self, elements: dict[str, E], is_under: Callable[[E, E], bool]) -> None:
        """`elements` has all but the poison, each by the name of the move that removes it."""
        bits = {name: 1 << index for index, name in enumerate(elements)}
        self.bites = {
            name: (bits[name], sum(bits[other] for other in elements if is_under(element, elements[other])))
            for name, element in elements.items()
        }
        self.start = sum(bits.values())
        self.known: dict[int, int] = {}

    def grundy(self, left: int) -> int:
        if left not in self.known:
            options = [left & ~eaten for bit, eaten in self.bites.values() if left & bit]
            self.known[left] = mex(map(self.grundy, options))
        return self.known[left]

    def answers(self) -> dict[str, object]:
        """What zug must say of the start, by query."""
        return {
            "grundy": self.grundy(self.start),
            "winning_moves": [name for name, (_, eaten) in self.bites.items() if self.grundy(self.start & ~eaten) == 0],
            "positions": len(self.known),
        }


def brick(*sides: int) -> Chomp:
    _poison, *cubes = product(*(range(1, side + 1) for side in sides))
    named = {f"bite({','.join(map(str, cube))})": cube for cube in cubes}
    return Chomp(named, lambda lower, higher: all(map(le, lower, higher)))


def divisors(n: int) -> Chomp:
    named = {f"name({divisor})": divisor for divisor in range(2, n + 1) if n % divisor == 0}
    return Chomp(named, lambda lower, higher: higher % lower == 0)


def poset(n: int, pairs: list[tuple[int, int]]) -> Chomp:
    def is_under(lower: int, higher: int) -> bool:
        return lower == higher or any(is_under(above, higher) for below, above in pairs if below == lower)

    return Chomp({f"eat({element})": element for element in range(2, n + 1)}, is_under)


# The length of each row; None for an endless one.
Rows = tuple[int | None, ...]


def endless(rows: int, reach: int, sliding: bool) -> Game[Rows]:
    """The stand-in for endless rows, which may be bitten only so far out."""

    def turn(lengths: Rows) -> dict[str, Rows] | Result:
        longest = max(length or 0 for length in lengths)
        limit = reach + longest if sliding else reach
        moves = {}
        for row, length in enumerate(lengths):
            for kept in range(limit if length is None else length):
                cut = tuple(kept if old is None else min(old, kept) for old in lengths[row:])
                moves[f"bite({row + 1},{kept + 1})"] = lengths[:row] + cut
        del moves["bite(1,1)"]
        return moves or "loss"

    start: Rows = (None,) * rows
    return Game(start, turn)
