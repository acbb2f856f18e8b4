"""Plays work on one Ray, or in this process, and stores the results as they arrive."""

import pickle
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import NamedTuple

from arena.referee.pairing import Pairing
from arena.tournament.cluster import Cluster
from arena.tournament.job import Errand, Job
from arena.tournament.plan import Plan
from arena.tournament.schedule import Schedule, Work
from arena.tournament.store import Store


class Dealer(NamedTuple):
    store: Store
    cluster: Cluster | None
    plan: Plan
    report: Callable[[str, int, int], None]
    """It is told what is being played, how much is done, and out of how much."""

    def play(
        self,
        what: str,
        work: list[Work],
        by_id: Mapping[int, Pairing | Errand],
        ready: Callable[[], None] | None,
    ) -> None:
        """`ready` is called before anything is played, once it is known that all can be sent to workers."""
        if not work:
            return
        suite = self.plan.suite
        due = {item.pairing: by_id[item.pairing] for item in work}
        total, done = sum(len(item.seeds) for item in work), 0
        if self.cluster is None:
            from arena.tournament.worker import (
                play_in_process,
            )  # Numba is loaded only where matches are played.

            stream = play_in_process(due, Schedule(work), suite.timeout)
        else:
            players = (one for board in self.plan.boards for one in board.learners + board.adversaries)
            libraries = frozenset[str]().union(*(player.libraries for player in players))
            job = Job(pickle.dumps(due), suite.timeout, suite.memory, libraries=libraries)
            stream = self.cluster.play(job, Schedule(work))
        if ready:
            ready()
        with closing(stream):
            for results in stream:
                self.store.add(results)
                done = min(total, done + len(results))
                self.report(what, done, total)
