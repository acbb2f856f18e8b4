"""Which cells need more seeds, since their mean could be the score, and is loose or rests on a few runs."""

from collections.abc import Mapping

import numpy as np

from arena.leaderboards.intervals import TIE, Sample, is_heavy

BORROWED_UP_TO, PRECISION = 8, 0.1


def wanting_seeds(samples: Mapping[str, Mapping[int, Sample]]) -> list[str]:
    """From one learner's samples by adversary and horizon, the adversaries to play more at the longest.

    A blow-up at a shorter horizon counts too, until the longest has had eight times as many seeds.
    """
    longest = {name: max(by_horizon) for name, by_horizon in samples.items()}
    score = max(samples[name][horizon].mean() for name, horizon in longest.items())
    wanted = []
    for name, horizon in longest.items():
        last = samples[name][horizon]
        jumps = [
            np.abs(sample - sample.mean()).max() * horizon / shorter
            for shorter, sample in samples[name].items()
            if BORROWED_UP_TO * len(sample) > len(last) and is_heavy(sample)
        ]
        error = last.std() / np.sqrt(len(last))
        could_decide = last.mean() + 4 * error + 3 * max(jumps, default=0) / len(last) >= score
        if could_decide and (jumps or error > max(PRECISION * abs(score), TIE * np.abs(last).max())):
            wanted.append(name)
    return wanted
