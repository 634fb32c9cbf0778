"""Sweeps on one machine. Take-away is lost just at the multiples of `most + 1`."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import zug
from support import TAKE, command, command_json
from zug import _stream


@pytest.fixture
def game():
    return zug.Game(TAKE)


def test_rows_make_a_data_frame(game):
    frame = pd.DataFrame(game.sweep("loss", "plies", most=[2, 3], stones=range(12)))
    assert list(frame.columns) == ["most", "stones", "loss", "plies"]
    assert (frame.loss == (frame.stones % (frame.most + 1) == 0)).all()
    assert len(frame) == 24


@pytest.mark.parametrize("largest", [1, 4, 7, 1000])
def test_pieces_of_any_size_give_the_commands_rows(game, monkeypatch, largest):
    monkeypatch.setattr(_stream, "_LARGEST_PIECE", largest)
    rows = game.sweep("winner", stones=range(5), mover=["first", "second"], most=(1, 2, 3))
    lines = command_json("ask", "take-away", "stones=0..4", "mover=[first,second]", "most=1..3", "winner")
    assert [list(row.items()) for row in rows] == [[*it["settings"].items(), *it["answers"].items()] for it in lines]


def test_what_sweeps(game):
    nim = zug.load("nim", heaps=[1, 2])
    assert list(nim.sweep("grundy", heaps=[1, 2])) == [{"heaps": [1, 2], "grundy": 3}]
    assert [row["grundy"] for row in nim.sweep("grundy", heaps=[[1, 2], [4], []])] == [3, 4, 0]
    assert [row["grundy"] for row in nim.sweep("grundy", {"heaps[1]": range(3)})] == [2, 3, 0]
    assert [row["stones"] for row in game.sweep("win", stones=range(9, 0, -4))] == [9, 5, 1]
    assert [row["stones"] for row in game.sweep("win", stones=(n * n for n in [2, 3]))] == [4, 9]
    assert list(game.sweep("win", stones=[])) == []
    assert list(game.sweep(stones=range(9), where="loss")) == [{"stones": 0}, {"stones": 4}, {"stones": 8}]


def test_a_sweep_over_a_param_keeps_the_games_settings(game):
    rows = game.set(stones=6).sweep("loss", most=range(1, 6))
    assert list(rows) == [{"most": most, "loss": 6 % (most + 1) == 0} for most in range(1, 6)]
    with pytest.warns(zug.Notice, match="moves"):
        game.after(1).sweep("loss", most=[1, 2])


def test_the_games_own_names_win_over_options():
    game = zug.Game(TAKE.replace("stones", "time").replace("most", "client"))
    assert [row["loss"] for row in game.sweep("loss", client=1, time=range(3), memory=2**30)] == [True, False, True]


def test_mistakes_come_at_once(game):
    with pytest.raises(zug.RulesError, match="stones"):
        game.sweep("win", stone=range(3))
    with pytest.raises(zug.RulesError):
        game.sweep("win +", stones=range(3))
    with pytest.raises(zug.RulesError, match="win"):
        next(game.sweep("wim", stones=range(3)))


def test_an_error_spoils_only_its_row(game):
    with pytest.warns(zug.Notice, match="stones=2"):
        rows = list(game.sweep("6 // (stones - 2)", stones=[1, 2, 3]))
    assert [list(row.values()) for row in rows] == [[1, -6], [2, "division by zero"], [3, 6]]
    assert "error" in rows[1]


def test_a_param_that_spoils_a_state_spoils_only_its_rows():
    game = zug.Game("param k = 2\nstate n: 0..k = 0\nmove up when n < k { n += 1 }")
    with pytest.warns(zug.Notice, match="k=-1"):
        rows = list(game.sweep("win", k=[2, -1, 3], n=[0, 1]))
    assert [(row["k"], row["n"]) for row in rows] == list(itertools.product([2, -1, 3], [0, 1]))
    assert [row.get("win") for row in rows] == [False, True, None, None, True, False]


def test_a_start_with_no_answer_never_passes_a_filter(game):
    rows = game.sweep(stones=[3, 2, 1], where="6 // (stones - 2) > 0")
    assert next(rows) == {"stones": 3}
    with pytest.raises(zug.RulesError, match="stones=2"):
        next(rows)
    with pytest.raises(zug.Unknown):
        next(game.sweep(stones=[10**12 + 1], where="plies == 0", memory=2**24))


def test_threads_share_the_rows_of_one_sweep(game):
    rows = game.sweep("win", stones=range(30_000))
    with ThreadPoolExecutor(3) as pool:
        shares = list(pool.map(list, [rows] * 3))
    assert sorted(row["stones"] for share in shares for row in share) == list(range(30_000))


def test_memory_spoils_only_its_row():
    with pytest.warns(zug.Notice, match="memory"):
        rows = list(zug.load("connect-four", rows=6).sweep("positions", cols=[7, 1], memory=2**25, threads=1))
    assert "memory" in rows[0]["unknown"]
    assert rows[1] == {"cols": 1, "positions": 7}


def test_rows_come_before_the_time_is_up():
    rows = zug.load("connect-four", rows=6).sweep("draw", cols=[1, 7], time=3)
    assert next(rows) == {"cols": 1, "draw": True}
    for _ in range(2):
        with pytest.raises(zug.Unknown, match="time limit of 3s"):
            next(rows)


def test_an_endless_sweep_is_read_in_part_and_the_game_is_free_meanwhile(game):
    for row in itertools.islice(game.sweep("loss", stones=range(10**18)), 20):
        assert row["loss"] == game.set(stones=row["stones"]).ask("loss") == (row["stones"] % 4 == 0)


def test_work_stops_while_the_reader_is_away_and_goes_on_after():
    rows = zug.load("connect-four", rows=6).sweep("draw", cols=[1, 7])
    next(rows)
    while any(thread.name == "zug sweep" for thread in threading.enumerate()):
        time.sleep(0.05)

    slow = []
    for row in zug.Game(TAKE).sweep("stones", stones=range(200_000)):
        slow.append(row["stones"])
        if row["stones"] % 50_000 == 0:
            time.sleep(0.3)
    assert slow == list(range(200_000))


def test_a_map_is_the_commands_and_uses_up_no_rows(tmp_path):
    sweep = zug.load("wythoff").sweep("loss", a=range(6), b=range(6))
    arguments = ("ask", "wythoff", "a=0..5", "b=0..5", "loss")
    assert sweep._repr_svg_() == command(*arguments, "--format", "svg").stdout
    assert str(sweep) == command(*arguments).stdout.rstrip()
    sweep.save(tmp_path / "map.csv")
    assert pd.read_csv(tmp_path / "map.csv").equals(pd.DataFrame(sweep))


def test_what_is_no_map_is_a_table_unless_it_is_huge(game):
    assert game.sweep("win", "plies", stones=range(3))._repr_html_().startswith("<pre>stones")
    assert game.sweep("win", stones=range(10**12))._repr_html_() is None
