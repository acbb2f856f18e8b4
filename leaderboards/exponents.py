"""The exponent at which a worst-case score grows or shrinks with the horizon."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from arena.leaderboards.intervals import ALPHA, Sample, stacks

FEWEST_POINTS, MOST_GROUPS = 4, 16


class Exponent(NamedTuple):
    exponent: float
    exponent_low: float
    exponent_high: float


def fit_exponent(levels: Mapping[int, Sequence[Sample]]) -> Exponent | None:
    """The log-log slope of the largest mean, from the samples at each horizon.

    The interval adds the seeds' noise, by a jackknife over groups of them, to the misfit of the line.
    """
    levels = {
        rounds: samples for rounds, samples in levels.items() if samples and max(map(np.mean, samples)) > 0
    }
    if len(levels) < FEWEST_POINTS:
        return None
    groups = min(MOST_GROUPS, *(len(sample) for samples in levels.values() for sample in samples))
    worst = np.array(
        [np.vstack([_means(one, groups) for one in stacks(each)]).max(axis=0) for each in levels.values()]
    )
    # Leaving out the only runs that missed the target must not make a logarithm infinite.
    logs, rounds = np.log(np.maximum(worst, worst[:, :1] / groups)), np.log(list(levels))
    rounds -= rounds.mean()
    slope, *others = rounds @ logs / (rounds @ rounds)
    if groups < 2:
        return Exponent(slope, np.nan, np.nan)
    residuals = logs[:, 0] - logs[:, 0].mean() - slope * rounds
    noise = stdtrit(groups - 1, 1 - ALPHA / 2) * np.sqrt((groups - 1) * np.var(others))
    freedom = len(rounds) - 2
    misfit = stdtrit(freedom, 1 - ALPHA / 2) * np.sqrt(residuals @ residuals / freedom / (rounds @ rounds))
    half_width = float(np.hypot(noise, misfit))
    return Exponent(slope, slope - half_width, slope + half_width)


def _means(samples: Sample, groups: int) -> Sample:
    """For each row, the mean, and then the mean without each group."""
    seeds, sums = samples.shape[1], samples.sum(axis=1)
    parts = [samples[:, group::groups] for group in range(groups)]
    left = [(sums - part.sum(axis=1)) / max(seeds - part.shape[1], 1) for part in parts]
    return np.column_stack([sums / seeds, *left])
