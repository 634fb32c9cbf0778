"""Chess and its small kin, from their rules in words. A square is (column, row), counted from 1."""

from collections.abc import Iterator
from typing import NamedTuple

from grids import Square, Squares, name_of
from solver import Game, Result

# The first player's men are capitals.
Men = dict[Square, str]
STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
SLANTING = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
KNIGHT = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
WAYS = {"K": STRAIGHT + SLANTING, "Q": STRAIGHT + SLANTING, "R": STRAIGHT, "B": SLANTING, "N": KNIGHT}


def men_of(picture: str) -> Men:
    rows = reversed(picture.split("/"))
    return {(x, y): man for y, row in enumerate(rows, 1) for x, man in enumerate(row, 1) if man != "."}


def moved(men: Men, source: Square, target: Square, arriving: str) -> Men:
    return {square: man for square, man in men.items() if square != source} | {target: arriving}


class Chess(NamedTuple):
    men: frozenset[tuple[Square, str]]
    white: bool
    # The squares of the kings and rooks that have not moved.
    unmoved: Squares
    # A pawn that has just made a double step.
    runner: Square | None


def covered(men: Men, source: Square, size: int) -> Iterator[Square]:
    """The squares on which the man could capture."""
    man = men[source]
    forward = 1 if man.isupper() else -1
    for dx, dy in WAYS.get(man.upper(), [(-1, forward), (1, forward)]):
        x, y = source[0] + dx, source[1] + dy
        while 1 <= x <= size and 1 <= y <= size:
            yield x, y
            if (x, y) in men or man in "KNPknp":
                break
            x, y = x + dx, y + dy


def in_check(men: Men, white: bool, size: int) -> bool:
    king = "K" if white else "k"
    enemies = [square for square, man in men.items() if man.isupper() != white]
    return any(men.get(square) == king for enemy in enemies for square in covered(men, enemy, size))


def pawn_moves(position: Chess, men: Men, source: Square, size: int) -> Iterator[tuple[Square, Men]]:
    x, y = source
    forward, second = (1, 2) if position.white else (-1, size - 1)
    targets = [square for square in covered(men, source, size) if square in men]
    if (x, y + forward) not in men:
        targets.append((x, y + forward))
        if size == 8 and y == second and (x, y + 2 * forward) not in men:
            targets.append((x, y + 2 * forward))
    for target in targets:
        for man in "QRBN" if target[1] in (1, size) else "P":
            yield target, moved(men, source, target, man if position.white else man.lower())
    if position.runner and position.runner in ((x - 1, y), (x + 1, y)):
        target = (position.runner[0], y + forward)
        after = moved(men, source, target, men[source])
        del after[position.runner]
        yield target, after


def castlings(position: Chess, men: Men, king: Square) -> Iterator[tuple[Square, Men]]:
    y = king[1]
    for corner, between, crossed, landing in (1, (2, 3, 4), 4, 3), (8, (6, 7), 6, 7):
        if {king, (corner, y)} <= position.unmoved and not any((x, y) in men for x in between):
            stages = [moved(men, king, (x, y), men[king]) for x in (5, crossed, landing)]
            if not any(in_check(stage, position.white, 8) for stage in stages):
                yield (landing, y), moved(stages[-1], (corner, y), (crossed, y), men[corner, y])


def chess(picture: str, white: bool = True, unmoved: str = "", runner: Square | None = None) -> Game[Chess]:
    """Only the 8×8 board has the double step. `unmoved` is the names of squares."""
    size = picture.count("/") + 1

    def tries(position: Chess, men: Men, source: Square) -> Iterator[tuple[str, Square, Men]]:
        if men[source] in "Pp":
            yield from (("go", *move) for move in pawn_moves(position, men, source, size))
            return
        yield from (("go", to, moved(men, source, to, men[source])) for to in covered(men, source, size))
        if men[source] in "Kk":
            yield from (("castle", *move) for move in castlings(position, men, source))

    def turn(position: Chess) -> dict[str, Chess] | Result:
        men = dict(position.men)
        own = {square for square, man in men.items() if man.isupper() == position.white}
        moves = {}
        for source in own:
            for name, target, after in tries(position, men, source):
                if target in own or in_check(after, position.white, size):
                    continue
                ran = target if men[source] in "Pp" and abs(target[1] - source[1]) == 2 else None
                kind = f",{after[target].upper()}" if name == "go" else ""
                moves[f"{name}({name_of(source)},{name_of(target)}{kind})"] = Chess(
                    frozenset(after.items()), not position.white, position.unmoved - {source, target}, ran
                )
        return moves or ("loss" if in_check(men, position.white, size) else "draw")

    start = men_of(picture)
    at_home = frozenset(square for square in start if name_of(square) in unmoved.split())
    return Game(Chess(frozenset(start.items()), white, at_home, runner), turn)


# The board as the mover sees it, with their own animals as capitals; their hand; and the other's.
Dobutsu = tuple[frozenset[tuple[Square, str]], str, str]
ANIMALS = {"L": STRAIGHT + SLANTING, "G": STRAIGHT, "E": SLANTING, "C": [(0, 1)], "H": [*STRAIGHT, (1, 1), (-1, 1)]}


def dobutsu(picture: str = "gle/.c./.C./ELG") -> Game[Dobutsu]:
    """The board is turned after each move, so the names of the moves are not zug's."""
    board = [(x, y) for x in (1, 2, 3) for y in (1, 2, 3, 4)]

    def turn(position: Dobutsu) -> dict[str, Dobutsu] | Result:
        men, hand, other_hand = dict(position[0]), position[1], position[2]
        if "L" not in men.values():
            return "loss"
        if any(men.get((x, 4)) == "L" for x in (1, 2, 3)):
            return "win"
        options: dict[str, tuple[Men, str]] = {}
        for target in board:
            if target not in men:
                options |= {f"{man}{target}": (men | {target: man}, hand.replace(man, "", 1)) for man in hand}
            prey = men.get(target, "")
            for source, man in men.items():
                if (target[0] - source[0], target[1] - source[1]) in ANIMALS.get(man, []) and not prey.isupper():
                    after = moved(men, source, target, "H" if (man, target[1]) == ("C", 4) else man)
                    options[f"{source}{target}"] = (after, "".join(sorted(hand + prey.upper().replace("H", "C"))))
        return {
            name: (frozenset(((4 - x, 5 - y), man.swapcase()) for (x, y), man in after.items()), other_hand, kept)
            for name, (after, kept) in options.items()
        } or "loss"

    return Game((frozenset(men_of(picture).items()), "", ""), turn)
