"""Board games, written from their rules in words. A square is (column, row), counted from 1."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product

from solver import Game, Result

Square = tuple[int, int]
Squares = frozenset[Square]
# The mover's pieces, and the other's.
Sides = tuple[Squares, Squares]
NO_PIECES: Sides = (frozenset(), frozenset())


def squares(cols: int, rows: int) -> Squares:
    return frozenset(product(range(1, cols + 1), range(1, rows + 1)))


def name_of(square: Square) -> str:
    return f"{chr(ord('a') + square[0] - 1)}{square[1]}"


def lines_of(board: Squares, length: int) -> list[Squares]:
    directions = [(1, 0), (0, 1), (1, 1), (1, -1)]
    runs = [frozenset((x + i * dx, y + i * dy) for i in range(length)) for x, y in board for dx, dy in directions]
    return [run for run in runs if run <= board]


def count_classes(images_of_each: Iterable[Iterable[object]]) -> int:
    """The number of positions, given all the images of each, when those that are images of each other count once."""
    return len({frozenset(images) for images in images_of_each})


def connect_four(cols: int, rows: int) -> Game[Sides]:
    lines = lines_of(squares(cols, rows), 4)

    def turn(position: Sides) -> dict[str, Sides] | Result:
        mine, theirs = position
        if any(line <= theirs for line in lines):
            return "loss"
        taken = mine | theirs
        moves = {}
        for x in range(1, cols + 1):
            free = [y for y in range(1, rows + 1) if (x, y) not in taken]
            if free:
                moves[f"drop({x})"] = (theirs, mine | {(x, free[0])})
        return moves or "draw"

    return Game(NO_PIECES, turn)


def placing(board: Squares, has_won: Callable[[Sides], bool], start: Sides = NO_PIECES) -> Game[Sides]:
    """Players claim free squares in turn. `has_won` speaks of the one who has just moved."""

    def turn(position: Sides) -> dict[str, Sides] | Result:
        mine, theirs = position
        if has_won(position):
            return "loss"
        return {f"place({name_of(free)})": (theirs, mine | {free}) for free in board - mine - theirs} or "draw"

    return Game(start, turn)


def tic_tac_toe(start: Sides = NO_PIECES) -> Game[Sides]:
    board = squares(3, 3)
    lines = lines_of(board, 3)
    return placing(board, lambda position: any(line <= position[1] for line in lines), start)


def tic_tac_toe_images(position: Sides) -> list[Sides]:
    mine, theirs = position
    images = []
    for step in range(8):
        # Mirroring and transposing by turns goes through all eight symmetries of a square.
        mine, theirs = (frozenset((y, x) if step % 2 else (4 - x, y) for x, y in side) for side in (mine, theirs))
        images.append((mine, theirs))
    return images


def hex_game(n: int) -> Game[Sides]:
    neighbours = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]

    def has_won(position: Sides) -> bool:
        mine, theirs = position
        # Black, who joins the first row to the last, has just moved if Black has more stones.
        axis = 1 if len(theirs) > len(mine) else 0
        reached = [stone for stone in theirs if stone[axis] == 1]
        for x, y in reached:
            beside = [(x + dx, y + dy) for dx, dy in neighbours]
            reached += [stone for stone in beside if stone in theirs and stone not in reached]
        return any(stone[axis] == n for stone in reached)

    return placing(squares(n, n), has_won)


def breakthrough(cols: int, rows: int) -> Game[Sides]:
    """The board is turned over after each move, so the mover always goes up."""
    board = squares(cols, rows)

    def turned(pawns: Squares) -> Squares:
        return frozenset((x, rows + 1 - y) for x, y in pawns)

    def turn(position: Sides) -> dict[str, Sides] | Result:
        mine, theirs = position
        if any(y == 1 for _, y in theirs):
            return "loss"
        moves = {}
        for (x, y), dx in product(mine, (-1, 0, 1)):
            to = (x + dx, y + 1)
            if to in board - mine and (dx != 0 or to not in theirs):
                moves[f"{(x, y)} to {to}"] = (turned(theirs - {to}), turned(mine - {(x, y)} | {to}))
        return moves or "loss"

    return Game((squares(cols, 2), turned(squares(cols, 2))), turn)


def domineering_is_won(cols: int, rows: int) -> bool:
    """Whether Vertical wins by moving first."""

    @cache
    def wins(free: Squares, dx: int, dy: int) -> bool:
        dominoes = ({(x, y), (x + dx, y + dy)} for x, y in free)
        return any(not wins(free - domino, dy, dx) for domino in dominoes if domino <= free)

    return wins(squares(cols, rows), 0, 1)


# The eight points of the ring and then the hub, each `B`, `W` or `.`; and the mover's letter.
Star = tuple[str, str]


def mu_torere() -> Game[Star]:
    hub = 8

    def turn(position: Star) -> dict[str, Star] | Result:
        points, me = position
        enemy = "W" if me == "B" else "B"
        gap = points.index(".")

        def may_move(point: int) -> bool:
            if point == hub:
                return True
            beside = [(point - 1) % 8, (point + 1) % 8]
            return any(points[other] == enemy for other in beside) if gap == hub else gap in beside

        moves = {}
        for point, stone in enumerate(points):
            if stone == me and may_move(point):
                after = list(points)
                after[point], after[gap] = ".", me
                moves[f"{point} to {gap}"] = ("".join(after), enemy)
        return moves or "loss"

    return Game(("BBBBWWWW.", "B"), turn)


def mu_torere_images(position: Star) -> list[Star]:
    points, mover = position
    ring, hub = points[:8], points[8]
    return [(way[i:] + way[:i] + hub, mover) for way in (ring, ring[::-1]) for i in range(8)]


def kalah_score(pits: int, seeds: int, empty_capture: bool) -> int:
    """The first player's lead under best play."""

    @cache
    def lead(mine: tuple[int, ...], theirs: tuple[int, ...]) -> int:
        if not any(mine) or not any(theirs):
            return sum(mine) - sum(theirs)
        return max(lead_after(mine, theirs, pit) for pit in range(pits) if mine[pit])

    def lead_after(mine: tuple[int, ...], theirs: tuple[int, ...], at: int) -> int:
        # The seeds go round the mover's pits, the mover's store and the other's pits.
        ring, store = [*mine, 0, *theirs], pits
        hand, ring[at] = ring[at], 0
        for _ in range(hand):
            at = (at + 1) % len(ring)
            ring[at] += 1
        facing = 2 * pits - at
        if at < store and ring[at] == 1 and (empty_capture or ring[facing]):
            ring[store] += 1 + ring[facing]
            ring[at] = ring[facing] = 0
        mine, theirs = tuple(ring[:store]), tuple(ring[store + 1 :])
        return ring[store] + (lead(mine, theirs) if at == store else -lead(theirs, mine))

    return lead((seeds,) * pits, (seeds,) * pits)


def coins_on_a_table(cols: int, rows: int, size: int) -> Game[Squares]:
    """A position is the free squares."""
    table = squares(cols, rows)
    coins = {(x, y): {(x + dx, y + dy) for dx in range(size) for dy in range(size)} for x, y in table}

    def turn(free: Squares) -> dict[str, Squares] | Result:
        return {f"lay({name_of(corner)})": free - coin for corner, coin in coins.items() if coin <= free} or "loss"

    return Game(table, turn)
