"""How an attack's damage grows when it is rescaled to longer horizons."""

from dataclasses import replace

import numpy as np

from arena.attacks.script import Attack
from arena.games import MAX_HORIZON
from arena.search.budget import Budget
from arena.search.race import Race
from arena.search.trials import Trials
from arena.search.verdict import Sample, score

SCALINGS = [
    (phases, steps, levels)
    for levels in (0.0, 0.5, 1.0)
    for phases, steps in ((1.0, 0.0), (1.0, 1.0), (1.0, 0.5), *[(0.0, 0.0), (0.5, 0.5)] * (not levels))
]
RATIOS, FEWEST_SEEDS = (10, 4, 2), 4
OVERRUN = 0.5
"""The share of the whole budget that the fewest matches may take, even if it is spent."""


def _longer(trials: Trials, factor: int) -> Trials:
    subject = trials.subject
    return Trials(
        replace(subject, horizon=min(subject.horizon * factor, MAX_HORIZON)), trials.referee, trials.meter
    )


def best_scaling(race: Race, attack: Attack, budget: Budget) -> Attack:
    """With the way of stretching it that hurts most at twice the horizon."""
    ways: dict[Attack, Attack] = {}
    for way in (attack._replace(scaling=scaling) for scaling in SCALINGS):
        ways.setdefault(way.at_horizon(2 * attack.horizon)._replace(scaling=attack.scaling), way)
    field = list(ways.values())
    if len(field) < 2 or not budget.left:
        return attack
    return (
        Race(_longer(race.trials, 2), race.steady, np.random.default_rng(0)).playoff(field, budget) or attack
    )


def growth(trials: Trials, sample: Sample, match_cost: float, budget: Budget) -> dict[int, Sample]:
    """By horizon, at three more. They are as far apart as the budget allows, given one match's cost in it."""
    seeds = 1 if sample.certain else FEWEST_SEEDS
    wanted = {ratio: match_cost * (ratio + ratio**2 + ratio**3) * seeds for ratio in RATIOS}
    ratio = next(
        (ratio for ratio in RATIOS if wanted[ratio] * (1 if sample.certain else 8) <= budget.left), 2
    )
    samples: dict[int, Sample] = {}
    for power in () if sample.attack.tree else (1, 2, 3):
        if wanted[ratio] > OVERRUN * budget.size or trials.subject.horizon * ratio**power > MAX_HORIZON:
            break
        longer = _longer(trials, ratio**power)
        part = budget.part(ratio**power / sum(ratio**later for later in range(power, 4)))
        if (found := score(longer, sample.attack, part, sample.certain, seeds)) is None:
            break
        samples[longer.subject.horizon] = found
    return samples
