"""Self-play, `solve`, and the constant-sum games."""

import json
import re
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from hypothesis import given
from hypothesis import strategies as st
from open_spiel.python.algorithms import cfr

import arena
from helpers import PlainExperts, build, command, names, run, write

MATRIX = np.random.default_rng(0).normal(size=(5, 7))


def test_alternating_rm_plus_is_open_spiels_cfr_plus():
    turn_based = pyspiel.convert_to_turn_based(
        pyspiel.create_matrix_game(MATRIX.tolist(), (-MATRIX).tolist())
    )
    solver = cfr.CFRPlusSolver(turn_based)
    for iterations in range(1, 201):
        solver.evaluate_and_update_policy()
        if iterations < 5 or iterations % 20 == 0:
            ours, (row, column) = (
                arena.solve(MATRIX, "rm+", iterations, alternate=True),
                solver.average_policy().action_probability_array,
            )
            np.testing.assert_allclose(ours.row, row[:5], atol=1e-9, rtol=0)
            np.testing.assert_allclose(ours.column, column, atol=1e-9, rtol=0)


@pytest.mark.parametrize("alternate", [False, True])
@pytest.mark.parametrize("averaging", ["uniform", "linear"])
def test_a_bare_loop_gives_the_same_strategies_and_gaps(alternate, averaging):
    gains = (MATRIX - MATRIX.min()) / np.ptp(MATRIX)
    row, column, xs, ys = build("hedge", 5, 50), build("hedge", 7, 50), [], []
    for _ in range(50):
        xs.append(row.act().copy())
        ys.append(column.act().copy())
        row.observe(1 - gains @ ys[-1])
        column.observe((row.act() if alternate else xs[-1]) @ gains)
    x, y = (np.average(one, 0, np.arange(1, 51) if averaging == "linear" else None) for one in (xs, ys))
    done = arena.solve(MATRIX, "hedge", 50, alternate, averaging)
    np.testing.assert_allclose(np.hstack([done.row, done.column]), np.hstack([x, y]), atol=1e-13)
    assert (done.value, done.lower, done.upper) == pytest.approx(
        (x @ MATRIX @ y, (x @ MATRIX).min(), (MATRIX @ y).max())
    )
    assert done.gap == pytest.approx(done.upper - done.lower)
    assert done.last_gap == pytest.approx((MATRIX @ ys[-1]).max() - (xs[-1] @ MATRIX).min())
    played = arena.play(arena.self_play(MATRIX, alternate, averaging), "hedge", horizon=50, seeds=1)
    assert (played.mean, played.last_gaps[0]) == pytest.approx((done.gap, done.last_gap))


@pytest.mark.parametrize(
    "name", [name for name in names("learner", "self-play") if name not in ("ftl", "ftpl")]
)
def test_the_gap_is_within_the_two_regret_bounds(name):
    regrets = sum(build(name, size, 2000).bound.value for size in MATRIX.shape)
    assert arena.solve(MATRIX, name, 2000).gap <= np.ptp(MATRIX) * regrets / 2000


@given(seed=st.integers(0, 10**6), n=st.integers(1, 9), m=st.integers(1, 9), power=st.integers(-12, 12))
def test_the_exact_value_lies_within_the_reported_bounds(seed, n, m, power):
    payoff = np.random.default_rng(seed).integers(-2, 3, (n, m)) * 10.0**power
    done, exact = arena.solve(payoff, iterations=500, alternate=True), arena.inspect(arena.self_play(payoff))
    assert done.lower - 1e-12 * 10.0**power <= exact["value"] <= done.upper + 1e-12 * 10.0**power
    assert done.gap <= 0.05 * 10.0**power


def test_the_two_copies_are_separate_and_each_has_its_own_size_and_coins():
    seen = []

    class Spy(PlainExperts):
        def __init__(self, game, horizon, rng):
            super().__init__(game, horizon, rng)
            seen.append((game.n_actions, horizon, rng.random()))

    arena.solve([[1, 2, 3], [3, 2, 0]], Spy, 17)
    assert [one[:2] for one in seen] == [(2, 17), (3, 17)]
    assert seen[0][2] != seen[1][2]


@pytest.mark.parametrize("payoff", [[[4, 4], [4, 4]], [[4]], [[4, 5, 6]], [[4], [1]]])
def test_degenerate_games(payoff):
    for learner in ("rm+", "hedge", "ftpl"):
        assert arena.solve(payoff, learner, 10_000).value == pytest.approx(4, abs=0.1)
    assert arena.inspect(arena.self_play(payoff))["value"] == 4


def test_alternation_brings_linear_averaging_unless_the_game_chose():
    games = "cycling-3x3", "cycling-3x3(averaging='uniform')"
    assert [arena.solve(game, iterations=1, alternate=True).averaging for game in games] == [
        "linear",
        "uniform",
    ]


def test_a_huge_entry_or_offset_hides_no_gap():
    assert arena.solve([[1, 0, 1e16], [0, 2, 1e16]], "uniform", 1).gap > 1e15
    done = arena.solve([[1, 0, 1e16], [0, 2, 1e16]], alternate=True)
    assert done.last_gap == pytest.approx(
        (done.last_column @ [[1, 0], [0, 2], [1e16, 1e16]]).max() - (done.last_row @ [[1, 0], [0, 2]]).min()
    )
    assert arena.solve(np.array([[3, -1], [-2, 1]]) + 1e12).gap == pytest.approx(
        arena.solve([[3, -1], [-2, 1]]).gap
    )


def test_it_stops_soon_after_a_requested_gap():
    done = arena.solve(MATRIX, "rm+", 10**9, alternate=True, gap=1e-6)
    assert done.reached
    assert done.gap <= 1e-6 < arena.solve(MATRIX, "rm+", done.iterations // 10, alternate=True).gap
    np.testing.assert_array_equal(done.row, arena.solve(MATRIX, "rm+", done.iterations, alternate=True).row)
    assert arena.solve(MATRIX, iterations=5, gap=1e-6).reached is False


def test_the_last_iterates_cycle_on_the_3x3_game_unless_optimistic_and_alternating():
    for learner, alternate in (("rm+", False), ("rm+", True), ("rm+(optimistic=True)", False)):
        assert arena.solve("cycling-3x3", learner, 20_000, alternate).last_gap > 0.06
    done = arena.solve("cycling-3x3", "rm+(optimistic=True)", 20_000, alternate=True)
    np.testing.assert_allclose(
        [done.last_row, done.last_column], np.array([[1, 1, 10], [4, 5, 3]]) / 12, atol=1e-13
    )


@pytest.mark.parametrize(
    ("game", "value"),
    [
        ("rock-paper-scissors", 0),
        ("cycling-3x3", -1 / 4),
        ("kuhn-poker", -1 / 18),
        ("blotto", 0),
        ("blotto(soldiers=4, fields=2, column_soldiers=1)", 1),
    ],
)
def test_known_values(game, value):
    assert arena.inspect(game)["value"] == value


def test_blotto_and_kuhn_poker_are_open_spiels():
    blotto = pyspiel.load_matrix_game("blotto(coins=5,fields=3)").row_utilities()
    np.testing.assert_array_equal(arena.game("blotto(soldiers=5)").payoff, blotto)
    kuhn = np.unique(
        pyspiel.extensive_to_matrix_game(pyspiel.load_game("kuhn_poker")).row_utilities().round(9), axis=0
    )
    ours = arena.game("kuhn-poker").payoff.round(9)
    assert sorted(map(sorted, kuhn.tolist())) == sorted(map(sorted, np.unique(ours, axis=0).tolist()))


def test_a_users_compiled_learner_plays_as_its_plain_form_and_names_its_seat_on_a_foul():
    class Softmax(arena.ExpertsLearner):
        def __init__(self, game, horizon, rng, *, broken=0):
            self.totals, self.mass = np.zeros(game.n_actions), 1.0 + (game.n_actions == broken)

        def act(self):
            weights = np.exp(self.totals.min() - self.totals)
            return self.mass * weights / weights.sum()

        def observe(self, losses):
            losses *= 0.1
            self.totals += losses

    plain, fast = (
        arena.solve(MATRIX, one, 200) for one in (Softmax, arena.compiled(type("Fast", (Softmax,), {})))
    )
    assert (
        plain.gap == pytest.approx(fast.gap) == pytest.approx(arena.solve(MATRIX, "hedge(eta=0.1)", 200).gap)
    )
    with pytest.raises(arena.Forfeit, match=r"round 1: it was the column player, and played .* its sum is 2"):
        arena.solve(MATRIX, arena.spec(Softmax, broken=7))


def test_a_suite_has_a_board_with_gaps_whatever_adversaries_it_lists():
    done = run(
        games=["kuhn-poker(alternate=True)", "experts"],
        learners=["rm+", "ftpl"],
        horizons=[10, 100, 400, 1000],
    )
    rows = done.results.leaderboard.query("track == 'self-play'").set_index("learner")
    alone = arena.solve("kuhn-poker", "rm+", 1000, alternate=True)
    assert (rows.worst["rm+"], rows.last_gap["rm+"]) == pytest.approx((alone.gap, alone.last_gap))
    assert (list(rows["rank"]), set(rows.adversary)) == ([1, 2], {"self"})
    assert rows.high["ftpl"] > rows.low["ftpl"]
    assert rows.exponent["rm+"] < -0.7
    page = next(Path("out/site/games").glob("*.html")).read_text()
    assert all(text in page for text in ("Last iterate", "= -1/18", "-curves.png"))
    assert set(run("other", games="all", learners="rm+").results.matches.track) == {"experts"}


def test_the_named_suite_covers_each_family_plain_and_optimistic():
    rows = arena.run(
        "lp-families", horizons=20, workers=0, progress=False, games="kuhn-poker"
    ).results.leaderboard
    assert set(rows.status) == {"ranked"}
    optimistic = {re.sub(r"\(.*", "", name) for name in rows.learner if "optimistic=True" in name}
    assert optimistic == {"lp-da", "lp-omd", "rm", "rm+", "hedge"}


def test_the_commands_on_files():
    np.save("game.npy", MATRIX)
    write("game.csv", "\n".join(";".join(map(str, row)) for row in MATRIX.tolist()))
    expected = arena.solve(MATRIX, "rm", 300, alternate=True)
    for name in ("game.npy", "game.csv"):
        printed = json.loads(
            command("solve", name, "--learner", "rm", "--iterations", 300, "--alternate", "--json").stdout
        )
        assert [printed[key] for key in ("value", "gap", "row", "column")] == [
            expected.value,
            expected.gap,
            list(expected.row),
            list(expected.column),
        ]
        assert printed["seconds"] > 0
    assert (
        json.loads(command("inspect", "game.csv", "--json").stdout)["value"]
        == -arena.solve_matrix(-MATRIX)[0]
    )
    missed = command("solve", "rock-paper-scissors", "--learner", "ftpl", "--iterations", 1, "--gap", 0.1)
    assert missed.returncode == 1
    assert "Row strategy: rock: " in missed.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("pennies",), "needs a constant-sum game"),
        (("blotto", "exp3"), "for the bandit track"),
        (("blotto", "rm(optimistic=grid(True, False))"), "one pairing"),
        (("blotto", "rm", 0.5), "valid integer"),
        (("blotto", "rm", 5, False, "last"), "'uniform' or 'linear'"),
        (("blotto", "rm", 5, False, None, -1), "greater than or equal to 0"),
        (("blotto(soldiers=100, fields=10)",), "The limits are"),
        (("random-matrix(n_rows=100000)",), "The limits are"),
        (([[1, np.nan]],), r"payoff\[0, 1\] is nan"),
        (("missing.nfg",), "no file"),
    ],
)
def test_bad_requests(arguments, message):
    with pytest.raises(arena.InputError, match=message):
        arena.solve(*arguments)


def test_self_play_takes_no_adversary_and_the_other_tracks_need_one():
    with pytest.raises(arena.InputError, match="two copies of the learner"):
        arena.play("blotto", "rm", "needle")
    with pytest.raises(arena.InputError, match="needs an adversary"):
        arena.play("experts", "rm")
