"""From a search's findings to figures that can be trusted: all come from seeds that the search never met."""

from typing import Any, NamedTuple

import numpy as np

from arena.players import KINDS, Bound, Kind
from arena.search.budget import Budget
from arena.search.findings import Findings
from arena.search.growth import best_scaling, growth
from arena.search.simplify import KEPT
from arena.search.trials import Failure, Trials
from arena.search.verdict import FEWEST_TO_ACCUSE, Sample, evidence, exceeds, score

FAILURE_SEEDS = 32


class Verdict(NamedTuple):
    bound: Bound
    status: str
    """One of broken, suspected if only the estimate exceeds it, held, and untested."""
    sample: Sample | None = None
    """The one that comes closest, of those that the bound covers."""


class Report(NamedTuple):
    worst: Sample | None
    kinds: dict[Kind, Sample]
    pool: Sample | None = None
    growth: dict[int, Sample] = {}
    verdict: Verdict | None = None
    failure: Failure | None = None


def report(trials: Trials, found: Findings, budget: Budget) -> Report:
    race, attacks, samples = found.race, list(found.attacks.values()), []
    attacks[:1] = [best_scaling(race, attack, budget.part(0.1)) for attack in attacks[:1]]
    scoring, before = budget.part(0.55), (trials.matches, budget.meter.reading)
    for place, attack in enumerate(attacks):
        part = scoring.part(0.5 if place == 0 else 1 / (len(attacks) + 1 - place))
        samples.append(score(trials, attack, part, race.is_certain(attack)))
    pool = next((one for one in samples if one and one.attack == found.pool), None)
    pool = pool or (found.pool and score(trials, found.pool, scoring.part(1.0), False)) or None
    match_cost = (budget.meter.reading - before[1]) / max(trials.matches - before[0], 1)
    scored = [sample for sample in samples if sample]
    if found.exact:  # It stands unless another is surely as bad.
        known = found.exact
        worse = [one for one in scored if one.mean - 3 * one.stderr >= known.mean - 1e-9 * abs(known.mean)]
        scored = [*worse, known, *scored]
    scored += [pool] if pool else []
    kinds = {
        kind: _worst(of_kind) for kind in KINDS if (of_kind := [one for one in scored if one.kind == kind])
    }
    scored = [_worst(scored)] if scored else []
    verdict = judge(trials, [*kinds.values(), *filter(None, [pool])], found.bound, budget)
    grown = growth(trials, scored[0], match_cost, budget) if scored else {}
    failure = trials.failure or (found.failure and _on_fresh_seeds(trials, found.failure))
    return Report(scored[0] if scored else None, kinds, pool, grown, verdict, failure)


def _worst(samples: list[Sample]) -> Sample:
    """The first, which was chosen on other seeds, unless on these another is a standard error worse."""
    first = samples[0]
    margins = [one.mean - first.mean - np.hypot(one.stderr, first.stderr) for one in samples]
    return samples[int(np.argmax(margins))] if max(margins) > (1 - KEPT) * abs(first.mean) else first


def _on_fresh_seeds(trials: Trials, failure: Failure) -> Failure:
    """As `arena play` would meet it, if it does."""
    if not failure.outcome.time_limit:
        list(trials.outcomes(failure.attack, trials.subject.entrant(failure.attack), range(FAILURE_SEEDS)))
    return trials.failure or failure


def judge(
    trials: Trials, samples: list[Sample], bound: Bound | None, budget: Budget | None = None
) -> Verdict | None:
    """With a budget, a suspicion is tested once more, on new seeds."""
    if bound is None:
        return None
    covered: list[Any] = [(found, one) for one in samples if (found := evidence(one, bound))]
    if not covered:
        return Verdict(bound, "untested")
    found, sample = max(covered, key=lambda pair: (exceeds(pair[0].lower, bound), pair[0].estimate))
    if not exceeds(found.estimate, bound):
        return Verdict(bound, "held", sample)
    if exceeds(found.lower, bound):
        return Verdict(bound, "broken", sample)
    if budget is None:
        return Verdict(bound, "suspected", sample)
    again = Trials(trials.subject.reseeded("verdict"), trials.referee, trials.meter)
    more = score(again, sample.attack, budget.part(0.7), False, 4 * FEWEST_TO_ACCUSE)
    return judge(trials, [more or sample], bound)
