"""A plain solver for games that are won, lost or drawn. It shares nothing with zug but the meaning of its words."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Generic, Literal, TypeVar

P = TypeVar("P", bound=Hashable)
Result = Literal["win", "loss", "draw"]


@dataclass(frozen=True)
class Game(Generic[P]):
    start: P
    # The positions one move away, by the move's name in zug; or, if the game is over, the mover's result.
    turn: Callable[[P], dict[str, P] | Result]


def mex(numbers: Iterable[int]) -> int:
    taken = set(numbers)
    return next(number for number in count() if number not in taken)


def perft(game: Game[P], depth: int) -> int:
    """The number of sequences of `depth` moves."""
    if depth == 0:
        return 1
    moves = game.turn(game.start)
    if isinstance(moves, str):
        return 0
    return sum(perft(Game(after, game.turn), depth - 1) for after in moves.values())


class Solution(Generic[P]):
    """Every position that can be reached, solved backwards from the ends."""

    def __init__(self, game: Game[P]) -> None:
        self.start = game.start
        self.moves: dict[P, dict[str, P]] = {}
        self.values: dict[P, Result] = {}
        # Drawn positions have no plies.
        self.plies: dict[P, int] = {}
        self._grundy: dict[P, int] = {}
        self._explore(game)
        self._work_back()

    def _explore(self, game: Game[P]) -> None:
        unseen = [game.start]
        while unseen:
            position = unseen.pop()
            if position in self.moves:
                continue
            turn = game.turn(position)
            if isinstance(turn, str):
                self.moves[position], self.values[position] = {}, turn
            else:
                # A position stays drawn unless a win or a loss can be forced.
                self.moves[position], self.values[position] = turn, "draw"
                unseen += turn.values()

    def _work_back(self) -> None:
        parents = defaultdict(list)
        for position, moves in self.moves.items():
            for after in moves.values():
                parents[after].append(position)
        escapes = {position: len(moves) for position, moves in self.moves.items()}
        self.plies = {position: 0 for position, value in self.values.items() if value != "draw"}
        # Nearest first, so a win gets its quickest move and a loss its slowest.
        queue = deque(self.plies)
        while queue:
            after = queue.popleft()
            is_lost = self.values[after] == "loss"
            for position in parents[after]:
                escapes[position] -= 1
                if position not in self.plies and (is_lost or escapes[position] == 0):
                    self.values[position] = "win" if is_lost else "loss"
                    self.plies[position] = self.plies[after] + 1
                    queue.append(position)

    def grundy(self, position: P) -> int:
        if position not in self._grundy:
            self._grundy[position] = mex(self.grundy(after) for after in self.moves[position].values())
        return self._grundy[position]

    def moves_to(self, position: P, value: Result) -> list[str]:
        """The moves that leave the other player with this value."""
        return [name for name, after in self.moves[position].items() if self.values[after] == value]

    def decided_with(self, position: P, value: Result, move: int) -> bool:
        """Whether the position has this value, and the winner needs just so many moves of their own."""
        return self.values[position] == value and (self.plies[position] + 1) // 2 == move

    def answers(self) -> dict[str, object]:
        """What zug must say of the start, by query."""
        values = list(self.values.values())
        return {
            "win": self.values[self.start] == "win",
            "loss": self.values[self.start] == "loss",
            "plies": self.plies.get(self.start),
            "winning_moves": self.moves_to(self.start, "loss"),
            "positions": len(values),
            "count_positions(win)": values.count("win"),
            "count_positions(loss)": values.count("loss"),
            "count_positions(draw)": values.count("draw"),
            "max_over(plies)": max(self.plies.values(), default=None),
        }
