"""zug as a guest in Python's process. Connect Four on 7×6 is far too large for these tests to finish."""

import _thread
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import zug
from support import TAKE, python

# Tromp's count of the positions of Connect Four on 4×4.
SMALL = {"cols": 4, "rows": 4}
SMALL_POSITIONS = 161_029
MIB = 2**20


@pytest.fixture
def hard():
    return zug.load("connect-four", cols=7, rows=6)


def test_limits_raise_unknown_and_leave_the_game_usable(hard):
    with pytest.raises(zug.Unknown, match="time limit of 100ms.*time=") as caught:
        hard.ask("win", time=0.1)
    assert caught.value.limit == "time"
    with pytest.raises(zug.Unknown, match="memory=") as caught:
        hard.solve(memory=20 * MIB)
    assert caught.value.limit == "memory"
    assert hard.set(SMALL).ask("positions") == SMALL_POSITIONS


@pytest.mark.parametrize(
    "search",
    [
        lambda game: game.ask("win"),
        lambda game: game.solve(),
        lambda game: game.prove(),
        lambda game: list(game.sweep("win", cols=[7, 8])),
        lambda game: zug.match(game, "perfect", "random"),
    ],
)
def test_ctrl_c_stops_a_search(hard, search):
    # The timer is a Python thread, so it runs only if the GIL is free.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        search(hard)
    assert hard.ask("perft(2)") == 49


def test_a_signal_handler_that_uses_the_game_gets_an_error(hard):
    usual = signal.signal(signal.SIGINT, lambda *_: hard.moves)
    try:
        threading.Timer(0.3, _thread.interrupt_main).start()
        with pytest.raises(RuntimeError, match="its own search"):
            hard.ask("win")
    finally:
        signal.signal(signal.SIGINT, usual)


def test_threads_share_a_game():
    game = zug.Game(TAKE)
    with ThreadPoolExecutor(4) as pool:
        lost = pool.map(lambda n: game.set(stones=n).ask("loss"), range(200))
    assert list(lost) == [n % 4 == 0 for n in range(200)]


def test_pythons_memory_is_not_counted(hard):
    held = [b"x" * (200 * MIB)]
    assert hard.set(SMALL).ask("positions", memory=60 * MIB) == SMALL_POSITIONS

    # Nor is what another thread takes during the call, which then ends for lack of time.
    taker = threading.Timer(0.2, lambda: held.append(b"y" * (200 * MIB)))
    taker.start()
    with pytest.raises(zug.Unknown, match="time limit"):
        hard.ask("perft(40)", memory=60 * MIB, time=2)
    taker.join()


def test_bad_options():
    game = zug.Game(TAKE)
    with pytest.raises(TypeError, match=r"stones.*set\("):
        game.ask("win", stones=5)
    for options in ({"time": -1}, {"time": float("nan")}, {"memory": 0}, {"engine": "fast"}):
        with pytest.raises(ValueError, match=next(iter(options))):
            game.ask("win", **options)
    assert game.ask("win", time=float("inf"), memory=1e30, threads=10**30) is True


def test_standing_options(hard):
    zug.configure(time=0.1)
    try:
        with pytest.raises(zug.Unknown):
            hard.ask("win")
    finally:
        zug.configure(time=None)


def test_deep_rules_are_safe_on_a_small_stack():
    printed = python("""
        import pickle, threading, warnings, zug
        warnings.simplefilter("ignore")
        START = "state s: int = 1\\n"
        MOVE = "\\nmove m when s > 0 { s -= 1 }"
        shapes = [
            lambda n: START + "const c = " + "(" * n + "1" + ")" * n + MOVE,
            lambda n: START + "const c = " + "[" * n + "1" + "]" * n + MOVE + "\\nask c",
            lambda n: START + "move m when s > 0 { " + "if s > 0 { " * n + "s -= 1" + " }" * n + " }",
            lambda n: START + "move m when " + "not " * (n // 2 * 2) + "(s > 0) { s -= 1 }",
            lambda n: START + "fn f0(x: int) = x\\n"
            + "".join(f"fn f{i + 1}(x: int) = f{i}(x)\\n" for i in range(n))
            + f"move m when f{n}(s) > 0 {{ s -= 1 }}",
        ]
        def work():
            for shape in shapes:
                for depth in (90, 190, 20_000):
                    try:
                        game = pickle.loads(pickle.dumps(zug.Game(shape(depth))))
                        repr(game), game._repr_html_(), str(game.prove()), list(game.sweep("win", s=[1, 2]))
                        if "ask" in game.text:
                            game.ask()
                        print(game.ask("win", engine="jit"))
                    except zug.RulesError as error:
                        print("200 deep" in str(error))
        threading.stack_size(256 * 1024)
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
    """)
    assert printed.split() == ["True"] * 15


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_game_works_in_a_child_of_fork():
    printed = python("""
        import multiprocessing, zug
        game = zug.load("connect-four", cols=7, rows=6).after("4")
        rows = game.sweep("win", mover=[game.mover])
        def work(_):
            try:
                game.ask("win", time=0.2)
            except zug.Unknown:
                return game.ask("perft(2)")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, range(2)))
    """)
    assert printed == "[49, 49]\n"


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="needs Linux")
def test_idle_games_keep_no_threads():
    python("""
        import os, time, zug
        games = [zug.load("nim") for _ in range(50)]
        while len(os.listdir("/proc/self/task")) > 1:
            time.sleep(0.05)
    """)
