"""The games of tests/olympiad, written from their rules in words. Prints what each file expects."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import permutations, product
from math import isqrt

Heaps = tuple[int, ...]
# Takes the heaps and gives the positions one move away. The solver drops those with a negative heap.
Moves = Callable[..., Sequence[Heaps]]


def divisors(n: int) -> list[int]:
    return [d for d in range(1, n + 1) if n % d == 0]


def primes_of(n: int) -> list[int]:
    return [d for d in divisors(n) if len(divisors(d)) == 2]


def proper_divisor(n: int) -> Sequence[Heaps]:
    return [(n - d,) for d in divisors(n) if d < n]


def prime_powers(n: int) -> Sequence[Heaps]:
    return [(n - k,) for k in range(1, n + 1) if len(primes_of(k)) <= 1]


def own_digit(n: int) -> Sequence[Heaps]:
    return [(n - int(digit),) for digit in str(n) if digit != "0"]


def race_to_a_thousand(n: int) -> Sequence[Heaps]:
    return [(n * k,) for k in range(2, 10) if n < 1000]


def one_or_halve(n: int) -> Sequence[Heaps]:
    return [(n - 1,), (n // 2,)] if n else []


def poisoned_powers(n: int) -> Sequence[Heaps]:
    return [(n - 2**k,) for k in range(n.bit_length())]


def up_to_the_root(n: int) -> Sequence[Heaps]:
    return [(n - k,) for k in range(1, isqrt(n) + 1)]


def divide_by_primes(n: int) -> Sequence[Heaps]:
    once = [n // p for p in primes_of(n)]
    return [(m,) for m in once] + [(m // p,) for m in once for p in primes_of(m)]


def reluctant_king(a: int, b: int) -> Sequence[Heaps]:
    return [(a - 1, b), (a, b - 1), (a - 1, b - 1)]


def cornered_knight(a: int, b: int) -> Sequence[Heaps]:
    return [(a - 2, b + 1), (a - 2, b - 1), (a + 1, b - 2), (a - 1, b - 2)]


def divisor_of_the_other(a: int, b: int) -> Sequence[Heaps]:
    return [(a - d, b) for d in divisors(b) if d < a] + [(a, b - d) for d in divisors(a) if d < b]


def eat_half_pass_half(a: int, b: int) -> Sequence[Heaps]:
    return [(a - 2 * k, b + k) for k in range(1, a + 1)] + [(a + k, b - 2 * k) for k in range(1, b + 1)]


def rook_with_a_step(a: int, b: int) -> Sequence[Heaps]:
    return [(x, b) for x in range(a)] + [(a, y) for y in range(b)] + [(a - 1, b - 1)]


def apples_and_pears(a: int, b: int) -> Sequence[Heaps]:
    return [(a - 1, b), (a, b - 1), (a - 1, b + 1), (a - 2, b - 1)]


def one_and_double(a: int, b: int) -> Sequence[Heaps]:
    doubles = [after for k in range(1, a + b) for after in [(a - k, b - 2 * k), (a - 2 * k, b - k)]]
    return [(x, b) for x in range(a)] + [(a, y) for y in range(b)] + doubles


def growing_rectangle(a: int, b: int) -> Sequence[Heaps]:
    return [(x, y) for x, y in [(a + 1, b), (a, b + 1)] if x * y <= 40]


def two_different_heaps(a: int, b: int, c: int) -> Sequence[Heaps]:
    return [(a - 1, b - 1, c), (a - 1, b, c - 1), (a, b - 1, c - 1)]


def one_or_a_pair(a: int, b: int, c: int) -> Sequence[Heaps]:
    return [(a - 1, b, c), (a, b - 1, c), (a, b, c - 1), *two_different_heaps(a, b, c)]


def greedy_misere(a: int, b: int, c: int) -> Sequence[Heaps]:
    low, middle, high = sorted([a, b, c])
    return [(low, middle, left) for left in range(high)]


def level_the_heaps(a: int, b: int, c: int) -> Sequence[Heaps]:
    return [(x - k, y + k, z) for x, y, z in permutations([a, b, c]) for k in range(1, x + 1) if x - k >= y + k]


MISERE: list[Moves] = [poisoned_powers, reluctant_king, greedy_misere]

# Each game with its box: the number of heaps, and the least and greatest size of one.
GAMES: list[tuple[Moves, int, int, int]] = [
    (proper_divisor, 1, 1, 30),
    (prime_powers, 1, 0, 60),
    (own_digit, 1, 0, 120),
    (race_to_a_thousand, 1, 1, 70),
    (one_or_halve, 1, 0, 50),
    (poisoned_powers, 1, 0, 40),
    (up_to_the_root, 1, 0, 100),
    (divide_by_primes, 1, 1, 70),
    (reluctant_king, 2, 0, 6),
    (cornered_knight, 2, 0, 6),
    (divisor_of_the_other, 2, 1, 6),
    (eat_half_pass_half, 2, 0, 6),
    (rook_with_a_step, 2, 0, 9),
    (apples_and_pears, 2, 0, 6),
    (one_and_double, 2, 0, 12),
    (growing_rectangle, 2, 1, 6),
    (two_different_heaps, 3, 0, 7),
    (one_or_a_pair, 3, 0, 7),
    (greedy_misere, 3, 0, 7),
    (level_the_heaps, 3, 0, 7),
]


@cache
def is_lost(moves: Moves, heaps: Heaps) -> bool:
    options = [after for after in moves(*heaps) if min(after) >= 0]
    if not options:
        return moves not in MISERE
    return not any(is_lost(moves, after) for after in options)


def main() -> None:
    for moves, count, least, most in GAMES:
        lost = [heaps for heaps in product(range(least, most + 1), repeat=count) if is_lost(moves, heaps)]
        expected = {1: [heaps[0] for heaps in lost], 2: lost, 3: len(lost)}[count]
        print(f"{moves.__name__.replace('_', '-')}: {expected}")


if __name__ == "__main__":
    main()
