import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from arena.leaderboards.cells import KINDS
from arena.leaderboards.display import display
from arena.leaderboards.exponents import fit_exponent
from arena.leaderboards.intervals import few_runs_dominate, worst_case_interval
from arena.leaderboards.ranking import make_boards


def board(cells, seeds=None):
    """From values by learner and adversary. An adversary's name starts with its kind's first letter."""
    roster, outcomes = [], []
    for position, ((learner, adversary), values) in enumerate(cells.items()):
        kind = next(kind for kind in KINDS if kind[0] == adversary[0])
        names = {"track": "t", "score": "regret", "game": "g", "learner": learner, "adversary": adversary}
        roster.append(
            {**names, "position": position, "kind": kind, "horizon": 9, "seeds": seeds or len(values)}
        )
        outcomes += [{"position": position, "value": value, "sampled": 2 * value} for value in values]
    roster = pd.DataFrame(roster).assign(entered=True, baseline=False)
    return make_boards(roster, pd.DataFrame(outcomes).assign(status="ok", fault="", reason=""))[0]


def test_the_score_is_the_largest_mean_and_informed_stands_apart():
    row = board(
        {("x", "o1"): [0, 10], ("x", "o2"): [6, 6], ("x", "a1"): [7, 8], ("x", "i1"): [90, 90]}
    ).rows.iloc[0]
    assert (row.worst, row.adversary, row.oblivious, row.adaptive, row.informed) == (7.5, "a1", 6, 7.5, 90)
    assert (row.q95, row.worst_run) == (19, 20)


def test_negative_regret_is_not_clipped():
    assert board({("x", "o"): [-3, -5]}).rows.worst.item() == -4


def test_the_interval_is_scipys_on_the_held_out_half_and_the_largest_upper_bound():
    lucky_first, steady = np.array([9.0, 8, 9, 1, 2, 3]), np.array([5.0, 6, 5, 6, 5, 6])

    def interval(sample):
        return tuple(stats.ttest_1samp(sample, 0).confidence_interval(0.95))

    assert worst_case_interval([steady, lucky_first]) == pytest.approx(
        (interval(lucky_first[3:])[0], interval(lucky_first)[1])
    )
    assert worst_case_interval([steady]) == pytest.approx(interval(steady))


@pytest.mark.parametrize("means", [[0] * 20, [0] + [-0.2] * 19, [0] + [-5] * 19])
@pytest.mark.parametrize("seeds", [3, 32])
def test_the_interval_covers_the_true_worst_case(means, seeds):
    rng = np.random.default_rng(0)
    intervals = [worst_case_interval(list(rng.normal(means, 1, (seeds, 20)).T)) for _ in range(500)]
    assert np.mean([low <= 0 <= high for low, high in intervals]) >= 0.93


def test_a_few_blown_up_runs_are_marked():
    calm = np.random.default_rng(0).normal(size=64)
    assert not few_runs_dominate([calm, np.full(64, 0.1)])
    assert few_runs_dominate([calm, np.append(calm[2:], [500, 400])])


def test_one_seed_gives_no_interval():
    one = board({("x", "o"): [1], ("y", "o"): [2]})
    assert one.rows[["low", "high"]].isna().all(axis=None)
    assert one.rows[["rank", "rank_low", "rank_high"]].to_numpy().tolist() == [[1, 1, 2], [2, 1, 2]]
    assert "no interval" in display(one).rows[0]


def test_equal_scores_share_a_rank_and_clear_gaps_narrow_the_range():
    cells = {
        "a": [0.3] * 4,
        "b": [0.1 + 0.2] * 4,
        "c": [5, 6, 5, 6],
        "d": [6, 5, 6, 6],
        "e": [90, 91, 90, 91],
    }
    rows = board({(learner, "o"): values for learner, values in cells.items()}).rows
    assert rows[["rank", "rank_low", "rank_high"]].to_numpy().tolist() == [
        [1, 1, 1],
        [1, 1, 1],
        [3, 3, 4],
        [4, 3, 4],
        [5, 5, 5],
    ]


@pytest.mark.parametrize("worst_cell", [[np.nan, 9], [9]])
def test_a_nan_or_missing_match_never_moves_a_learner_up(worst_cell):
    rows = board({("x", "o1"): [0, 0], ("x", "o2"): worst_cell, ("y", "o1"): [5, 5]}, seeds=2).rows
    assert list(zip(rows.learner, rows.status, strict=True)) == [("y", "ranked"), ("x", "unranked")]
    assert rows.iloc[1][["rank", "worst", "oblivious"]].isna().all()


@given(seed=st.integers(0, 10**6), seeds=st.integers(2, 9))
def test_intervals_hold_their_scores_and_ranges_their_ranks(seed, seeds):
    rng = np.random.default_rng(seed)
    rows = board({(x, o): rng.standard_cauchy(seeds) for x in "wxyz" for o in ("o1", "o2", "a1")}).rows
    assert ((rows.low <= rows.worst) & (rows.worst <= rows.high)).all()
    assert ((rows.rank_low <= rows["rank"]) & (rows["rank"] <= rows.rank_high)).all()
    assert rows.worst.is_monotonic_increasing


@pytest.mark.parametrize("exponent", [-1, -0.5, 0.5])
def test_an_exact_power_law_is_fitted_from_the_worst_adversary(exponent):
    levels = {t: [np.full(8, 3.0 * t**exponent), np.full(8, 1e-9)] for t in (10, 100, 1000, 5000)}
    assert fit_exponent(levels) == pytest.approx((exponent,) * 3, abs=1e-9)
    assert fit_exponent({**levels, 10: [np.zeros(8)]}) is None


def test_the_exponents_interval_covers_the_truth():
    rng = np.random.default_rng(0)
    fits = [
        fit_exponent({t: list(np.abs(rng.normal(size=(5, 32))) / t**0.5) for t in (80, 400, 2000, 10_000)})
        for _ in range(200)
    ]
    assert np.mean([low <= -0.5 <= high for _, low, high in fits]) >= 0.95
    assert np.median([high - low for _, low, high in fits]) < 0.3
