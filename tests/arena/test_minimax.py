import json
import math

import pytest

import arena
from arena.minimax.bandit import bandit_minimax
from arena.minimax.experts import experts_minimax
from helpers import REPOSITORY, run

VALUES = json.loads((REPOSITORY / "tests/support/minimax_values.json").read_text())


@pytest.mark.parametrize("experts", [2, 3, 4, 5])
def test_experts_values_equal_the_reference(experts):
    for horizon, value in VALUES[str(experts)].items():
        assert experts_minimax(experts, int(horizon)) == (pytest.approx(value, abs=1e-9), True)


@pytest.mark.parametrize("kind", ["adaptive", "oblivious"])
def test_two_armed_values_equal_the_reference(kind):
    for horizon, value in VALUES[kind].items():
        assert bandit_minimax(2, int(horizon), kind == "adaptive").value == pytest.approx(value, abs=1e-7)


def test_long_games_have_a_limit_that_continues_the_exact_values():
    assert experts_minimax(2, 10**9).value == pytest.approx(math.sqrt(10**9 / (2 * math.pi)), rel=1e-8)
    last, beyond = experts_minimax(4, 238), experts_minimax(4, 239)
    assert (last.exact, beyond.exact) == (True, False)
    assert beyond.value == pytest.approx(last.value, rel=0.003)
    assert experts_minimax(5, 100) is experts_minimax(6, 3) is bandit_minimax(3, 2) is None


@pytest.mark.parametrize(
    ("track", "learner", "key"),
    [("experts", "hedge", "2"), ("experts", "rm+", "2"), ("bandit", "exp3-ix", "adaptive")],
)
def test_no_exact_worst_case_is_below_the_minimax_value(track, learner, key):
    assert arena.stress(f"{track}(n_actions=2)", learner, 5, exact=True).mean >= VALUES[key]["5"]


def test_boards_show_it():
    done = run(games=["experts(n_actions=3)", "experts(n_actions=9)"], learners="hedge", horizons=100)
    known, unknown = done.results.leaderboard.minimax
    assert known == pytest.approx(VALUES["3"]["100"])
    assert math.isnan(unknown)
    assert done.paths[0].read_text().count("The minimax regret is 5.332") == 1
