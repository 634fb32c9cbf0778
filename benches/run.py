#!/usr/bin/env python3
"""Runs zug beside programs written for one game each, checks that they agree, and prints Markdown tables."""

import argparse
import functools
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "benches" / "baselines"
BUILT = ROOT / "target" / "baselines"
PAGE = ROOT / "web" / "dist" / "zug.html"
VENV = ROOT / "target" / "bench-python"


@dataclass
class Race:
    """zug against a baseline. The limit and the aim are multiples of the baseline's CPU time."""

    name: str
    zug: str
    baseline: str
    limit: str = ""
    aim: str = ""
    bytes_limit: str = ""


@dataclass
class Pair:
    """zug against itself. `measure` is a field of Run, and the ratio is the first's over the second's."""

    name: str
    measure: str
    first: str
    second: str
    target: str = ""
    # Both must print the same.
    agree: bool = False


@dataclass
class Quick:
    """`solve --quick` against a known answer. The limit and the aim are multiples of the yardstick's CPU time."""

    name: str
    game: str
    # The first player's score, or else their `win`, `loss` or `draw`.
    answer: str
    yardstick: str
    limit: str
    aim: str


@dataclass
class Count:
    """A query against a known answer. The limit and the aim are multiples of the yardstick's CPU time."""

    name: str
    game: str
    query: str
    answer: object
    yardstick: str
    limit: str
    aim: str = ""


@dataclass
class Theorem:
    """A claim of a bundled game, which must be proved. The limit is in seconds of wall time."""

    game: str
    claim: str
    limit: str = "1"

    @property
    def name(self):
        return f"proof-{self.game}"


@dataclass
class Match:
    """`search` against `random`. The target is in games won."""

    name: str
    game: str
    games: int
    move_time: str
    target: str


@dataclass
class Opening:
    """The page, until it shows its first answer. The limit is in seconds of wall time."""

    name: str
    limit: str


@dataclass
class InPage:
    """A whole solve in the page against the native interpreter. The limit is a ratio of wall times."""

    name: str
    game: str
    settings: str
    limit: str


@dataclass
class OnCluster:
    """Work of in_python.py with no cluster, one worker and two. The target is a ratio of wall times."""

    name: str
    work: str
    size: int
    target: str = ""


def long_file(count):
    """A game with this many declarations of each of several kinds."""
    path = BUILT / f"long-{count}.game"
    BUILT.mkdir(parents=True, exist_ok=True)
    # Line by line, since this script's own memory is the floor of every figure.
    with path.open("w") as file:
        file.write("state s: int = 0\nconst c0 = 0\n")
        for n in range(1, count + 1):
            file.write(f"const c{n} = c{n - 1} + 1\nfn f{n}(x: int) = x + c{n}\nmove m{n} when s < 0 {{ s = f{n}(s) }}\n")
    return shlex.quote(str(path.relative_to(ROOT)))


def word_game(count):
    """The game слова with this many random words."""
    chance = random.Random(1)
    words = ["".join(chance.choices("АБВГДЕЖЗИКЛМНОПРСТУФ", k=chance.randint(4, 9))) for _ in range(count)]
    rules = (ROOT / "games" / "exams" / "слова.game").read_text(encoding="utf-8")
    path = BUILT / f"words-{count}.game"
    BUILT.mkdir(parents=True, exist_ok=True)
    path.write_text(re.sub("(?m)^param .*", f"param слова = {json.dumps(words, ensure_ascii=False)}", rules), encoding="utf-8")
    return shlex.quote(str(path.relative_to(ROOT)))


def rows(quick):
    def size(full, small):
        return small if quick else full

    cols, lines, slots = size((5, 5, 26), (4, 4, 18))
    heaps, stones = size((6, 15), (4, 7))
    long, square, board, target = size((300, 12, 14, 2000), (30, 6, 5, 200))
    pits, seeds, kalah_slots = size((4, 4, 24), (3, 3, 16))
    drops, steps, slow = size((11, 7, 5), (7, 4, 3))
    starts, values, pile = size((10_000_000, 10_000, 10_000_000), (100_000, 200, 100_000))
    connect = f"solve connect-four cols={cols} rows={lines} --all"
    nim = f"solve nim 'heaps={[stones] * heaps}' --all"
    squares = size(1_000_000, 10_000)
    rook = f"solve rook-ending n={board} --all"
    sweep = f"ask chomp rows=3 cols=1..{size(150, 30)} plies"
    one_heap = "ask exam-one-heap s=-{}..66 --where 'loss_in(2)'"
    many_rules = "ask take-away most=1..{} win --engine jit"
    yardstick = f"connect4 {cols} {lines} {slots}"
    four = "connect-four cols={} rows={}".format
    cut_offs = f"ask {four(*size((6, 6), (6, 4)))} loss"
    dominoes = "domineering cols={0} rows={0}".format(size(6, 4))
    sowing, lead = size(("kalah pits=5 seeds=3", "6"), ("kalah pits=3 seeds=3", "2"))
    one_bite = "all(len(winning_moves) == 1 for length in [[n, n, n] for n in 2..cols])"
    # Project Euler's problem 260.
    lost_piles = "sum(x + y + z for z in 0..{} for y in 0..z for x in 0..y if loss)"
    most, total = size((1000, 167_542_057), (100, 173_895))
    bishops = f"prove tests/games/bishops.game n={size(8, 4)} copy --for second"
    blocks = "solve tests/games/block-symmetry.game --all"
    sim = "solve tests/games/sim-symmetric.game --all"
    bout = size((100, "50ms", "≥ 95"), (4, "10ms", ""))
    # Only a proved period reaches such heaps. They differ by the published one, and so cancel.
    by_period = "octal code=[1,6] stones=2 heaps=[1000000000000,1000000149459]"
    return [
        Race("connect-four", connect, yardstick, "1.1", "0.7", "20"),
        Race("connect-four-100MiB", f"{connect} --memory 100MiB", yardstick),
        Race("nim", nim, f"nim {heaps} {stones}", "1", "0.3"),
        Race("chomp-long", f"solve chomp rows=3 cols={long} --all", f"chomp 3 {long}", "0.5", "0.1"),
        Race("chomp-square", f"solve chomp rows={square} cols={square} --all", f"chomp {square} {square}", "4", "1"),
        Race("subtract-square", f"solve subtract-a-square stones={squares} --all", f"subtract_square {squares}", "2", "1"),
        Race("rook", rook, f"rook {board}", "4", "2", "20"),
        Race("perft-connect-four", f"ask connect-four 'perft({drops})'", f"perft_connect4 {drops}", "2.5", "1.5"),
        Race("perft-breakthrough", f"ask breakthrough 'perft({steps})'", f"perft_breakthrough {steps}", "2.5", "1.5"),
        Race("two-heaps", f"solve two-heaps target={target} --all", f"two_heaps.py {target}", "0.033", "0.01", "20"),
        Race("kalah", f"solve kalah pits={pits} seeds={seeds} --all", f"kalah {pits} {seeds} {kalah_slots}", "3"),
        Race("interpreter", f"solve connect-four cols={slow} rows=4 --all --engine interpreter", f"connect4.py {slow} 4"),
        Pair("cores-chains", "wall", nim, f"{nim} --threads 2", "≥ 1.5", agree=True),
        Pair("cores-layers", "wall", connect, f"{connect} --threads 2", "≥ 1.5", agree=True),
        Pair("cores-retrograde", "wall", rook, f"{rook} --threads 2", "≥ 1.5", agree=True),
        Pair("cores-cut-offs", "wall", cut_offs, f"{cut_offs} --threads 2", "≥ 1.5", agree=True),
        Pair("cores-sweep", "wall", sweep, f"{sweep} --threads 2", "≥ 1.5", agree=True),
        Pair("latency", "wall", "solve two-heaps", "solve two-heaps --engine interpreter", "first < 0.02 s", agree=True),
        Pair("starts-time", "cpu", one_heap.format(starts), one_heap.format(starts // 10), "≤ 15", agree=True),
        Pair("starts-memory", "memory", one_heap.format(starts), one_heap.format(starts // 10), "about 1", agree=True),
        Pair("params-memory", "memory", many_rules.format(values), many_rules.format(values // 10), "about 1"),
        Pair("ten-times", "cpu", *(f"solve take-away stones={n} --all" for n in (pile, pile // 10)), "≤ 15"),
        Pair("checking", "cpu", *(f"ask {long_file(n)} s" for n in size((30_000, 3000), (3000, 300))), "≤ 15", agree=True),
        Pair("proof-of-strategy", "cpu", f"{bishops} --engine interpreter", bishops, agree=True),
        Pair("symmetry-blocks", "cpu", blocks, f"{blocks} --no-symmetry", "≤ 1.5"),
        Pair("symmetry-large", "cpu", sim, f"{sim} --no-symmetry", "≤ 1.5"),
        Pair("words", "cpu", *(f"ask {word_game(n)} plies" for n in size((20_000, 2000), (2000, 200))), "≤ 15"),
        Count("perft-minichess", "minichess", *size(("perft(7)", 6_947_252), ("perft(5)", 52_512)), yardstick, "0.5"),
        Count("wythoff", "wythoff a={} b={}".format(*size((3090, 5000), (647, 1047))), "loss", True, yardstick, "2", "0.2"),
        Count("one-bite", f"chomp rows=3 cols={size(1000, 40)}", one_bite, True, yardstick, "10"),
        Count("three-piles", "tests/games/three-piles.game", lost_piles.format(most), total, yardstick, "20", "4"),
        Count("sums-cram-long", "cram cols=18 rows=2", "grundy", 0, yardstick, "0.15", "0.02"),
        Count("sums-cram", "cram cols=6 rows=5", "grundy", 2, yardstick, "0.5", "0.1"),
        Count("sums-cram-large", f"cram cols=7 rows={size(5, 3)}", "grundy", 1, yardstick, "", "12"),
        Count("sums-clobber", "clobber cols=36 rows=1", "win", True, yardstick, "1", "0.2"),
        Count("sums-domineering", "domineering cols=5 rows=5", "canonical", 0, yardstick, "1", "0.2"),
        Count("sums-octal", "octal code=[1,6] stones=10000", "grundy", 4, yardstick, "0.05", "0.01"),
        Count("sums-octal-period", by_period, "grundy", 0, yardstick, "", "1"),
        Quick("quick-connect-four-small", four(*size((5, 5), (4, 4))), "draw", yardstick, "0.1", "0.05"),
        Quick("quick-connect-four-medium", four(*size((6, 5), (5, 4))), "draw", yardstick, "0.5", "0.15"),
        Quick("quick-connect-four-large", four(*size((6, 6), (6, 4))), "loss", yardstick, "10", "4"),
        Quick("quick-domineering", dominoes, "win", yardstick, "0.5", "0.1"),
        Quick("quick-kalah", sowing, lead, yardstick, "1", "0.2"),
        Theorem("take-away", "bachet"),
        Theorem("subtraction", "normal"),
        Theorem("subtraction", "reversed"),
        Theorem("nim", "five_heaps"),
        Theorem("misere-nim", "five_heaps"),
        Theorem("staircase-nim", "five_steps"),
        Theorem("silver-dollar", "four_coins"),
        Theorem("chomp", "two_rows"),
        Theorem("chomp-endless-rows", "two_rows"),
        Theorem("chomp-endless-arms", "mirrored"),
        Match("match-connect-four", "connect-four", *bout),
        Match("match-breakthrough", "breakthrough", *bout),
        Opening("page-opening", "1"),
        InPage("page-solver", "connect-four", f"cols={slow} rows=4", "3"),
        OnCluster("cluster-sweep", "sweep", size(150, 30), "≥ 1.6"),
        OnCluster("cluster-solve", "quick", size(6, 5)),
    ]


@dataclass
class Run:
    output: str
    cpu: float
    wall: float
    # The peak resident set, in MiB.
    memory: float


class Failure(Exception):
    pass


def run(command):
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, cwd=ROOT)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if child.returncode:
            raise Failure(f"`{shlex.join(map(str, command))}` exited with {child.returncode}\n{err.read()}")
        return Run(out.read(), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Runner:
    binary: Path
    repeat: int
    python: Path

    def fastest(self, command):
        """Other work on the machine only ever adds time, so the least is the truest."""
        return min((run(command) for _ in range(self.repeat)), key=lambda each: each.wall)

    def zug(self, arguments):
        threads = [] if "--threads" in arguments else ["--threads", "1"]
        return self.fastest([self.binary, *shlex.split(arguments), "--format", "json", *threads])

    @functools.cache
    def baseline(self, line):
        """Measured once, however many rows use it."""
        program, *arguments = line.split()
        if program.endswith(".py"):
            return self.fastest([sys.executable, SOURCES / program, *arguments])
        BUILT.mkdir(parents=True, exist_ok=True)
        run(["cc", "-O3", "-march=native", "-o", BUILT / program, SOURCES / f"{program}.c"])
        return self.fastest([BUILT / program, *arguments])


def answer_of(output):
    """zug's answer as a baseline prints it, and the number of positions if they were solved."""
    result = json.loads(output)
    if "census" not in result:
        return " ".join(map(str, result["answers"].values())), None
    classes = result["census"]["classes"]
    if result["score"] is not None:
        return f"{result['score']} {classes}", classes
    return f"{result['value']} {'none' if result['plies'] is None else result['plies']} {classes}", classes


def race(runner, row):
    theirs, ours = runner.baseline(row.baseline), runner.zug(row.zug)
    answer, positions = answer_of(ours.output)
    if answer != theirs.output.strip():
        raise Failure(f"zug says `{answer}`, and the baseline `{theirs.output.strip()}`")
    each = f"{ours.memory * 2**20 / positions:.1f}" if positions else ""
    times = [f"{ours.cpu:.2f}", f"{theirs.cpu:.2f}", ratio(ours.cpu, theirs.cpu), row.limit, row.aim]
    return [row.name, f"`{row.baseline}`", *times, ratio(ours.memory, theirs.memory), each, row.bytes_limit]


def pair(runner, row):
    first, second = runner.zug(row.first), runner.zug(row.second)
    if row.agree and first.output != second.output:
        raise Failure(f"`{row.first}` and `{row.second}` print different answers")
    a, b = getattr(first, row.measure), getattr(second, row.measure)
    unit = {"cpu": "CPU s", "wall": "wall s", "memory": "MiB"}[row.measure]
    return [row.name, f"`{row.first}`", f"`{row.second}`", unit, f"{a:.3f}", f"{b:.3f}", ratio(a, b), row.target]


def quick_solve(runner, row):
    theirs, ours = runner.baseline(row.yardstick), runner.zug(f"solve {row.game} --quick --memory 2GiB")
    result = json.loads(ours.output)
    answer = result["value"] if result["score"] is None else str(result["score"])
    if answer != row.answer:
        raise Failure(f"zug says `{answer}`, and the answer is `{row.answer}`")
    times = [f"{ours.cpu:.2f}", f"{theirs.cpu:.2f}", ratio(ours.cpu, theirs.cpu), row.limit, row.aim]
    return [row.name, f"`{row.game}`", answer, *times, f"{ours.memory:.0f}"]


def count(runner, row):
    theirs, ours = runner.baseline(row.yardstick), runner.zug(f"ask {row.game} {shlex.quote(row.query)}")
    answer, _ = answer_of(ours.output)
    if answer != str(row.answer):
        raise Failure(f"zug says `{answer}`, and the answer is `{row.answer}`")
    times = [f"{ours.cpu:.2f}", f"{theirs.cpu:.2f}", ratio(ours.cpu, theirs.cpu), row.limit, row.aim]
    return [row.name, f"`{row.game}`", f"`{row.query}`", *times, f"{ours.memory:.0f}"]


def theorem(runner, row):
    ours = runner.zug(f"prove {row.game} {row.claim}")
    return [row.name, f"`{row.claim}`", f"{ours.wall:.2f}", row.limit, f"{ours.memory:.0f}"]


def match(runner, row):
    ours = runner.zug(f"match {row.game} search random --games {row.games} --move-time {row.move_time} --seed 1")
    search = json.loads(ours.output)["players"][0]
    return [row.name, f"`{row.game}`", row.move_time, *(str(search[key]) for key in ("won", "drawn", "lost")), row.target]


def in_browser(runner, *words):
    """The answer and the seconds of the fastest run."""
    runs = [json.loads(run(["node", "web/bench.mjs", *words]).output) for _ in range(runner.repeat)]
    return min(runs, key=lambda each: each["seconds"])


def opening(runner, row):
    ours = in_browser(runner, "open")
    return [row.name, f"{ours['seconds']:.2f}", row.limit, f"{PAGE.stat().st_size / 1e6:.2f}"]


def in_page(runner, row):
    native = runner.zug(f"solve {row.game} {row.settings} --all --engine interpreter")
    ours = in_browser(runner, "solve", row.game, row.settings)
    census = "{classes} positions solved: for the mover {won} won".format(**json.loads(native.output)["census"])
    if census not in ours["answer"]:
        raise Failure(f"the page doesn't say `{census}`")
    times = [f"{ours['seconds']:.2f}", f"{native.wall:.2f}", ratio(ours["seconds"], native.wall), row.limit]
    return [row.name, f"`{row.game} {row.settings}`", *times]


def on_cluster(runner, row):
    def fastest(workers):
        command = [runner.python, "benches/in_python.py", row.work, str(row.size), str(workers)]
        return min((json.loads(run(command).output) for _ in range(runner.repeat)), key=lambda each: each["seconds"])

    runs = [fastest(workers) for workers in (0, 1, 2)]
    if any(each["answer"] != runs[0]["answer"] for each in runs):
        raise Failure("the answer depends on the number of workers")
    seconds = [each["seconds"] for each in runs]
    return [row.name, *(f"{each:.2f}" for each in seconds), ratio(seconds[1], seconds[2]), row.target]


def ratio(a, b):
    return f"{a / b:.3g}" if b else ""


# For each kind of row: what measures it, the columns of text, and those of figures.
TABLES = [
    (Race, race, ["work", "baseline"], ["zug s", "baseline s", "ratio", "at most", "aim", "memory ratio", "bytes a position", "at most"]),
    (Pair, pair, ["work", "first", "second", "measure"], ["first", "second", "ratio", "target"]),
    (Quick, quick_solve, ["work", "game", "answer"], ["zug s", "yardstick s", "ratio", "at most", "aim", "MiB"]),
    (Count, count, ["work", "game", "query"], ["zug s", "yardstick s", "ratio", "at most", "aim", "MiB"]),
    (Theorem, theorem, ["work", "claim"], ["wall s", "at most", "MiB"]),
    (Match, match, ["work", "game", "a move"], ["won", "drawn", "lost", "target"]),
    (Opening, opening, ["work"], ["wall s", "at most", "MB"]),
    (InPage, in_page, ["work", "game"], ["page s", "native interpreter s", "ratio", "at most"]),
    (OnCluster, on_cluster, ["work"], ["no cluster s", "one worker s", "two workers s", "one over two", "target"]),
]


def print_row(cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small sizes, which check the answers and measure little")
    parser.add_argument("--zug", type=Path, metavar="PATH", help="the binary to measure; by default a release build")
    parser.add_argument("--python", type=Path, metavar="PATH", help="a Python that has zug[dask]; by default a new one")
    parser.add_argument("--repeat", type=int, default=1, metavar="N", help="run each program N times, and keep its fastest run")
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only the rows whose names start so")
    options = parser.parse_args()
    if options.repeat < 1:
        parser.error("--repeat must be 1 or more")
    every = rows(options.quick)
    for name in options.names:
        if not any(row.name.startswith(name) for row in every):
            parser.error(f"no row is named {name}; there are {', '.join(row.name for row in every)}")
    chosen = [row for row in every if row.name.startswith(tuple(options.names) or "")]
    if not options.zug and subprocess.run(["cargo", "build", "--release", "--target-dir", "target"], cwd=ROOT).returncode:
        return 1
    if any(isinstance(row, (Opening, InPage)) for row in chosen):
        if subprocess.run([ROOT / "web" / "build"], stdout=sys.stderr).returncode:
            return 1
    python = (options.python or VENV / "bin" / "python").absolute()
    if not options.python and any(isinstance(row, OnCluster) for row in chosen):
        for step in ([sys.executable, "-m", "venv", VENV], [python, "-m", "pip", "install", f"{ROOT}[dask]"]):
            if subprocess.run(step, stdout=sys.stderr).returncode:
                return 1
    runner = Runner((options.zug or ROOT / "target" / "release" / "zug").resolve(), options.repeat, python)

    failed = False
    for kind, measure, texts, figures in TABLES:
        table = [row for row in chosen if isinstance(row, kind)]
        if not table:
            continue
        print_row(texts + figures)
        print_row(["---"] * len(texts) + ["--:"] * len(figures))
        for row in table:
            try:
                print_row(measure(runner, row))
            except (Failure, OSError) as failure:
                print(f"{row.name}: {failure}", file=sys.stderr)
                failed = True
        print()
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
