"""The vector operations and draws as machine code: against their Python, and against exact arithmetic."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import arena
from arena import Vector
from arena.kernels import Kernel, Matrix
from arena.referee import sampling
from arena.vectors import add_multiple, copy_into, dot, each, exp, smallest, total
from helpers import replay

pairs = st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2), max_size=23).map(
    lambda rows: np.reshape(rows, (-1, 2))
)


@Kernel
def folds(left: Vector, right: Vector):
    return total(left), dot(left, right), smallest(left)


@Kernel
def folds_of_columns(table: Matrix):
    return total(table[:, 0]), dot(table[:, 0], table[:, 1]), smallest(table[:, 0])


@Kernel
def combined(left: Vector, right: Vector):
    room = np.full(len(left) + 2, 7.0)
    copy_into(room[1:-1], left)
    add_multiple(room[1:-1], 0.3, right)
    return room


@Kernel
def exponentials(values: Vector):
    out = np.empty(len(values))
    each(out, _exponential, values)
    return out


def _exponential(value):
    return exp(value)


@Kernel
def drawn(distribution: Vector, coin: float):
    return sampling.draw(distribution, coin)


@Kernel
def weighed(play: Vector, losses: Vector):
    return sampling.dot_and_room(play, losses)


@given(pairs)
def test_both_modes_give_the_same_bits_and_sums_are_right(table):
    left, right = table.T.copy()
    assert folds(left, right) == folds_of_columns(table) == folds.function(left, right)
    assert total(left) == pytest.approx(math.fsum(left), abs=1e-15 * np.abs(left).sum())
    assert dot(left, right) == pytest.approx(math.fsum(left * right), abs=1e-15 * np.abs(left * right).sum())
    assert smallest(left) == min(left, default=math.inf)
    assert combined(left, right).tolist() == [7, *(0.3 * right + left), 7]
    assert combined(left, right).tolist() == combined.function(left, right).tolist()


@pytest.mark.parametrize("kernel", [folds, combined])
def test_vectors_of_two_lengths_are_refused(kernel):
    for run in (kernel, kernel.function):
        for other in (1, 4, 6):
            with pytest.raises(ValueError):
                run(np.ones(5), np.ones(other))


def test_the_exponential_is_within_an_ulp():
    rng = np.random.default_rng(0)
    values = np.r_[rng.uniform(-745, 709.7, 2000), rng.normal(size=2000), 1e-9 * rng.normal(size=103)]
    with localcontext(prec=40):
        for value, found in zip(values, exponentials(values), strict=True):
            assert abs(Decimal(found) - Decimal(value).exp()) < Decimal(math.ulp(found))
    ends = [0.0, -0.0, -746, -1e300, -np.inf, 709.79, 1e300, np.inf, np.nan]
    np.testing.assert_array_equal(exponentials(ends), [1, 1, 0, 0, 0, np.inf, np.inf, np.inf, np.nan])


@given(
    st.lists(st.sampled_from([0, 0, 1e-20, 0.1, 1 / 3, 0.7]), min_size=1, max_size=23).filter(any),
    st.floats(0, 1, exclude_max=True),
    st.sampled_from([1, 1 + 5e-7, 1 - 5e-7]),
)
@example([0.1] * 10 + [0], 1 - 2**-53, 1)
@example([0, 0, 0, 0, 0, 0.7], 0.0, 1)
def test_a_coin_picks_its_share_of_the_mass_and_never_an_empty_choice(weights, coin, scale):
    weights = scale * np.divide(weights, sum(weights))
    legal, mass, choice = drawn(weights, coin)
    assert legal and mass == pytest.approx(scale, abs=1e-14) and weights[choice] > 0
    exact = list(map(Fraction, weights))
    before, through = (float(sum(exact[:end]) / sum(exact)) for end in (choice, choice + 1))
    assert before - 1e-13 <= coin <= through + 1e-13
    assert sampling.scan(weights, coin)[:2] == pytest.approx((mass, weights.min()), abs=1e-14)


@pytest.mark.parametrize("size", [2, 3, 4, 7, 13])
def test_a_bad_entry_is_found_in_every_place(size):
    for place in range(size):
        play = np.roll([0, *[1 / (size - 1)] * (size - 1)], place)
        for bad in (-1e-300, np.nan, np.inf, -np.inf, 1 + 2**-52):
            losses = np.where(play, 1.0, bad)
            assert not drawn(np.where(play, play, bad), 0.5)[0]
            with np.errstate(invalid="ignore"):
                for weighted, room in (weighed(play, losses), sampling.dot_and_room(play, losses)):
                    assert room < 0 or np.isnan(weighted)
        assert weighed(play, np.where(play, 1.0, -0.0))[1] == 0


def _weight(loss, least):
    return exp(0.5 * (least - loss))


@arena.compiled
class UsersHedge(arena.ExpertsLearner):
    def __init__(self, game, horizon, rng):
        self.totals, self.p = np.zeros(game.n_actions), np.zeros(game.n_actions)

    def act(self):
        each(self.p, _weight, self.totals, arena.vectors.smallest(self.totals))
        return self.p / total(self.p)

    def observe(self, losses):
        add_multiple(self.totals, 1, losses)


def test_a_users_class_can_call_them():
    table = replay(np.random.default_rng(0).random((200, 7)))
    expected = arena.play("experts", "hedge(eta=0.5)", table, seeds=1).mean
    for compiled in (True, False):
        assert arena.play("experts", UsersHedge, table, seeds=1, compile=compiled).mean == pytest.approx(
            expected
        )
