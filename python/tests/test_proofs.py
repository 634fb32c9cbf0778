"""Claims, guesses and huge positions. Take-away is lost just at the multiples of `most + 1`, as Bachet showed."""

import pickle

import pytest
import zug
from support import ENDLESS, TAKE

CLAIMS = f"""{TAKE}
claim fours for stones=0..: loss == (stones % 4 == 0)
claim fives for stones=0..: loss == (stones % 5 == 0)
claim squares for stones=0..: loss == (stones * stones % 16 == 0)
"""


def test_a_claim_is_proved_refuted_or_unknown():
    game = zug.Game(CLAIMS)
    proved, refuted, unknown = (game.prove(name) for name in ("fours", "fives", "squares"))
    assert [ruling.result for ruling in (proved, refuted, unknown)] == ["proved", "refuted", "unknown"]
    assert [bool(ruling) for ruling in (proved, refuted, unknown)] == [True, False, False]
    assert len(proved.steps) == 5
    assert refuted.counterexample == "stones=4"
    assert "Доказано" in str(game.prove("fours", lang="ru"))
    assert pickle.loads(pickle.dumps(proved)).steps == proved.steps
    assert not game.set(most=4).prove("fours")


def test_a_guess_is_a_line_for_the_rules():
    found = zug.Game(TAKE).guess("stones=0..", "grundy")
    assert found.claim == "claim numbers for stones=0..: grundy == stones % 4"
    assert zug.Game(TAKE + found.claim).prove("numbers")
    assert not zug.load("wythoff").guess("a=0.., b=0..")


@pytest.mark.filterwarnings("ignore::zug.Notice")
def test_a_huge_position_has_a_winner_and_no_plies():
    game = zug.Game(CLAIMS, stones=10**18 + 2)
    with pytest.warns(zug.Notice, match="by the claim `fours`"):
        assert game.ask("winning_moves") == ["take(2)"]
    result = game.solve()
    assert (result.winner, result.move, result.plies) == ("first", "take(2)", None)
    with pytest.raises(zug.Unknown) as raised:
        game.ask("plies")
    assert raised.value.limit == "search"


@pytest.mark.filterwarnings("ignore::zug.Notice")
@pytest.mark.parametrize("name", ENDLESS)
def test_endlessly_many_moves_can_be_played_and_not_listed(name):
    game = zug.load(name)
    assert game.ask("winner") == "second"
    assert game.after((2, 1000)).ask("win")
    assert "<div>" in game._repr_html_()
    with pytest.raises(zug.Unknown, match="endlessly many moves"):
        len(game.moves)
