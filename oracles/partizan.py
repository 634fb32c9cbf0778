"""Canonical forms by the definitions of On Numbers and Games, and the games that have them.

Run it to print the values that the bundled Hackenbush, Col, Snort and NoGo expect.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

Position = TypeVar("Position", bound=Hashable)
Cell = tuple[int, int]
Stones = tuple[frozenset[Cell], frozenset[Cell]]


class Game(NamedTuple):
    left: "frozenset[Game]"
    right: "frozenset[Game]"

    def written(self) -> str:
        sides = (",".join(sorted(each.written() for each in side)) for side in self)
        return "0" if self == ((frozenset(),) * 2) else "{" + "|".join(sides) + "}"


@cache
def at_most(g: Game, h: Game) -> bool:
    return not any(at_most(h, x) for x in g.left) and not any(at_most(x, g) for x in h.right)


def canonical(game: Game) -> Game:
    """The options must be canonical."""
    left, right = set(game.left), set(game.right)
    while found := next(((x, y) for x in left for y in x.right if at_most(y, game)), None):
        left = left - {found[0]} | found[1].left
    while found := next(((x, y) for x in right for y in x.left if at_most(game, y)), None):
        right = right - {found[0]} | found[1].right
    return Game(
        frozenset(x for x in left if not any(x != y and at_most(x, y) for y in left)),
        frozenset(x for x in right if not any(x != y and at_most(y, x) for y in right)),
    )


def value(start: Position, moves: Callable[[Position, int], Iterable[Position]]) -> str:
    """`moves` gives Left's for 0, and Right's for 1."""

    @cache
    def of(position: Position) -> Game:
        return canonical(Game(*(frozenset(map(of, moves(position, side))) for side in (0, 1))))

    return of(start).written()


def hackenbush(colors: str, edges: list[Cell]) -> str:
    def moves(standing: frozenset[int], side: int) -> Iterator[frozenset[int]]:
        for cut in standing:
            if colors[cut] in ("e", "lr"[side]):
                rest, held = standing - {cut}, {0}
                for _ in rest:
                    held |= {v for n in rest if held & set(edges[n]) for v in edges[n]}
                yield frozenset(n for n in rest if edges[n][0] in held)

    return value(frozenset(range(len(edges))), moves)


def beside(cell: Cell) -> set[Cell]:
    return {(cell[0] + x, cell[1] + y) for x, y in ((0, 1), (1, 0), (0, -1), (-1, 0))}


def placing(cols: int, rows: int, is_legal: Callable[[Stones, frozenset[Cell]], bool]) -> str:
    """A game of placing stones, where a position is legal or not by itself and its free cells."""
    board = frozenset((x, y) for x in range(cols) for y in range(rows))

    def moves(stones: Stones, side: int) -> Iterator[Stones]:
        free = board - stones[0] - stones[1]
        for cell in free:
            after = (stones[0], stones[1] | {cell}) if side else (stones[0] | {cell}, stones[1])
            if is_legal(after, free - {cell}):
                yield after

    return value((frozenset[Cell](), frozenset[Cell]()), moves)


def col(stones: Stones, _: frozenset[Cell]) -> bool:
    return not any(beside(cell) & own for own in stones for cell in own)


def snort(stones: Stones, _: frozenset[Cell]) -> bool:
    return not any(beside(cell) & stones[1] for cell in stones[0])


def nogo(stones: Stones, free: frozenset[Cell]) -> bool:
    for own in stones:
        breathing = set(free)
        for _ in own:
            breathing |= {cell for cell in own if beside(cell) & breathing}
        if not own <= breathing:
            return False
    return True


if __name__ == "__main__":
    print("hackenbush", hackenbush("elrl", [(0, 1), (1, 2), (1, 3), (2, 3)]))
    for rules in (col, snort, nogo):
        for size in ((1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (2, 2), (3, 2), (3, 3)):
            print(rules.__name__, size, placing(*size, rules))
