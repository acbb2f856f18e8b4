"""Tunes the numbers of an attack whose structure stays as it is."""

import numpy as np

from arena.attacks.script import Attack, tidy
from arena.players import Vector
from arena.search.budget import Budget
from arena.search.draws import Draws
from arena.search.knobs import Knob, knobs_of
from arena.search.race import Race

MOST_KNOBS, LINE_STEPS, STEPS_PER_KNOB = 6, 6, 10
_WORST = 1e300


def polish(race: Race, draw: Draws, attack: Attack, budget: Budget, together: bool) -> Attack:
    """Brent's method on one number, or Nelder and Mead's on several `together`, with common seeds."""
    from scipy.optimize import minimize, minimize_scalar

    every = knobs_of(attack)
    free = [knob for knob in every if knob.low < knob.value < knob.high] or every
    knobs: list[Knob] = [free[at] for at in draw.rng.permutation(len(free))[: MOST_KNOBS if together else 1]]
    played = race.seeds(attack)
    seeds = draw.rng.permutation(played)[: (len(played) + 2) // 3].tolist()
    tried = {attack: race.mean(attack, seeds)}

    def loss(turns: Vector | float) -> float:
        varied = attack
        for knob, turn in zip(knobs, np.atleast_1d(turns), strict=True):
            varied = knob.set(varied, knob.turned(float(turn)))
        varied = tidy(varied)
        if varied not in tried and budget.left:
            tried[varied] = race.mean(varied, seeds)
        return min(-tried.get(varied, -_WORST), _WORST)

    reach = draw.scale(0.3, 3)
    with np.errstate(all="ignore"):
        if len(knobs) > 1:
            simplex = np.vstack(
                [np.zeros(len(knobs)), np.diag(draw.rng.choice([-reach, reach], len(knobs))) / 3]
            )
            options = {"initial_simplex": simplex, "maxfev": STEPS_PER_KNOB * len(knobs)}
            minimize(loss, simplex[0], method="Nelder-Mead", options=options)
        elif knobs:
            minimize_scalar(loss, bounds=(-reach, reach), method="bounded", options={"maxiter": LINE_STEPS})
    return max(tried, key=tried.__getitem__)


def sweep(race: Race, draw: Draws, attack: Attack, budget: Budget) -> Attack:
    """Tries each entry of the move that is played most at the ends and the middle of its range."""
    rounds = attack.rounds_of_moves()
    move, seeds = (
        max(rounds, key=rounds.__getitem__),
        race.seeds(attack)[: (len(race.seeds(attack)) + 2) // 3],
    )
    best = race.mean(attack, seeds)
    for at in draw.rng.permutation(len(move))[:MOST_KNOBS]:
        for level in draw.move(np.array([0, 1, 0.5])):
            other = (*move[:at], level, *move[at + 1 :])
            varied = tidy(attack.with_move(move, other))
            if budget.left and (mean := race.mean(varied, seeds)) > best:
                attack, move, best = varied, other, mean
    return attack
