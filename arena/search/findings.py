"""A whole search, from the survey to the simplest worst attack of each kind."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from arena.attacks.script import Attack
from arena.players import KINDS, Bound, Kind
from arena.referee.referee import Referee
from arena.search.budget import Budget
from arena.search.exact import exact_worst_case
from arena.search.induction import MOST_STEPS, Infeasible
from arena.search.island import Finds, Island
from arena.search.race import Race
from arena.search.simplify import simplify
from arena.search.subject import Subject
from arena.search.survey import Habits, Survey, declared_bound, survey
from arena.search.trials import Failure, Trials
from arena.search.verdict import Sample

INDUCTION = {False: 1.5, True: 0.85}
"""Its share of the budget, by whether it is for a board. No search could match it, so it may overrun."""
Explore = Callable[[Subject, Referee, Survey, Budget], list[Finds]]


class Findings(NamedTuple):
    attacks: dict[Kind, Attack]
    """The worst of each kind, the worst of all first."""
    pool: Attack | None
    exact: Sample | None
    """The worst case over binary moves, if the budget covered it."""
    failure: Failure | None
    bound: Bound | None
    race: Race
    habits: Habits
    matches: int


def explore_island(subject: Subject, referee: Referee, known: Survey, budget: Budget, number: int) -> Finds:
    trials = Trials(subject.reseeded(("island", number)), referee, budget.meter)
    return Island(trials, known, budget, number).search()


def explore_alone(subject: Subject, referee: Referee, known: Survey, budget: Budget) -> list[Finds]:
    return [explore_island(subject, referee, known, budget, 0)]


def search(
    subject: Subject,
    referee: Referee,
    budget: Budget,
    explore: Explore = explore_alone,
    without: Collection[str] = (),
    induction: bool = True,
) -> Findings:
    """It leaves some of the budget for scoring, unless it is for a board."""
    trials = Trials(subject.reseeded("survey"), referee, budget.meter)
    known, exact, finds = survey(trials, budget.part(0.3), without), None, []
    if known.habits.coin_free and induction:
        try:
            result = exact_worst_case(
                trials, min(MOST_STEPS, INDUCTION[subject.as_ranked] * budget.copy_steps)
            )
            exact = result if isinstance(result, Sample) else None
        except Infeasible:
            pass
    if known.pool and not trials.halted:
        share = 0.88 if known.habits.steady or subject.as_ranked else 0.74
        finds = explore(subject, referee, known, budget.part(share))
    judge = Trials(subject.reseeded("playoff"), referee, budget.meter)
    failures = [failure for failure in (trials.failure, *(one.failure for one in finds)) if failure]
    race, bound = Race(judge, known.habits.steady, np.random.default_rng(0)), declared_bound(judge)
    entries = [
        *known.pool[:6],
        *{judge.kind(one): one for one in known.pool[::-1]}.values(),
        *([exact.attack] if exact else []),
        *(a for one in finds for a in one.attacks),
    ]
    # A private copy of a steady learner shows the same forecasts, and an oblivious attack says more.
    informed = [attack for attack in entries if attack.sees == "forecast" and known.habits.steady]
    entries += [attack._replace(sees="copy's forecast") for attack in informed]
    pool = race.playoff(known.pool[:6], budget.part(0.1))
    entries = [*([pool] if pool else []), *sorted(entries, key=lambda attack: attack.sees.startswith("copy"))]
    winners = _winners(race, entries, budget.part(0.4 if subject.as_ranked else 0.25))
    plain = budget.part(1.0 if subject.as_ranked else 0.45)
    for place, (kind, attack) in enumerate(winners.items()):
        if not (exact and attack == exact.attack):
            part = plain.part(0.7 if place + 1 < len(winners) else 1.0)
            peers = [other for other in entries if judge.kind(other) == kind]
            keeps_kind = place > 0 or subject.as_ranked
            winners[kind] = simplify(race, attack, part, bound.value if bound else None, peers, keeps_kind)
    attacks: dict[Kind, Attack] = {}
    for attack in winners.values():  # Simplifying can make an attack of a weaker kind.
        attacks.setdefault(judge.kind(attack), attack)
    matches = trials.matches + judge.matches + sum(one.matches for one in finds)
    failure = failures[0] if failures else judge.failure
    return Findings(attacks, pool, exact, failure, bound, race, known.habits, matches)


def _winners(race: Race, entries: list[Attack], budget: Budget) -> dict[Kind, Attack]:
    kinds = [kind for kind in KINDS if not (race.trials.subject.as_ranked and kind == "informed")]
    winners = {}
    for place, kind in enumerate(kinds):
        field = [attack for attack in entries if race.trials.kind(attack) == kind]
        if winner := race.playoff(field, budget.part(1 / (len(kinds) + 1 - place))):
            winners[kind] = winner
    worst = race.playoff(winners.values(), budget.part(1.0))
    return dict(sorted(winners.items(), key=lambda item: item[1] != worst))
