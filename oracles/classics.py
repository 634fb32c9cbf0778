"""Classic board games that are won, lost or drawn, from their rules in words. A square is (column, row)."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import pairwise
from operator import and_, or_

from grids import Sides, Square, Squares, lines_of, name_of, placing, squares
from solver import Game, Result


def y_game(n: int) -> Game[Sides]:
    """Decided by shrinking: a cell of the next smaller board is held if two of the three around it are."""

    def has_won(position: Sides) -> bool:
        held = set(position[1])
        for side in range(n - 1, 0, -1):
            held = {(x, y) for x, y in triangle(side) if len(held & {(x, y), (x + 1, y), (x, y + 1)}) >= 2}
        return bool(held)

    def triangle(side: int) -> Squares:
        return frozenset((x, y) for x in range(1, side + 1) for y in range(1, side + 2 - x))

    return placing(triangle(n), has_won)


# The fox, the hounds, and whether the fox is to move.
Hunt = tuple[Square, Squares, bool]


def fox_and_hounds(n: int, fox: Square) -> Game[Hunt]:
    board = squares(n, n)

    def turn(position: Hunt) -> dict[str, Hunt] | Result:
        fox, hounds, is_foxs = position
        if fox[1] == 1:
            return "win" if is_foxs else "loss"
        free = board - hounds - {fox}
        moves = {}
        for x, y in [fox] if is_foxs else hounds:
            for to in free & {(x + dx, y + dy) for dx in (-1, 1) for dy in ((-1, 1) if is_foxs else (1,))}:
                after = (to, hounds, False) if is_foxs else (fox, hounds - {(x, y)} | {to}, True)
                moves[f"step({name_of((x, y))},{name_of(to)})"] = after
        return moves or "loss"

    return Game((fox, frozenset((x, 1) for x in range(1, n, 2)), True), turn)


def konane(n: int) -> Game[Sides]:
    board = squares(n, n)
    black = frozenset((x, y) for x, y in board if (x + y) % 2 == 0)
    corners = {(1, 1), (1, n), (n, 1), (n, n)}
    centre = {(x, y) for x, y in board if abs(2 * x - n - 1) <= 1 and abs(2 * y - n - 1) <= 1}

    def turn(position: Sides) -> dict[str, Sides] | Result:
        mine, theirs = position
        free = board - mine - theirs
        if len(free) < 2:
            beside = {(x, y) for x, y in board for u, v in free if abs(x - u) + abs(y - v) == 1}
            return {f"lift({name_of(c)})": (theirs, mine - {c}) for c in mine & (beside or corners | centre)}
        moves = {}
        for stone in mine:
            for dx, dy in (1, 0), (-1, 0), (0, 1), (0, -1):
                (x, y), left = stone, theirs
                while (x + dx, y + dy) in left and (x + 2 * dx, y + 2 * dy) in free:
                    left -= {(x + dx, y + dy)}
                    x, y = x + 2 * dx, y + 2 * dy
                    moves[f"jump({name_of(stone)},{name_of((x, y))})"] = (left, mine - {stone} | {(x, y)})
        return moves or "loss"

    return Game((black, board - black), turn)


# The mover's men and the other's, as numbers of points; then the men in their hands.
Morris = tuple[frozenset[int], frozenset[int], int, int]


def morris(rings: int, men: int, flying: bool) -> Game[Morris]:
    """A move is a whole turn, with its capture. A ring is a circle of eight points; the even ones are corners."""
    points = frozenset(range(8 * rings))
    runs = [[8 * ring + (corner + i) % 8 for i in range(3)] for ring in range(rings) for corner in (0, 2, 4, 6)]
    runs += [list(range(middle, 8 * rings, 8)) for middle in (1, 3, 5, 7)]
    joined = {pair for run in runs for a, b in pairwise(run) for pair in ((a, b), (b, a))}

    @cache
    def milled(held: frozenset[int]) -> frozenset[int]:
        return frozenset(point for run in runs if len(run) == 3 and held.issuperset(run) for point in run)

    def turn(position: Morris) -> dict[str, Morris] | Result:
        mine, theirs, hand, other_hand = position
        if len(mine) + hand < 3:
            return "loss"
        moves = {}
        for to in points - mine - theirs:
            sources = [-1] if hand else [at for at in mine if (at, to) in joined or (flying and len(mine) == 3)]
            for source in sources:
                after = mine - {source} | {to}
                for prey in (theirs - milled(theirs) or theirs) if to in milled(after) else [-1]:
                    moves[f"{source} {to} {prey}"] = (theirs - {prey}, after, other_hand, max(hand - 1, 0))
        return moves or "loss"

    return Game((frozenset(), frozenset(), men, men), turn)


def morris_position(picture: str, hands: int) -> Morris:
    """From the picture of a board with three rings, where W is to move."""
    rows = picture.split("/")
    circle = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
    marks = [rows[3 + ring * dy][3 + ring * dx] for ring in (1, 2, 3) for dx, dy in circle]
    white, black = (frozenset(point for point, mark in enumerate(marks) if mark == side) for side in "WB")
    return white, black, hands, hands


def morris_perft(game: Game[Morris], position: Morris, depth: int) -> int:
    """Counts a capture as a move of its own."""
    if depth == 0:
        return 1
    moves = game.turn(position)
    if isinstance(moves, str):
        return 0
    if depth == 1:
        return len({name.rpartition(" ")[0] for name in moves})
    costs = [(after, 1 + len(position[1]) - len(after[0])) for after in moves.values()]
    return sum(morris_perft(game, after, depth - cost) for after, cost in costs)


def quarto_value(n: int, picture: Sequence[int | None], given: int) -> int:
    """1, 0 or -1 for the player who must place `given`. The picture runs row by row."""
    lines = [[(y - 1) * n + x - 1 for x, y in line] for line in lines_of(squares(n, n), n)]

    def is_alike(pieces: list[int | None]) -> bool:
        placed = [piece for piece in pieces if piece is not None]
        return len(placed) == n and (reduce(and_, placed) != 0 or reduce(or_, placed) != 2**n - 1)

    def outcomes(board: tuple[int | None, ...], piece: int) -> Iterator[int]:
        boards = [(*board[:i], piece, *board[i + 1 :]) for i in range(n * n) if board[i] is None]
        if any(is_alike([after[i] for i in line]) for after in boards for line in lines):
            yield 1
        spare = set(range(2**n)) - {piece, *board}
        if not spare:
            yield 0
        yield from (-value(after, gift) for after in boards for gift in spare)

    @cache
    def value(board: tuple[int | None, ...], piece: int) -> int:
        best = -1
        for outcome in outcomes(board, piece):
            if (best := max(best, outcome)) == 1:
                break
        return best

    return value(tuple(picture), given)
