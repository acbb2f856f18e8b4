"""The minimax regret of the two-armed bandit over a few rounds, as a linear programme in sequence form.

A history is the arms drawn and their losses. The learner's variables are the probabilities of its own draws
along each history. Binary losses suffice, since it could round any other at random.
"""

import itertools
from functools import cache

import numpy as np

from arena.referee.protocol import Minimax

LONGEST = 6
_LOSSES = list(itertools.product((0, 1), repeat=2))
Row = dict[object, float]
History = tuple[tuple[int, ...], ...]


@cache
def bandit_minimax(n_arms: int, horizon: int, adaptive: bool = True) -> Minimax | None:
    if n_arms != 2 or horizon > LONGEST:
        return None
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    seen = [history for t in range(horizon) for history in itertools.product(_LOSSES, repeat=t)]
    flows: list[Row] = [{(history, 0): 1, (history, 1): 1, _reach(history): -1} for history in seen]
    regrets = _adaptive(seen, horizon) if adaptive else _oblivious(horizon)
    columns: dict[object, int] = {"value": 0, "start": 1}
    entries = [
        [
            (at, columns.setdefault(name, len(columns)), weight)
            for at, row in enumerate(rows)
            for name, weight in row.items()
        ]
        for rows in (regrets, flows)
    ]
    upper, equal = (
        coo_array((weights, (rows, places)), shape=(max(rows) + 1, len(columns)))
        for rows, places, weights in (zip(*one, strict=True) for one in entries)
    )
    bounds = [(1, 1) if name == "start" else (0 if len(name) == 2 else None, None) for name in columns]  # type: ignore[arg-type]
    solved = linprog(
        np.eye(1, len(columns))[0],
        upper,
        np.zeros(len(regrets)),
        equal,
        np.zeros(len(flows)),
        bounds,
        method="highs-ipm",
    )
    return Minimax(float(solved.fun), True)


def _reach(history: History) -> object:
    return (history[:-1], history[-1][0]) if history else "start"


def _adaptive(seen: list[History], horizon: int) -> list[Row]:
    """The regret still to come, at a history and a gap between the totals, is at least that of any losses."""
    rows = []
    for history in seen:
        # Each round moved the gap by 0 or 1, in a direction that the loss seen decides.
        ups = sum(loss != arm for arm, loss in history)
        for gap, losses in itertools.product(range(ups - len(history), ups + 1), _LOSSES):
            row: Row = {("rest", history, gap) if history else "value": -1}
            for arm in (0, 1):
                row[history, arm] = losses[arm] - (min(gap + losses[0], losses[1]) - min(gap, 0))
                if len(history) + 1 < horizon:
                    row["rest", (*history, (arm, losses[arm])), gap + losses[0] - losses[1]] = 1
            rows.append(row)
    return rows


def _oblivious(horizon: int) -> list[Row]:
    """The regret on each table of losses is at most the value."""
    rows = []
    for table in itertools.product(_LOSSES, repeat=horizon):
        row: Row = {"value": -1, "start": -min(np.sum(table, axis=0))}
        for arms in itertools.product((0, 1), repeat=horizon):
            history = tuple((arm, losses[arm]) for arm, losses in zip(arms, table, strict=True))
            row[_reach(history)] = sum(loss for _, loss in history)
        rows.append(row)
    return rows
