"""Games for points whose play may never end, from their rules in words. Endless play brings no more points."""

from collections.abc import Callable, Hashable
from typing import TypeVar

P = TypeVar("P", bound=Hashable)
# Each move's gain with the position after it; or, if the game is over, the mover's last points.
Turn = list[tuple[int, P]] | int
# More than any score.
BEYOND = 10**6


def forced(graph: list[Turn[int]], values: list[int]) -> list[int]:
    """Each position's value, if a move that gains points is the last, and leads to one of `values`.

    Until then endless play is worth 0. So a value is the number nearest to 0 between the bounds that the two
    players can force in finitely many moves.
    """
    low, high = [-BEYOND] * len(graph), [BEYOND] * len(graph)
    is_changing = True
    while is_changing:
        is_changing = False
        for i, node in reversed(list(enumerate(graph))):
            bounds = [
                node if isinstance(node, int) else max(gain - (values if gain else reply)[to] for gain, to in node)
                for reply in (high, low)
            ]
            is_changing |= bounds != [low[i], high[i]]
            low[i], high[i] = bounds
    return [min(max(0, least), most) for least, most in zip(low, high, strict=True)]


def score(start: P, turn: Callable[[P], Turn[P]]) -> int:
    """Each round looks one gain further ahead, so no cycle may gain points."""
    numbers, positions = {start: 0}, [start]
    graph: list[Turn[int]] = []
    for position in positions:
        moves = turn(position)
        if isinstance(moves, int):
            graph.append(moves)
            continue
        for _, after in moves:
            if after not in numbers:
                numbers[after] = len(positions)
                positions.append(after)
        graph.append([(gain, numbers[after]) for gain, after in moves])
    values = [0] * len(graph)
    while (deeper := forced(graph, values)) != values:
        values = deeper
    return values[0]


def oware_score(pits: int, seeds: int) -> int:
    """A position is the pits in the order of sowing, the mover's first."""

    def turn(ring: tuple[int, ...]) -> Turn[tuple[int, ...]]:
        moves = []
        for start in range(pits):
            others = [(start + step) % (2 * pits) for step in range(1, 2 * pits)]
            path = [others[seed % len(others)] for seed in range(ring[start])]
            after = [0 if pit == start else held + path.count(pit) for pit, held in enumerate(ring)]
            if not path or not any(after[pits:]):
                continue
            for pit in range(path[-1], pits - 1, -1):
                if after[pit] not in (2, 3):
                    break
                after[pit] = 0
            moves.append((sum(ring) - sum(after), (*after[pits:], *after[:pits])))
        return moves or sum(ring[:pits]) - sum(ring[pits:])

    return score((seeds,) * (2 * pits), turn)


# The board, with 1 for the mover's stones and -1 for the other's; the board of one move ago; the passes in a row.
Go = tuple[tuple[int, ...], tuple[int, ...], int]


def go_turn(cols: int, rows: int) -> tuple[Go, Callable[[Go], Turn[Go]]]:
    """The start and the rules."""
    points = range(cols * rows)
    beside = [[q for q in points if abs(p % cols - q % cols) + abs(p // cols - q // cols) == 1] for p in points]

    def reaching(board: tuple[int, ...], colour: int, goal: int) -> set[int]:
        """The points of one colour from which a path of that colour leads to the other."""
        found: set[int] = set()
        edge = [p for p in points if board[p] == goal]
        while edge:
            fresh = {q for q in beside[edge.pop()] if board[q] == colour} - found
            found |= fresh
            edge += fresh
        return found

    def swapped(board: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(-stone for stone in board)

    def turn(position: Go) -> Turn[Go]:
        board, earlier, passes = position
        if passes == 2:
            return sum(board) + len(reaching(board, 0, 1)) - len(reaching(board, 0, -1))
        moves: list[tuple[int, Go]] = [(0, (swapped(board), (), passes + 1))]
        for point in (p for p in points if board[p] == 0):
            placed = (*board[:point], 1, *board[point + 1 :])
            alive = reaching(placed, -1, 0)
            after = tuple(0 if stone == -1 and p not in alive else stone for p, stone in enumerate(placed))
            if point in reaching(after, 1, 0) and after != earlier:
                # Only a capture can be undone.
                moves.append((0, (swapped(after), swapped(board) if after != placed else (), 0)))
        return moves

    return ((0,) * len(points), (), 0), turn


def go_score(cols: int, rows: int) -> int:
    return score(*go_turn(cols, rows))


def go_perft(cols: int, rows: int, depth: int) -> int:
    start, turn = go_turn(cols, rows)

    def leaves(position: Go, left: int) -> int:
        if left == 0:
            return 1
        moves = turn(position)
        return 0 if isinstance(moves, int) else sum(leaves(after, left - 1) for _, after in moves)

    return leaves(start, depth)
