"""Searches as work for other processes. Their results travel and are stored as outcomes."""

import pickle
import time
from collections.abc import Generator, Iterable
from dataclasses import dataclass

from arena.referee.outcomes import Outcome
from arena.referee.referee import Referee
from arena.search.budget import Budget, Meter
from arena.search.findings import explore_island
from arena.search.island import Finds
from arena.search.subject import Subject
from arena.search.survey import Survey


@dataclass(frozen=True)
class Islands:
    """Some islands of one search, each with `rounds`, or else until the `deadline` of the wall clock."""

    subject: Subject
    survey: Survey
    numbers: range
    rounds: float | None
    deadline: float

    def explore(self, referee: Referee) -> list[Finds]:
        finds = []
        for number in self.numbers:
            meter = Meter(referee.clock, in_seconds=self.rounds is None)
            budget = Budget.of(
                meter, max(self.deadline - time.time(), 0) if self.rounds is None else self.rounds
            )
            finds.append(explore_island(self.subject, referee, self.survey, budget, number))
        return finds

    def outcomes(self, referee: Referee, seeds: Iterable[int]) -> Generator[Outcome, None, None]:
        for seed in seeds:
            yield Outcome(seed, details=pickle.dumps(self.explore(referee)))
