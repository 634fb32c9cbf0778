"""The keys to the exam templates, computed from their rules in words. Run with python3 to print those of the `expect`s.

A ply is one move of either player. Petya makes plies 1 and 3, Vanya plies 2 and 4.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import Generic, TypeVar

from questions import Question, Questions

Position = TypeVar("Position")
# The answers to questions 19, 20 and 21.
Key = tuple[int | None, list[int], int | None]


@dataclass(frozen=True)
class Problem(Generic[Position]):
    # The position for each S, in rising order of S.
    starts: dict[int, Position]
    options: Callable[[Position], Iterable[Position]]
    over: Callable[[Position], bool]
    # Whether the move that ended the game here lost it.
    overshot: Callable[[Position], bool] = lambda _: False

    def wins(self, position: Position, plies: int) -> bool:
        """Whether the mover can force a win in at most that many plies."""
        if self.over(position):
            return self.overshot(position)
        return plies > 0 and any(self.loses(after, plies - 1) for after in self.options(position))

    def loses(self, position: Position, plies: int) -> bool:
        """Whether the other player can."""
        if self.over(position):
            return not self.overshot(position)
        return plies > 0 and all(self.wins(after, plies - 1) for after in self.options(position))

    def vanya_may_win_first(self) -> list[int]:
        return [s for s, p in self.starts.items() if any(self.wins(after, 1) for after in self.options(p))]

    def vanya_wins_first(self) -> list[int]:
        return [s for s, p in self.starts.items() if self.loses(p, 2)]

    def petya_wins_second(self) -> list[int]:
        return [s for s, p in self.starts.items() if self.wins(p, 3) and not self.wins(p, 1)]

    def vanya_wins_second(self) -> list[int]:
        return [s for s, p in self.starts.items() if self.loses(p, 4) and not self.loses(p, 2)]


def least(values: list[int]) -> int | None:
    return min(values, default=None)


def two_least(values: list[int]) -> list[int]:
    return values[:2] if len(values) > 1 else []


def extremes(values: list[int]) -> list[int]:
    return [values[0], values[-1]] if len(values) > 1 else []


def usual_key(problem: Problem[Position]) -> Key:
    return least(problem.vanya_wins_first()), two_least(problem.petya_wins_second()), least(problem.vanya_wins_second())


def one_heap(small: int, large: int, factor: int, target: int) -> Key:
    """Add either amount or multiply. Reaching the target wins."""
    starts = {s: s for s in range(1, target)}
    return usual_key(Problem(starts, lambda n: (n + small, n + large, n * factor), lambda n: n >= target))


def two_heaps(step: int, factor: int, target: int, first: int) -> Key:
    """Add to either heap or multiply it. Bringing their total to the target wins."""

    def options(heaps: tuple[int, int]) -> list[tuple[int, int]]:
        a, b = heaps
        return [(a + step, b), (a * factor, b), (a, b + step), (a, b * factor)]

    problem = Problem({s: (first, s) for s in range(1, target - first)}, options, lambda heaps: sum(heaps) >= target)
    return least(problem.vanya_may_win_first()), problem.petya_wins_second(), least(problem.vanya_wins_second())


def shrinking_heap(small: int, large: int, divisor: int, threshold: int) -> Key:
    """Take either amount, if there are that many, or divide rounding down. Getting down to the threshold wins."""

    def options(n: int) -> list[int]:
        return [left for left in (n - small, n - large, n // divisor) if left >= 0]

    # Twice as far as the loser's two subtractions and the winner's two moves can matter, so past the template's bound.
    starts = {s: s for s in range(threshold + 1, 2 * divisor**2 * (threshold + 4 * large + 1))}
    return usual_key(Problem(starts, options, lambda n: n <= threshold))


def upper_bound(small: int, large: int, factor: int, target: int, bound: int) -> Key:
    """As with one heap, but going past the bound loses."""
    starts = {s: s for s in range(1, target)}
    problem = Problem(starts, lambda n: (n + small, n + large, n * factor), lambda n: n >= target, lambda n: n > bound)
    return usual_key(problem)


def no_repeats(small: int, large: int, factor: int, target: int) -> Key:
    """As with one heap, but the kind of move just made is barred. A position is the heap and that kind."""

    def options(position: tuple[int, str]) -> list[tuple[int, str]]:
        n, last = position
        results = {"small": n + small, "large": n + large, "factor": n * factor}
        return [(heap, kind) for kind, heap in results.items() if kind != last]

    problem = Problem({s: (s, "") for s in range(1, target)}, options, lambda position: position[0] >= target)
    return least(problem.vanya_wins_first()), extremes(problem.petya_wins_second()), least(problem.vanya_wins_second())


@dataclass(frozen=True)
class Template:
    key: Callable[..., Key]
    # The template's params, in the order of the arguments of `key`.
    params: str
    # What its `expect`s set, the defaults first.
    examples: list[tuple[int, ...]]
    # Further choices, as the values of each param. Some are so small that a question has no answer.
    sweep: list[list[int]]

    def settings(self, values: tuple[int, ...]) -> str:
        return " ".join(f"{name}={value}" for name, value in zip(self.params.split(), values, strict=True))

    def answers(self, values: tuple[int, ...]) -> dict[str, object]:
        return {f"ответ{number}()": answer for number, answer in enumerate(self.key(*values), 19)}

    def questions(self) -> Questions:
        yield Question("", self.answers(self.examples[0]))
        for values in *self.examples[1:], *product(*self.sweep):
            yield Question(self.settings(values), self.answers(values))


TEMPLATES = {
    "шаблон-одна-куча": Template(
        one_heap,
        "шаг1 шаг2 множитель цель",
        [(1, 4, 3, 67), (2, 5, 2, 90), (1, 2, 2, 5)],
        [[1, 3], [4, 9], [2, 5], [11, 48, 101]],
    ),
    "шаблон-две-кучи": Template(
        two_heaps,
        "шаг множитель цель в_первой",
        [(2, 2, 75, 7), (1, 2, 83, 9), (1, 3, 16, 8)],
        [[1, 3], [2, 3], [14, 59, 88], [4, 11]],
    ),
    "шаблон-убывающая-куча": Template(
        shrinking_heap,
        "шаг1 шаг2 делитель порог",
        [(2, 5, 3, 19), (3, 4, 2, 30), (1, 20, 2, 0)],
        [[1, 3], [4, 30], [2, 4], [0, 5, 26]],
    ),
    "шаблон-верхняя-граница": Template(
        upper_bound,
        "шаг1 шаг2 множитель цель граница",
        # With the last, every move from 19 overshoots.
        [(1, 3, 2, 45, 70), (2, 5, 3, 60, 85), (2, 3, 2, 20, 20)],
        [[1, 3], [5], [2, 3], [8, 40], [40, 41, 64]],
    ),
    "шаблон-без-повторов": Template(
        no_repeats,
        "шаг1 шаг2 множитель цель",
        [(1, 2, 2, 47), (2, 5, 3, 80), (1, 2, 2, 4)],
        [[1, 2], [3, 7], [2, 4], [9, 55, 96]],
    ),
}

if __name__ == "__main__":
    for game, template in TEMPLATES.items():
        for example in template.examples:
            print(game, template.settings(example), template.key(*example))
