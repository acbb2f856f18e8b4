"""Intervals for the largest of several means, and the ranks that they allow."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

Sample = NDArray[np.float64]
ALPHA, ENOUGH_RUNS = 0.05, 25
CHOICE = 0.1
"""The lower end's adversary is chosen by a lower bound at this level, so that a wild one seldom is."""
TIE = 1e-9
"""Scores closer than this, relative to their size, differ only by rounding.

A regret is a difference of losses, so the functions here also take a `rounding` that is absolute.
"""


def stacks(samples: Sequence[Sample]) -> list[Sample]:
    """A table for each length, since NumPy takes as long over one short sample as over many."""
    return [np.array(list(group)) for _, group in groupby(sorted(samples, key=len), len)]


def t_bound(sample: Sample, level: float) -> float:
    """An upper bound on the mean for a `level` above one half, and a lower bound for one below."""
    return float(sample.mean() + stdtrit(len(sample) - 1, level) * sample.std(ddof=1) / np.sqrt(len(sample)))


def is_heavy(sample: Sample) -> bool:
    return effective_runs(sample) < min(ENOUGH_RUNS, len(sample) / 6)


def _upper_bound(sample: Sample, level: float) -> float:
    """A t-bound is too low where a few runs blow up, so there it gets the Cornish–Fisher term for skew."""
    if not is_heavy(sample):
        return t_bound(sample, level)
    third = max(float(((sample - sample.mean()) ** 3).mean()), 0.0)
    return t_bound(sample, level) + third / sample.var() * (2 * ndtri(level) ** 2 + 1) / (6 * len(sample))


def worst_case_interval(samples: Sequence[Sample], alpha: float = ALPHA) -> tuple[float, float] | None:
    """An interval for the largest mean, from one sample for each adversary. None with one seed.

    The largest sample mean is biased upwards. So for the lower end, the adversary is chosen on the
    first half of the seeds and bounded on the second. The upper end is the largest upper bound.
    """
    seeds = min(map(len, samples))
    if seeds < 2:
        return None
    if len(samples) == 1 or seeds < 4:  # Nothing to choose, or too few seeds to split: share out the level.
        low = max(t_bound(sample, alpha / 2 / len(samples)) for sample in samples)
    else:
        chosen = max(samples, key=lambda sample: t_bound(sample[: len(sample) // 2], CHOICE))
        low = t_bound(chosen[len(chosen) // 2 :], alpha / 2)
    high = max(_upper_bound(sample, 1 - alpha / 2) for sample in samples)
    return min(low, max(float(sample.mean()) for sample in samples)), high


def few_runs_dominate(samples: Sequence[Sample], rounding: float = TIE) -> bool:
    """Whether a few runs hold most of the variance of the sample that sets the score or the upper end."""
    if min(map(len, samples)) < 2:
        return False
    deciding = max(samples, key=np.mean), max(samples, key=lambda sample: t_bound(sample, 1 - ALPHA / 2))
    return any(effective_runs(sample, rounding) < min(5, len(sample) / 8) for sample in deciding)


def effective_runs(sample: Sample, rounding: float = 0.0) -> float:
    """How many runs share the variance: about a third of a normal sample, and 1 with one outlier."""
    squares = (sample - sample.mean()) ** 2
    if squares.max() <= max(rounding, TIE * np.abs(sample).max()) ** 2:
        return len(sample)
    return float(squares.sum() ** 2 / (squares**2).sum())


def _below(left: Sample, right: Sample, rounding: float) -> NDArray[np.bool_]:
    """Entry [i, j] says whether left[j] is below right[i] by more than rounding."""
    return ~np.isclose(left, right[:, None], TIE, rounding) & (left < right[:, None])


def ranks(scores: Sample, rounding: float) -> NDArray[np.int64]:
    """Lower is better, and equal scores share a rank."""
    return np.asarray(1 + _below(scores, scores, rounding).sum(axis=1))


def rank_ranges(lows: Sample, highs: Sample, rounding: float) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The best rank counts the learners surely ahead; the worst, those possibly ahead."""
    others = ~np.eye(len(lows), dtype=bool)
    return 1 + _below(highs, lows, rounding).sum(axis=1), 1 + (_below(lows, highs, rounding) & others).sum(
        axis=1
    )
