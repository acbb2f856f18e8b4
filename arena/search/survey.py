"""What a search learns before it starts: the pool's best, the learner's coins and bound, and clues."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from arena.attacks.script import Attack, Phase, Sight, Step
from arena.players import Bound
from arena.search.budget import Budget
from arena.search.clues import Clues, read_clues
from arena.search.race import Race
from arena.search.trials import Trials
from arena.search.verdict import all_equal

TRACED_ROUNDS, TRACED_NUMBERS = 8192, 10**6


class Habits(NamedTuple):
    repeats: bool
    """Whether a seed decides its play. If not, it has coins or memories that the referee cannot see."""
    coin_free: bool
    steady: bool
    """Whether its play depends on no draw, not even the referee's."""


class Survey(NamedTuple):
    habits: Habits
    sights: tuple[Sight, ...]
    """What attacks may see, each as often as it should be tried."""
    clues: Clues
    pool: list[Attack]
    """The best of each name, best first."""


def habits_of(trials: Trials) -> Habits:
    """From an attack that plays uneven moves in an uneven order, and reads the forecast to no effect."""
    rng, moves = np.random.default_rng(0), trials.moves
    vectors = rng.uniform(moves.low, 1, (13, moves.size))
    if moves.plays == "outcomes":
        vectors = 1.0 * (vectors == vectors.max(axis=1, keepdims=True))
    steps = tuple(Step(tuple(move), int(rng.integers(1, 4))) for move in vectors.tolist())
    blind = Attack(moves.plays, trials.subject.horizon, (Phase(steps),))
    seeds = [0] * max(2, min(200 // blind.horizon, 24)) + [1, 2]
    if (values := trials.values(blind, seeds)) is None:
        return Habits(True, False, False)
    repeats = all_equal(values[:-2])
    coin_free = repeats and trials.values(blind._replace(sees="forecast"), [0]) is not None
    if coin_free and blind.horizon < 50 and (more := trials.values(blind, range(3, 40))) is not None:
        values = np.append(values, more)
    return Habits(repeats, coin_free, coin_free and all_equal(values))


def survey(trials: Trials, budget: Budget, without: Collection[str]) -> Survey:
    habits = habits_of(trials)
    informs = habits.steady or (habits.coin_free and not trials.subject.as_ranked)
    sights: tuple[Sight, ...] = ("actions", "actions", "copy's action")
    if informs:
        sights = ("actions", "actions", "forecast")
    if habits.steady:
        sights = ("actions", "forecast", "forecast", "forecast", "forecast")
    race = Race(trials, habits.steady, np.random.default_rng(0))
    for attack in trials.subject.pool(without):
        kind = trials.kind(attack)
        if (informs or kind != "informed") and (budget.left or all(kind != met for _, met in race.leaders)):
            race.enter(attack.spec.partition("(")[0], attack)
    return Survey(habits, sights, _clues(trials, budget), [attack for _, attack in race.standings()])


def _clues(trials: Trials, budget: Budget) -> Clues:
    """From the learner's play against noise, against a constant move, and against a slight edge."""
    moves, horizon = trials.moves, trials.subject.horizon
    middle, last = (moves.low + 1) / 2, np.arange(moves.size) == moves.size - 1
    probes = [
        Step((middle,) * moves.size, noise=1.0),
        Step(tuple(np.where(last, moves.low, 1.0).tolist())),
        Step(tuple(np.linspace(middle + 0.05, middle - 0.05, moves.size).tolist()), noise=0.3),
    ]
    return clues_under(
        trials, (Attack(moves.plays, horizon, (Phase((step,)),)) for step in probes if budget.left)
    )


def clues_under(trials: Trials, attacks: Iterable[Attack]) -> Clues:
    moves, horizon = trials.moves, trials.subject.horizon
    first = min(horizon, TRACED_ROUNDS, TRACED_NUMBERS // max(moves.size, len(moves.units)))
    rounds = np.unique(np.r_[1 : first + 1, horizon]).astype(np.int64)
    traces = (trials.trace(attack, rounds) for attack in attacks)
    return read_clues([trace.plays[:first] / moves.units for trace in traces if trace])


def declared_bound(trials: Trials, horizon: int | None = None) -> Bound | None:
    subject = trials.subject
    found = trials.referee.declared(subject.game, subject.learner, horizon or subject.horizon)
    return found if isinstance(found, Bound) and found.is_finite else None
