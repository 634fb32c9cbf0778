"""Games of heaps, coins, words and graphs, written from their rules in words."""

from functools import cache
from itertools import product

from solver import Game, Result

Heaps = tuple[int, ...]


def nim(start: Heaps, stuck: Result) -> Game[Heaps]:
    """`stuck` is the result for the player who has no stone to take."""

    def turn(heaps: Heaps) -> dict[str, Heaps] | Result:
        moves = {}
        for i, heap in enumerate(heaps):
            for taken in range(1, heap + 1):
                moves[f"take({i + 1},{taken})"] = (*heaps[:i], heap - taken, *heaps[i + 1 :])
        return moves or stuck

    return Game(start, turn)


def moore_nim(start: Heaps, most: int) -> Game[Heaps]:
    def turn(heaps: Heaps) -> dict[str, Heaps] | Result:
        moves = {}
        for after in product(*(range(heap + 1) for heap in heaps)):
            shrunk = sum(new < old for new, old in zip(after, heaps))
            if 1 <= shrunk <= most:
                moves[f"leave([{','.join(map(str, after))}])"] = after
        return moves or "loss"

    return Game(start, turn)


def coins_in_a_row(worth: list[int]) -> dict[str, object]:
    """What zug must say of the start, by query."""

    def leads(low: int, high: int) -> dict[str, int]:
        return {"left": worth[low] - lead(low + 1, high), "right": worth[high] - lead(low, high - 1)}

    @cache
    def lead(low: int, high: int) -> int:
        return max(leads(low, high).values()) if low <= high else 0

    last = len(worth) - 1
    score = lead(0, last)
    return {
        "score": score,
        "best_moves": [end for end, result in leads(0, last).items() if result == score],
        "positions": lead.cache_info().currsize,
    }


def one_heap(start: int) -> Game[int]:
    def turn(stones: int) -> dict[str, int] | Result:
        if stones >= 67:
            return "loss"
        return {"add(1)": stones + 1, "add(4)": stones + 4, "triple": stones * 3}

    return Game(start, turn)


def overshoot(start: int) -> Game[int]:
    def turn(stones: int) -> dict[str, int] | Result:
        if stones >= 43:
            return "loss" if stones <= 72 else "win"
        return {"add": stones + 1, "times(2)": stones * 2, "times(3)": stones * 3}

    return Game(start, turn)


def two_heaps(start: Heaps) -> Game[Heaps]:
    def turn(heaps: Heaps) -> dict[str, Heaps] | Result:
        a, b = heaps
        if a + b >= 16:
            return "loss"
        return {"add_a": (a + 1, b), "add_b": (a, b + 1), "triple_a": (a * 3, b), "triple_b": (a, b * 3)}

    return Game(start, turn)


def spelling(words: list[str]) -> Game[str]:
    def turn(written: str) -> dict[str, str] | Result:
        if written in words:
            return "loss"
        longer = [word[: len(written) + 1] for word in words if word.startswith(written)]
        return {f"буква('{text[-1]}')": text for text in longer}

    return Game("", turn)


def token_on_a_graph(start: int, ends: dict[int, Result]) -> Game[int]:
    arrows = {1: [2, 3], 2: [4], 3: [4, 5], 4: [6], 5: [3], 6: []}

    def turn(at: int) -> dict[str, int] | Result:
        if at in ends:
            return ends[at]
        return {f"go({to})": to for to in arrows[at]} or "loss"

    return Game(start, turn)
