"""Schedules in a learner's play. A period or a deadline is too narrow a target to hit by chance."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.players import Vector

MOST_RUNS = 300
Runs = tuple[tuple[bool, int], ...]
"""Stretches of rounds, each marked or not, that repeat from round 1."""


class Clues(NamedTuple):
    patterns: tuple[Runs, ...] = ()
    landmarks: tuple[int, ...] = ()
    """Periods, and rounds at which the play changed its habits."""
    periods: tuple[int, ...] = ()

    def joined(self, other: "Clues") -> "Clues":
        both: Any = zip(self, other, strict=True)
        return Clues(*(tuple(dict.fromkeys(ours + theirs)) for ours, theirs in both))


def read_clues(matches: list[Vector]) -> Clues:
    """From the play in the first rounds of a few matches."""
    patterns, landmarks, periods = [], [], []
    for plays in (plays for plays in matches if len(plays) >= 8):
        jumps = np.abs(np.diff(plays, axis=0)).sum(axis=1)
        departures = np.abs(plays - np.median(plays, axis=0)).sum(axis=1)
        moved = jumps > 1e-12 * np.abs(plays).max()
        for series in (jumps, np.log(jumps + 1e-12), departures):
            if period := _period(series):
                folded = series[len(series) % period :].reshape(-1, period).mean(axis=0)
                folded = np.roll(folded, len(series) % period)
                patterns.append(_runs(folded > (folded.min() + folded.max()) / 2))
                periods.append(period)
        patterns += [_runs(marks) for marks in (moved, departures > departures.max() / 2)]
        if moved.any():
            landmarks += [int(moved.argmax()) + 1, len(moved) - int(moved[::-1].argmax())]
            landmarks += [int(at) + 1 for at in np.argsort(-jumps)[:2] if jumps[at] > 10 * np.median(jumps)]
    useful = [runs for runs in patterns if 1 < len(runs) <= MOST_RUNS]
    return Clues(
        tuple(dict.fromkeys(useful)),
        tuple(sorted({at for at in landmarks + periods if at > 1})),
        tuple(sorted(set(periods))),
    )


def _period(series: Vector) -> int:
    """The shortest lag at which the series' changes clearly repeat, or 0."""
    changes = np.diff(series)
    if np.abs(changes).max() <= 1e-9 * np.abs(series).max():
        return 0
    from scipy.fft import irfft, rfft

    likeness = irfft(np.abs(rfft(changes, 2 * len(changes))) ** 2)[: 2 * len(changes) // 3]
    likeness = likeness[2:] / likeness[0]
    if likeness.max() < max(0.15, 5 / np.sqrt(len(changes))):
        return 0
    return 2 + int(np.argmax(likeness >= 0.8 * likeness.max()))


def _runs(marks: NDArray[np.bool_]) -> Runs:
    starts = np.flatnonzero(np.r_[True, marks[1:] != marks[:-1]])
    return tuple(zip(marks[starts].tolist(), np.diff(starts, append=len(marks)).tolist(), strict=True))
