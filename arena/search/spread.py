"""Spreads a search's islands over processes: children for a short search, and Ray for a long one."""

import pickle
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain

from arena.referee.outcomes import OK, Outcome
from arena.referee.referee import Referee
from arena.search.budget import Budget
from arena.search.errands import Islands
from arena.search.island import Finds
from arena.search.subject import Subject
from arena.search.survey import Survey
from arena.tournament.cluster import Cluster, callers_ray, cores
from arena.tournament.job import Job
from arena.tournament.schedule import Results, Schedule, Work
from arena.tournament.supervisor import Supervisor

CHILD_SECONDS, RAY_SECONDS = 4, 60
"""The shortest searches for which a second process, and Ray, repay their start-up."""


class Spread:
    """With a budget of rounds, the islands and their results do not depend on the workers."""

    def __init__(self, workers: int | None, address: str | None, timeout: float) -> None:
        self._workers, self._address, self._timeout = (
            cores() if workers is None else workers,
            address,
            timeout,
        )
        self._started = time.monotonic()
        self.lost: list[Outcome] = []
        """How any other process failed."""

    def __call__(self, subject: Subject, referee: Referee, known: Survey, budget: Budget) -> list[Finds]:
        meter, seconds, rounds = budget.meter, budget.left, None
        islands = processes = max(self._workers, 1)
        if not meter.in_seconds:
            matches = budget.left / subject.horizon
            islands = 1 if matches < 2000 else 2 if matches < 50_000 else 8
            rounds = budget.left / islands
            pace = (time.monotonic() - self._started - referee.clock.paused_seconds) / max(meter.rounds, 1)
            seconds, meter.rounds = pace * budget.left, meter.rounds + int(budget.left)
        processes = min(processes, islands) if seconds >= CHILD_SECONDS else 1
        islands = processes if meter.in_seconds else islands
        deadline = time.time() + seconds
        own, *others = (
            Islands(subject, known, range(first, islands, processes), rounds, deadline)
            for first in range(processes)
        )
        with ExitStack() as stack:
            away = self._start(others, seconds, stack) if others else ()
            shares = [own.explore(referee)]
            for outcome in away:
                shares.append(pickle.loads(outcome.details) if outcome.status == OK else [])
                self.lost += [outcome] * (outcome.status != OK)
        numbered = zip((own, *others), shares, strict=True)
        by_number = {
            n: finds for errand, share in numbered for n, finds in zip(errand.numbers, share, strict=False)
        }
        return [by_number[number] for number in sorted(by_number)]

    def _start(self, errands: list[Islands], seconds: float, stack: ExitStack) -> Iterator[Outcome]:
        """They begin at once. The iterator waits for their outcomes, in order."""
        work = dict(enumerate(errands, 1))
        job = Job(pickle.dumps(work), self._timeout)
        if self._address or callers_ray() or seconds >= RAY_SECONDS:
            schedule = Schedule([Work(number, [0], 1, "search", alone=True) for number in work])
            cluster = stack.enter_context(Cluster(len(work), self._address))
            stream = stack.enter_context(closing(cluster.play(job, schedule)))
            return _in_order(chain([next(stream)], stream))
        children = [stack.enter_context(closing(Supervisor(job))) for _ in work]
        for number, child in zip(work, children, strict=True):
            child.start([(number, [0])])
        return (child.finish() for child in children)


def _in_order(stream: Iterator[Results]) -> Iterator[Outcome]:
    outcomes = dict(chain.from_iterable(stream))
    yield from (outcomes[number] for number in sorted(outcomes))
