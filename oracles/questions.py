"""The questions to put to zug about each bundled game, with the oracles' answers."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import boards
import chessmen
import classics
import grids
import heaps
import loopy
import partizan
import posets
import small
from solver import Game, Result, Solution, perft

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Question:
    # Separated by spaces, so a value has none.
    settings: str
    answers: dict[str, object]


Questions = Iterator[Question]
QUESTIONS: dict[str, Callable[[], Questions]] = {}


def about(game: str) -> Callable[[Callable[[], Questions]], Callable[[], Questions]]:
    """Registers the questions about a game."""
    return lambda questions: QUESTIONS.setdefault(game, questions)


def compact(value: object) -> str:
    """A Python value as that of a setting."""
    return str(value).replace(" ", "").replace("'", '"').replace("True", "true").replace("False", "false")


def baseline(name: str, *arguments: int) -> list[str]:
    """The words that a C program of the benchmark prints."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / name
        subprocess.run(["cc", "-O2", "-o", program, ROOT / "benches" / "baselines" / f"{name}.c"], check=True)
        output = subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True)
    return output.stdout.split()


def outcome(game: object) -> dict[str, object]:
    """Solves a game of boards.py that is won, lost or drawn."""
    value, positions = boards.solve(game)
    return {"win": value == boards.WIN, "loss": value == boards.LOSS, "positions": positions}


def score(game: object) -> dict[str, object]:
    """Solves a game of boards.py that is played for points."""
    value, positions = boards.solve(game)
    return {"score": value, "positions": positions}


# Boards


@about("amazons")
def amazons() -> Questions:
    white = [(0, 3), (3, 0), (6, 0), (9, 3)]
    full = boards.amazons(10, 10, white, [(x, 9 - y) for x, y in white])
    yield Question("cols=10 rows=10 whites=[a4,d1,g1,j4]", {"len(moves)": boards.perft(full, 1)})
    for cols in 3, 4:
        yield Question(f"cols={cols}", outcome(boards.amazons(cols, 3, [(0, 0)], [(cols - 1, 2)])))


@about("atari-go")
def atari_go() -> Questions:
    yield Question("", outcome(boards.atari_go(3, 3)))
    for cols in range(1, 6):
        yield Question(f"cols={cols} rows=2", outcome(boards.atari_go(cols, 2)))


@about("breakthrough")
def breakthrough() -> Questions:
    yield Question("", {"perft(3)": perft(grids.breakthrough(8, 8), 3)})
    # Captures begin at the fifth ply.
    yield Question("", {"perft(5)": int(baseline("perft_breakthrough", 5)[0])})


@about("chess")
def chess() -> Questions:
    kiwipete = "r...k..r/p.ppqpb./bn..pnp./...PN.../.p..P.../..N..Q.p/PPPBBPPP/R...K..R"
    game = chessmen.chess(kiwipete, unmoved="a1 e1 h1 a8 e8 h8")
    yield Question(f"board={kiwipete}", {"perft(2)": perft(game, 2)})
    # Black may take en passant, promote, and castle on one side.
    late = "r...k..r/.P....../......../......../...pP.../......../.p....../R...K..R"
    game = chessmen.chess(late, white=False, unmoved="a1 e1 e8 h8", runner=(5, 4))
    yield Question(f"board={late} mover=Black rooks=[a1,h8] skipped=e3", {"perft(3)": perft(game, 3)})


@about("clobber")
def clobber() -> Questions:
    for cols, rows in [(cols, 1) for cols in range(2, 11)] + [(3, 3), (4, 3)]:
        yield Question(f"cols={cols} rows={rows}", outcome(boards.clobber(cols, rows)))


@about("connect-four")
def connect_four() -> Questions:
    yield Question("", {"perft(5)": perft(grids.connect_four(7, 6), 5)})
    yield Question("cols=4 rows=4", Solution(grids.connect_four(4, 4)).answers())


@about("cram")
def cram() -> Questions:
    yield Question("cols=5 rows=3", outcome(boards.cram(5, 3)))
    for cols in range(1, 6):
        yield Question(f"misere=true cols={cols} rows=3", outcome(boards.cram(cols, 3, misere=True)))


@about("dobutsu")
def dobutsu() -> Questions:
    yield Question("", {f"perft({depth})": perft(chessmen.dobutsu(), depth) for depth in range(1, 7)})
    # Promotions and lions on the far row come sooner here.
    late = "..l/CL./..c/..."
    yield Question(f"board={late}", {"perft(6)": perft(chessmen.dobutsu(late), 6)})


@about("dodgem")
def dodgem() -> Questions:
    yield Question("", outcome(boards.dodgem(3)))


@about("domineering")
def domineering() -> Questions:
    for side in range(1, 6):
        yield Question(f"cols={side} rows={side}", {"win": grids.domineering_is_won(side, side)})


@about("dots-and-boxes")
def dots_and_boxes() -> Questions:
    for cols, rows in (1, 1), (2, 1), (3, 1), (4, 1), (2, 2):
        yield Question(f"cols={cols} rows={rows}", score(boards.dots_and_boxes(cols, rows)))


@about("draughts")
def draughts() -> Questions:
    yield Question("", outcome(boards.draughts(4)))
    yield Question("n=8", {f"perft({depth})": boards.perft(boards.draughts(8), depth) for depth in range(1, 8)})


@about("fox-and-hounds")
def fox_and_hounds() -> Questions:
    for n, fox in (4, (2, 4)), (6, (4, 6)):
        yield Question(f"n={n}", Solution(classics.fox_and_hounds(n, fox)).answers())


@about("go")
def go() -> Questions:
    for cols, rows in [(cols, 1) for cols in range(1, 7)] + [(2, 2), (3, 2), (3, 3)]:
        yield Question(f"cols={cols} rows={rows}", {"score": loopy.go_score(cols, rows)})
    yield Question("rows=2", {"perft(7)": loopy.go_perft(3, 2, 7)})
    yield Question("cols=4 rows=1", {"perft(10)": loopy.go_perft(4, 1, 10)})


@about("hex")
def hex_game() -> Questions:
    for n in 2, 3:
        yield Question(f"n={n}", Solution(grids.hex_game(n)).answers())


@about("hexapawn")
def hexapawn() -> Questions:
    for cols, rows in [(cols, 3) for cols in range(1, 6)] + [(4, 4)]:
        yield Question(f"cols={cols} rows={rows}", outcome(boards.hexapawn(cols, rows)))


@about("kalah")
def kalah() -> Questions:
    usual = [(2, seeds, False) for seeds in range(1, 7)] + [(3, seeds, False) for seeds in range(1, 5)]
    for pits, seeds, empty_capture in [*usual, (4, 1, True), (4, 2, True), (5, 1, True)]:
        settings = f"pits={pits} seeds={seeds} empty_capture={compact(empty_capture)}"
        yield Question(settings, {"score": grids.kalah_score(pits, seeds, empty_capture)})


@about("konane")
def konane() -> Questions:
    for n in 3, 4:
        yield Question(f"n={n}", Solution(classics.konane(n)).answers())
    yield Question("n=8", {f"perft({depth})": perft(classics.konane(8), depth) for depth in range(1, 8)})


@about("minichess")
def minichess() -> Questions:
    game = chessmen.chess("rnbqk/ppppp/...../PPPPP/RNBQK")
    yield Question("", {f"perft({depth})": perft(game, depth) for depth in range(1, 6)})


@about("mnk")
def mnk() -> Questions:
    for cols, rows in (3, 3), (4, 3), (5, 2):
        yield Question(f"cols={cols} rows={rows}", outcome(boards.mnk(cols, rows, 3)))


@about("morris")
def morris() -> Questions:
    for men, flying in (3, False), (4, False), (4, True):
        solution = Solution(classics.morris(1, men, flying))
        yield Question(f"men={men} flying={compact(flying)}", {solution.values[solution.start]: True})
    game = classics.morris(3, 9, flying=True)
    picture = "W..W..B/.B.W.../..B.B../WB..B.W/..W..../...B.../......."
    ending = "W..W..B/.B...../..B.B../.B..B../..W..../...B.../......."
    for board, hand in (picture, 1), (picture, 0), (ending, 0):
        leaves = classics.morris_perft(game, classics.morris_position(board, hand), 4)
        yield Question(f"rings=3 men=9 flying=true board={board} hand=[{hand},{hand}]", {"perft(4)": leaves})


@about("mu-torere")
def mu_torere() -> Questions:
    solution = Solution(grids.mu_torere())
    classes = grids.count_classes(map(grids.mu_torere_images, solution.values))
    yield Question("", solution.answers() | {"classes": classes})


@about("notakto")
def notakto() -> Questions:
    yield Question("n=1", outcome(boards.notakto(1)))
    yield Question("boards=.../.#./...", outcome(boards.notakto(2, [(1, 1)])))


@about("oware")
def oware() -> Questions:
    for pits, seeds in [(2, seeds) for seeds in range(1, 6)] + [(3, 1), (3, 2)]:
        yield Question(f"pits={pits} seeds={seeds}", {"score": loopy.oware_score(pits, seeds)})


@about("quarto")
def quarto() -> Questions:
    for n in 2, 3:
        values = [classics.quarto_value(n, [None] * n * n, piece) for piece in range(2**n)]
        yield Question(f"n={n}", {"loss": min(values) == 1})
    rows = [[0, 15, 1, None], [None, 6, None, 9], [7, None, 12, None], [None, 10, None, None]]
    picture = [piece for row in rows for piece in row]
    gifts = [piece for piece in range(16) if piece not in picture]
    values = [-classics.quarto_value(4, picture, piece) for piece in gifts]
    query = "[after(m, 1 if loss else -1 if win else 0) for m in moves]"
    yield Question(f"n=4 board={compact(rows).replace('None', 'empty')}", {query: values})


@about("reversi")
def reversi() -> Questions:
    yield Question("", score(boards.reversi(4, 4)))
    counts = {f"perft({depth})": boards.perft(boards.reversi(8, 8), depth) for depth in range(1, 7)}
    yield Question("cols=8 rows=8", counts)


@about("rook-ending")
def rook_ending() -> Questions:
    value, plies, positions = baseline("rook", 8)
    yield Question("", {"win": value == "win", "plies": int(plies), "positions": int(positions)})


@about("three-mens-morris")
def three_mens_morris() -> Questions:
    for allowed in True, False:
        yield Question(f"centre_first={compact(allowed)}", outcome(boards.three_mens_morris(allowed)))


@about("tic-tac-toe")
def tic_tac_toe() -> Questions:
    solution = Solution(grids.tic_tac_toe())
    classes = grids.count_classes(map(grids.tic_tac_toe_images, solution.values))
    corner = solution.moves[solution.start]["place(a1)"]
    replies = solution.moves_to(corner, "draw")
    yield Question("", solution.answers() | {"classes": classes, "after(place(a1), best_moves)": replies})
    late = (frozenset({(1, 3), (2, 3)}), frozenset({(1, 2), (2, 2)}))
    yield Question("board=XX./OO./...", Solution(grids.tic_tac_toe(late)).answers())


@about("toads-and-frogs")
def toads_and_frogs() -> Questions:
    for toads, gaps, frogs in [(3, gaps, 3) for gaps in range(1, 7)] + [(4, 3, 2)]:
        yield Question(f"toads={toads} gaps={gaps} frogs={frogs}", outcome(boards.toads_and_frogs(toads, gaps, frogs)))


@about("y")
def y_game() -> Questions:
    for n in 2, 3, 4:
        yield Question(f"n={n}", Solution(classics.y_game(n)).answers())


# Chomp


@about("chomp")
def chomp() -> Questions:
    for rows, cols in [(3, cols) for cols in range(2, 21)] + [(8, 10)]:
        yield Question(f"rows={rows} cols={cols}", posets.brick(rows, cols).answers())


@about("chomp-3d")
def chomp_3d() -> Questions:
    for a, b, c in [(2, 2, c) for c in range(1, 11)] + [(2, 3, 4), (3, 3, 3), (4, 4, 4)]:
        yield Question(f"a={a} b={b} c={c}", posets.brick(a, b, c).answers())


@about("chomp-endless")
def chomp_endless() -> Questions:
    for rows, sliding in (2, True), (3, True), (2, False):
        for reach in range(rows, 9):
            solution = Solution(posets.endless(rows, reach, sliding))
            yield Question(f"rows={rows} reach={reach} sliding={compact(sliding)}", solution.answers())


@about("chomp-poset")
def chomp_poset() -> Questions:
    pentagon = [(1, 2), (2, 3), (3, 5), (1, 4), (4, 5)]
    yield Question("", posets.poset(5, pentagon).answers())
    triangle = [(1, 2), (1, 3), (1, 4), (2, 5), (3, 5), (2, 6), (4, 6), (3, 7), (4, 7)]
    yield Question(f"n=7 pairs={compact(triangle)}", posets.poset(7, triangle).answers())
    for things in 4, 5:
        # A subset is its bits, plus 1. Each lies under those with one more thing.
        n, bits = 2**things, [2**thing for thing in range(things)]
        pairs = [(subset + 1, subset + bit + 1) for subset in range(n) for bit in bits if not subset & bit]
        yield Question(f"n={n} pairs={compact(pairs)}", posets.poset(n, pairs).answers())


@about("divisor-chomp")
def divisor_chomp() -> Questions:
    for n in 2, 30, 72, 360:
        yield Question(f"n={n}", posets.divisors(n).answers())


# Exam problems

# small.py labels a start with the winner's last move, negated if the mover loses.
LABELS = {"loss_in(1)": -1, "win_in(2)": 2, "loss_in(2)": -2}


def starts_by_label(game: Callable[[int], Game[int]], last: int) -> dict[str, object]:
    solutions = {start: Solution(game(start)) for start in range(1, last + 1)}
    answers: dict[str, object] = {}
    for query, label in LABELS.items():
        value: Result = "win" if label > 0 else "loss"
        starts = [start for start, solution in solutions.items() if solution.decided_with(start, value, abs(label))]
        answers[f"[s for s in 1..{last} if {query}]"] = starts
    return answers


@about("exam-no-repeat")
def exam_no_repeat() -> Questions:
    found = dict(small.exam_no_repeat())
    for query, label in LABELS.items():
        yield Question("", {f"[s for s in 1..54 if {query}]": found[f"starts labelled {label}"]})


@about("exam-one-heap")
def exam_one_heap() -> Questions:
    yield Question("", starts_by_label(heaps.one_heap, 66))


@about("exam-overshoot")
def exam_overshoot() -> Questions:
    yield Question("", starts_by_label(heaps.overshoot, 42))


@about("two-heaps")
def two_heaps() -> Questions:
    solution = Solution(heaps.two_heaps((3, 2)))
    yield Question("", solution.answers() | {"after(add_a, winning_moves)": solution.moves_to((4, 2), "loss")})


@about("две-кучи")
def two_heaps_in_russian() -> Questions:
    found = dict(small.two_heaps())
    answers = {
        "min(вторая for вторая in 1..73 if any_move(win_in(1)))": found["least start with a poor first move"],
        "[вторая for вторая in 1..73 if win_in(2)]": found["starts labelled 2"],
        "[вторая for вторая in 1..73 if loss_in(2)]": found["starts labelled -2"],
    }
    yield Question("", answers)


@about("слова")
def words() -> Questions:
    usual = ["ВОРОНА", "ВОЛК", "ВОЛНА", "МОРИС", "МОРЯНА", "МОРКОВЬ"]
    yield Question("", Solution(heaps.spelling(usual)).answers())
    for pair in ["АБВГДАБВГДХ", "ДГВБАДГВБЕ"], ["АБВГДАБВГДХ", "АГВБДДГВБЕ"]:
        yield Question(f"слова={compact(pair)}", Solution(heaps.spelling(pair)).answers())


@about("убывающая-куча")
def shrinking_heap() -> Questions:
    found = dict(small.shrinking_heap())
    for rounding, settings in ("down", ""), ("up", "вверх=true"):
        for query, label in LABELS.items():
            starts = found[f"rounding {rounding}, starts labelled {label}"]
            yield Question(settings, {f"[куча for куча in 25..300 if {query}]": starts})


# Graphs


@about("geography")
def geography() -> Questions:
    found = dict(small.geography())
    for kind, settings in ("vertex", ""), ("edge", "by_edge=true"):
        yield Question(settings, {"[grundy for at in 1..6]": found[f"{kind}, Grundy numbers by start"]})


@about("graph")
def graph() -> Questions:
    variants: dict[str, dict[int, Result]] = {
        "": {},
        "won=[6]": {6: "win"},
        "drawn=[4] lost=[5]": {4: "draw", 5: "loss"},
    }
    for settings, ends in variants.items():
        for start in range(1, 7):
            yield Question(f"{settings} at={start}", Solution(heaps.token_on_a_graph(start, ends)).answers())


@about("node-kayles")
def node_kayles() -> Questions:
    found = dict(small.node_kayles())
    yield Question("", {"grundy": found["Petersen graph, Grundy number"]})
    for n, grundy in enumerate(found["paths of 1..13, Grundy numbers"], 1):
        path = f"n={n} edges={compact([(v, v + 1) for v in range(1, n)])}"
        yield Question(path, {"grundy": grundy})
        yield Question(f"{path} misere=true", {"loss": n in found["misere, lost paths in 1..13"]})


@about("sim")
def sim() -> Questions:
    found = dict(small.sim())
    for key, settings in ("3..5 dots", ""), ("3..5 dots, a triangle wins", "triangle_wins=true"):
        for n, value in enumerate(found[key], 3):
            yield Question(f"n={n} {settings}", {value: True})


# Heaps


@about("coins")
def coins() -> Questions:
    yield Question("", Solution(grids.coins_on_a_table(7, 5, 3)).answers())


@about("coins-in-a-row")
def coins_in_a_row() -> Questions:
    yield Question("", heaps.coins_in_a_row([4, 2, 9, 7, 1, 5]))
    for worth in [10, 80, 90, 30], [10, 100, 10], [10**9, 1] * 5, [i * i * 37 % 101 + 1 for i in range(1, 41)]:
        yield Question(f"worth={compact(worth)}", heaps.coins_in_a_row(worth))


@about("kayles")
def kayles() -> Questions:
    for pins, grundy in enumerate(dict(small.octal())["Kayles, Grundy numbers of 1..14"], 1):
        yield Question(f"pins={pins}", {"grundy": grundy})


@about("misere-nim")
def misere_nim() -> Questions:
    yield Question("", Solution(heaps.nim((3, 4, 5), stuck="win")).answers())


@about("moore-nim")
def moore_nim() -> Questions:
    for start in (3, 5, 6, 7), (3, 4, 5):
        solution = Solution(heaps.moore_nim(start, most=2))
        yield Question(f"heaps={compact(list(start))}", solution.answers() | {"grundy": solution.grundy(start)})


@about("nim")
def nim() -> Questions:
    for start in (3, 4, 5), (3, 3, 3):
        yield Question(f"heaps={compact(list(start))}", Solution(heaps.nim(start, stuck="loss")).answers())


@about("octal")
def octal() -> Questions:
    for stones, grundy in enumerate(dict(small.octal())["Kayles, Grundy numbers of 1..14"], 1):
        yield Question(f"code=[7,7] stones={stones}", {"grundy": grundy})


@about("silver-dollar")
def silver_dollar() -> Questions:
    numbers = dict(small.silver_dollar())["coins on 2, 5, 9 and 12, Grundy numbers by dollar"]
    for dollar, grundy in enumerate(numbers, 1):
        yield Question(f"dollar={dollar}", {"grundy": grundy})


@about("subtract-a-square")
def subtract_a_square() -> Questions:
    found = dict(small.subtract_a_square())
    yield Question("stones=1000", {"count_positions(loss)": found["how many are lost in 0..1000"]})
    yield Question("misere=true", {"[stones for stones in 0..30 if loss]": found["misere, lost in 0..30"]})


@about("subtraction")
def subtraction() -> Questions:
    found = dict(small.subtraction())
    for amounts in (1, 3, 4), (2, 5, 7):
        period = found[f"{amounts}, the period of the Grundy numbers of 0..200"]
        numbers = [period[stones % len(period)] for stones in range(201)]
        yield Question(f"amounts={compact(list(amounts))}", {"[grundy for stones in 0..200]": numbers})


@about("wythoff")
def wythoff() -> Questions:
    lost = dict(small.wythoff())["misere, lost with a <= b <= 10"]
    yield Question("misere=true", {"[[a, b] for a in 0..10 for b in a..10 if loss]": lost})


def worth(settings: str, value: str) -> Question:
    return Question(settings, {f'canonical == "{value}"': True})


@about("hackenbush")
def hackenbush() -> Questions:
    girl = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (0, 6), (6, 6)]
    for colors, edges in [("elrl", [(0, 1), (1, 2), (1, 3), (2, 3)]), ("lrelrlre", girl), ("eerrllel", girl)]:
        yield worth(f'colors="{colors}" edges={compact(edges)}', partizan.hackenbush(colors, edges))


def placings(is_legal: Callable[[partizan.Stones, frozenset[partizan.Cell]], bool]) -> Questions:
    for cols, rows in [(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (7, 1), (4, 2), (3, 3)]:
        yield worth(f"cols={cols} rows={rows}", partizan.placing(cols, rows, is_legal))


about("col")(lambda: placings(partizan.col))
about("snort")(lambda: placings(partizan.snort))
about("nogo")(lambda: placings(partizan.nogo))
