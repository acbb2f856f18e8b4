"""The exact worst case of a short match, confirmed by playing it."""

import numpy as np

from arena.referee.coins import borrowed_globals
from arena.referee.outcomes import Outcome
from arena.search.budget import COPY_ROUNDS, Budget
from arena.search.copies import Copies, Uncopyable
from arena.search.induction import MOST_STEPS, Infeasible, Solution, solve_exactly
from arena.search.trials import Trials
from arena.search.verdict import Sample, score

CONFIRMING_SEEDS = 256


def exact_worst_case(trials: Trials, most_steps: float = MOST_STEPS) -> Sample | Outcome:
    """An outcome says how the learner failed. It raises `Infeasible`."""
    for pickles in (True, False):
        if isinstance(solution := _solved(trials, most_steps, pickles), Outcome):
            return solution
        if solution:
            sample = score(trials, solution.attack, Budget.of(trials.meter, 0), False, CONFIRMING_SEEDS)
            if sample is None and trials.failure:
                return trials.failure.outcome
            # The last term allows for runs too rare to have been drawn.
            slack = 6 * sample.stderr + 8 * np.abs(sample.values).max() / CONFIRMING_SEEDS if sample else 0
            if sample and abs(sample.mean - solution.value) <= slack + 1e-9:
                return sample._replace(exact=solution.value)
    raise Infeasible("its copies play differently, so it has coins or state outside the instance")


def _solved(trials: Trials, most_steps: float, pickles: bool) -> Solution | Outcome | None:
    def solve() -> Solution | Infeasible | None:
        copies = Copies(trials.subject, trials.referee.clock, pickles)
        try:
            return solve_exactly(copies, most_steps)
        except Uncopyable:
            return None
        except Infeasible as refusal:
            return refusal
        finally:
            trials.meter.rounds += COPY_ROUNDS * copies.steps

    with borrowed_globals(), trials.subject.learner.active():
        result = trials.referee.judged(0, solve)
    if isinstance(result, Infeasible):
        raise result
    return result
