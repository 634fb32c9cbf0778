"""Matches. From 21 stones, with up to 3 taken, whoever starts wins with best play."""

import pickle

import pytest
import zug
from support import TAKE, command_json


def expert(game):
    return max(1, game.state["stones"] % 4)


def asker(game):
    copy = pickle.loads(pickle.dumps(game))
    return (game.ask("winning_moves") or copy.moves)[0]


def test_functions_may_ask_zug_themselves():
    game = zug.Game(TAKE)
    result = zug.match(game, expert, asker, "perfect", games=2)
    assert [(each["name"], each["won"], each["forfeits"]) for each in result.players] == [
        ("expert", 2, 0),
        ("asker", 2, 0),
        ("perfect", 2, 0),
    ]
    assert result.sides["first"]["won"] == 6
    assert [game.after(line).over for line in result.log] == [True] * 6


def test_a_seed_gives_the_commands_match():
    [expected] = command_json("match", "tic-tac-toe", "random", "random", "--games", "50", "--seed", "3")
    assert zug.match("tic-tac-toe", ["random", "random"], games=50, seed=3).data == expected


def test_the_figures_of_a_game_with_one_play():
    result = zug.match(zug.Game("state s: int = 3\nmove take when s > 0 { s -= 1 }"), "random", "random")
    assert (result.length, result.branching, result.first_share[1:]) == ({"median": 3, "most": 3}, 1, [1, 1])


@pytest.mark.parametrize(
    ("player", "reason"),
    [(lambda game: 1 // 0, r"ZeroDivisionError.*test_match\.py"), (lambda game: "take(9)", "illegal"), (print, "None")],
)
def test_a_bad_player_forfeits(player, reason):
    with pytest.warns(zug.Notice, match=f"Аня forfeits.*{reason}"):
        result = zug.match(zug.Game(TAKE), {"Аня": player}, "random", games=2)
    assert result.players[0]["forfeits"] == 2


def test_ctrl_c_in_a_player_ends_the_match():
    def interrupted(game):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        zug.match(zug.Game(TAKE), interrupted, "random")


def test_mistakes_and_limits():
    with pytest.raises(zug.RulesError, match="did you mean `random`"):
        zug.match("nim", expert, "randm")
    with pytest.raises(zug.RulesError, match="two players"):
        zug.match("nim", expert)
    with pytest.raises(zug.Unknown, match="200ms"):
        zug.match(zug.Game(TAKE), expert, "random", games=10**9, time=0.2)
