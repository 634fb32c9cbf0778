"""A Dask cluster on loopback. Its results are held to those of one machine, and to theorems."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import zug
from distributed import Client, LocalCluster
from support import TAKE

# `far` leads into a game with no end in sight, so only calling it off can end the search.
TRAP = """
state s: int = 3
state junk: int = 0
move far(k in 1..3) when s == 3 { s = 100 + k }
move wander(k in 1..2) when s >= 100 { junk = (junk * 6364136223 + k) % 1000000007 }
move near when 0 < s <= 3 { s -= 1 }
"""


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit="4GiB", **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def busy_workers(client):
    running = client.run(lambda dask_worker: dask_worker.state.executing_count, on_error="ignore")
    return [address for address, count in running.items() if count]


def wait_until_idle(client):
    while busy_workers(client):
        time.sleep(0.05)


def kill_a_busy_worker(client):
    """Gives the process that it has killed."""
    while not (busy := busy_workers(client)):
        time.sleep(0.01)
    [process] = [nanny.process.process for nanny in client.cluster.workers.values() if nanny.worker_address == busy[0]]
    client.sync(lambda: process.kill())
    return process


def while_a_worker_is_killed(client, work):
    with ThreadPoolExecutor() as pool:
        result = pool.submit(work)
        process = kill_a_busy_worker(client)
        assert not result.done()
        result = result.result()
    assert process.exitcode not in (None, 0)
    client.wait_for_workers(2)
    return result


def test_a_sweep_gives_the_same_rows_in_the_same_order(client):
    game = zug.Game(TAKE, mover="second")
    settings = {"most": range(1, 6), "stones": range(300, 0, -1)}
    rows = list(game.sweep("loss", "winner", client=client, **settings))
    assert rows == list(game.sweep("loss", "winner", **settings))
    assert all(row["loss"] == (row["stones"] % (row["most"] + 1) == 0) for row in rows)
    lost = game.after(1).sweep(stones=range(9), where="loss", client=client)
    assert [row["stones"] for row in lost] == [0, 4, 8]


def test_a_worker_tells_games_apart_by_the_order_of_their_settings(client):
    settings = [("heaps[1]", 4), ("heaps", [1, 2])]
    for order, grundy in ((settings, 1 ^ 2), (settings[::-1], 4 ^ 2)):
        rows = zug.load("nim", dict(order)).sweep("grundy", mover=["first"] * 12, client=client)
        assert {row["grundy"] for row in rows} == {grundy}


def test_errors_and_limits_in_a_sweep(client):
    game = zug.Game(TAKE)
    with pytest.warns(zug.Notice, match="division by zero"):
        assert ["error" in row for row in game.sweep("1 // stones", stones=[1, 0, 2], client=client)] == [0, 1, 0]
    with pytest.raises(zug.RulesError, match="did you mean"):
        list(game.sweep("wim", stones=range(9), client=client))
    with pytest.raises(zug.Unknown, match="time limit of 1s"):
        list(zug.load("connect-four", rows=6).sweep("win", cols=[7, 8], client=client, time=1))
    wait_until_idle(client)


def test_a_sweep_that_is_dropped_frees_the_workers(client):
    rows = zug.load("connect-four", rows=6).sweep("draw", cols=[1, 7, 8], client=client)
    assert next(rows) == {"cols": 1, "draw": True}
    del rows
    wait_until_idle(client)


def test_a_sweep_outlives_a_worker(client):
    # Each start takes a while. On two rows, Chomp is won by biting the corner, and only so.
    sweep = zug.load("chomp", rows=2).sweep("winning_moves", cols=range(30, 70), client=client, engine="interpreter")
    rows = while_a_worker_is_killed(client, lambda: list(sweep))
    assert rows == [{"cols": cols, "winning_moves": [f"bite(2,{cols})"]} for cols in range(30, 70)]


@pytest.mark.filterwarnings("ignore::zug.Notice")
@pytest.mark.parametrize("name", ["two-heaps", "chomp", "tic-tac-toe", "kalah", "mu-torere", "nim"])
def test_a_solution_is_that_of_one_machine(client, name):
    game = zug.load(name)
    shared = game.solve(client=client)
    alone = zug.load(name).solve()
    assert (shared.value, shared.plies, shared.score) == (alone.value, alone.plies, alone.score)
    assert all("unknown" in ours or ours == theirs for ours, theirs in zip(shared.moves, alone.moves))
    quick = game.solve(client=client, quick=True)
    assert (quick.value, quick.score) == (alone.value, alone.score)


@pytest.mark.filterwarnings("ignore::zug.Notice")
@pytest.mark.parametrize("quick", [False, True])
def test_openings_that_are_not_needed_are_called_off(client, quick):
    result = zug.Game(TRAP).solve(client=client, quick=quick)
    assert (result.value, result.move, result.plies) == ("win", "near", None if quick else 3)
    wait_until_idle(client)


def test_a_solve_outlives_a_worker(client):
    # Tromp: Connect Four on 5×4 is drawn.
    game = zug.load("connect-four", cols=5, rows=4)
    assert while_a_worker_is_killed(client, lambda: game.solve(client=client)).value == "draw"


def test_limits_in_a_solve(client):
    game = zug.load("connect-four", cols=7, rows=6)
    with pytest.raises(zug.Unknown, match="time limit of 1s"):
        game.solve(client=client, time=1)
    wait_until_idle(client)
    with pytest.raises(zug.Unknown, match="memory"):
        game.solve(client=client, memory=2**20)
