"""The minimax regret with a few experts, by backward induction on the gaps between their totals.

In each round the adversary's best is a law on binary losses that gives every expert the same mean, since any
other lets the learner choose. So a gap's value is the largest over the corners of the set of such laws.
"""

import itertools
import math
from functools import cache

import numpy as np
from scipy.special import poch

from arena.players import Vector
from arena.referee.protocol import Minimax

MOST_EXPERTS, MOST_WORK = 5, 4 * 10**8
LIMITS = {3: math.sqrt(8 / (9 * math.pi)), 4: math.sqrt(math.pi / 8)}
"""Of the value over √T: Abbasi-Yadkori, Bartlett and Gabillon 2017; Bayraktar, Ekren and Zhang 2020."""
_CORNERS = {2: 3, 3: 7, 4: 43, 5: 1293}


@cache
def experts_minimax(n_experts: int, horizon: int) -> Minimax | None:
    if n_experts == 2:  # Cover 1965: half the mean distance of a random walk from its start.
        half = (horizon + 1) // 2
        return Minimax(float(poch(half, 0.5)) / math.sqrt(math.pi), True)
    # A gap this wide opens and closes again with a probability below 1e-10.
    widest = min(horizon // 2 + 1, math.ceil(3.3 * math.sqrt(horizon)) + 2)
    if n_experts <= MOST_EXPERTS:
        states = math.comb(widest + n_experts - 1, n_experts - 1)
        if states * horizon * (_CORNERS[n_experts] + 2**n_experts) <= MOST_WORK:
            return Minimax(_induce(n_experts, horizon, widest), True)
    return Minimax(LIMITS[n_experts] * math.sqrt(horizon), False) if n_experts in LIMITS else None


def _induce(n_experts: int, horizon: int, widest: int) -> float:
    losses = np.array(list(itertools.product((0, 1), repeat=n_experts)))
    gaps = np.array(
        [(0, *rest) for rest in itertools.combinations_with_replacement(range(widest + 1), n_experts - 1)]
    )
    totals = np.sort(gaps + losses[:, None], axis=2)
    rise, places = totals[:, :, 0], (widest + 1) ** np.arange(n_experts)[::-1]
    after = np.searchsorted(gaps @ places, np.minimum(totals - rise[:, :, None], widest) @ places)
    laws, values = _balanced_laws(losses), np.zeros(len(gaps))
    gains = losses[:, :1] - rise
    for _ in range(horizon):
        values = (laws @ (gains + values[after])).max(axis=0)
    return float(values[0])


def _balanced_laws(losses: Vector) -> Vector:
    """The corners: each basic solution of "the masses sum to 1, and all experts have one mean"."""
    count, n_experts = losses.shape
    system = np.column_stack([np.ones(count), losses[:, 1:] - losses[:, :1]])
    bases = np.array(list(itertools.combinations(range(count), n_experts)))
    bases = bases[np.abs(np.linalg.det(system[bases])) > 0.5]
    masses = np.linalg.inv(system[bases])[:, 0]
    laws = np.zeros((len(bases), count))
    np.put_along_axis(laws, bases, masses, axis=1)
    laws = laws[masses.min(axis=1) > -1e-9]
    return laws[np.unique(laws.round(9) + 0.0, axis=0, return_index=True)[1]]
