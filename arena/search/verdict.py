"""An attack's score on fresh seeds, and whether that breaks the learner's declared bound."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.attacks.script import Attack
from arena.naming.entrants import Entrant
from arena.players import KINDS, Bound, Kind, Vector
from arena.search.budget import Budget
from arena.search.trials import Trials

FEWEST_SEEDS, FEWEST_TO_ACCUSE, MOST_SEEDS = 8, 16, 4096
ALPHA = 1e-5
"""For one test. A stress test makes at most eight."""


class Sample(NamedTuple):
    attack: Attack
    adversary: Entrant
    kind: Kind
    values: Vector
    regrets: Vector | None
    """By seed and action."""
    certain: bool
    """Whether every seed gives this value."""
    exact: float | None = None
    """The true mean, if it is known."""

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if self.exact is None else self.exact

    @property
    def stderr(self) -> float:
        if self.exact is not None or all_equal(self.values):
            return 0.0
        return float(self.values.std(ddof=1) / np.sqrt(len(self.values)))


def all_equal(values: Vector) -> bool:
    return bool(np.ptp(values) <= 1e-12 * np.abs(values).max())


def score(
    trials: Trials, attack: Attack, budget: Budget, certain: bool, fewest: int = FEWEST_SEEDS
) -> Sample | None:
    """The matches that `arena play` would play. Their number depends on the budget, not on the values."""
    adversary = trials.subject.entrant(attack)
    asked = []

    def until_spent() -> Iterator[int]:
        for seed in range(min(fewest, 3) if certain else MOST_SEEDS):
            if seed >= fewest and not budget.left:
                return
            asked.append(seed)
            yield seed

    outcomes = list(trials.outcomes(attack, adversary, until_spent()))
    if len(outcomes) < len(asked) or trials.gives_away_coins(attack, adversary, outcomes[:3]):
        return None
    outcomes *= 1 + (len(outcomes) == 1)
    values = np.array([outcome.value for outcome in outcomes])
    if certain and not all_equal(values):
        return score(trials, attack, budget, False, fewest)
    by_action = trials.track.details == "action_regrets"
    regrets = np.array([np.frombuffer(outcome.details) for outcome in outcomes]) if by_action else None
    return Sample(attack, adversary, trials.kind(attack), values, regrets, certain)


class Evidence(NamedTuple):
    """Of the quantity that a bound limits."""

    what: str
    estimate: float
    lower: float
    """A lower confidence bound."""


def evidence(sample: Sample, bound: Bound) -> Evidence | None:
    """None if the bound says nothing about this kind of adversary."""
    if KINDS.index(sample.kind) > KINDS.index(bound.against):
        return None
    if bound.notion == "sure":
        worst = max(float(sample.values.max()), sample.mean)
        return Evidence("worst run", worst, worst)
    if sample.exact is not None and bound.covers_mean(sample.kind):
        return Evidence("mean", sample.exact, sample.exact)
    table = sample.values[:, None] if bound.covers_mean(sample.kind) else sample.regrets
    if table is None:
        return None
    from scipy.special import stdtrit

    (count, columns), means = table.shape, table.mean(axis=0)
    margin = stdtrit(count - 1, 1 - ALPHA / columns) * table.std(axis=0, ddof=1) / np.sqrt(count)
    lower = (
        means.max() if sample.certain else (means - margin).max() if count >= FEWEST_TO_ACCUSE else -np.inf
    )
    return Evidence("mean" if columns == 1 else "pseudo-regret", float(means.max()), float(lower))


def exceeds(value: float, bound: Bound) -> bool:
    """By more than rounding."""
    return value > bound.value + 1e-9 * abs(bound.value) + 1e-12
