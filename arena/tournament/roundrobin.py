"""Plays what a plan needs and the store lacks: searches, matches, and more seeds where a pilot asks."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any, NamedTuple

from arena.players import Vector, kind_of
from arena.referee.outcomes import FAILURES, OK, UNMET
from arena.referee.pairing import Pairing
from arena.tournament.dealer import Dealer
from arena.tournament.declared import Declaration
from arena.tournament.job import Errand
from arena.tournament.ledger import Ledger, RosterRow
from arena.tournament.plan import Cell, Plan
from arena.tournament.resolved import resolved
from arena.tournament.schedule import Work
from arena.tournament.searches import LABEL, searched_cells, searches

Pilot = Callable[[Mapping[str, Mapping[int, Vector]]], Collection[str]]
"""From a learner's samples by adversary and horizon, to the adversaries that need more seeds."""
GROWTH = 4
_kind = cache(kind_of)


class Counts(NamedTuple):
    """The suite's own matches, without those of an unlisted baseline."""

    played: int
    reused: int
    failed: int


class RoundRobin:
    """`finish` makes the folder's ledger from this plan's."""

    def __init__(
        self, plan: Plan, dealer: Dealer, fresh: bool, pilot: Pilot, finish: Callable[[Ledger], Ledger]
    ) -> None:
        self._plan, self._dealer, self._fresh, self._pilot, self._finish = plan, dealer, fresh, pilot, finish
        self._store, self._suite = dealer.store, plan.suite
        self._work: dict[int, Pairing | Errand] = {}
        self._asked: Counter[int] = Counter()
        """How many seeds of each id this run has seen to."""
        self._reused: Counter[int] = Counter()

    def play(self, cells: list[Cell]) -> Counts:
        searched, failed = self._search(cells)
        cells = cells + searched
        ids = [self._id(cell.pairing, cell.pairing.checkpoints.tobytes()) for cell in cells]
        rows = [_row(cell, number, self._suite.seeds) for number, cell in zip(ids, cells, strict=True)]
        declarations = {
            (board.title, learner): self._id(Declaration(board.game, learner, tuple(board.horizons)))
            for board in self._plan.boards
            for learner in board.learners
            if not board.game.track.seats
        }

        def record() -> None:
            outcomes = {place: self._store.outcome(number, 0) for place, number in declarations.items()}
            declared = {
                place: json.loads(one.details) for place, one in outcomes.items() if one and one.details
            }
            self._store.set_ledger(self._finish(Ledger(rows + failed, resolved(self._plan, cells, declared))))

        wanted = dict.fromkeys(ids, self._suite.seeds) | dict.fromkeys(declarations.values(), 1)
        self._dealer.play("Playing", self._lacking(wanted), self._work, record)
        while more := self._more_seeds(rows):
            rows = [row._replace(seeds=more.get(at, row.seeds)) for at, row in enumerate(rows)]
            wanted = {rows[at].pairing: more[at] for at in sorted(more, key=more.__getitem__)}
            self._dealer.play("Heavy tails", self._lacking(wanted), self._work, record)
        record()
        return self._counts(rows)

    def _id(self, work: Any, checkpoints: bytes = b"") -> int:
        number = self._store.pairing_id(work.key, checkpoints)
        self._work[number] = work
        return number

    def _lacking(self, wanted: Mapping[int, int], alone: bool = False) -> list[Work]:
        work = []
        for number, count in wanted.items():
            new, self._asked[number] = range(self._asked[number], count), max(count, self._asked[number])
            settled = {} if self._fresh else self._store.settled(number, count, self._suite.timeout)
            self._reused[number] += sum(settled.get(seed, UNMET) != UNMET for seed in new)
            if seeds := [seed for seed in new if seed not in settled]:
                if isinstance(one := self._work[number], Pairing):
                    work.append(Work(number, seeds, one.horizon, one.learner.key + one.game.key))
                else:
                    work.append(Work(number, seeds, 1, "errand", alone))
        return work

    def _search(self, cells: list[Cell]) -> tuple[list[Cell], list[RosterRow]]:
        """The cells of the adversaries found, and a row for each search that hung or crashed."""
        due = [(self._id(search), cell, search) for cell, search in searches(self._plan, cells)]
        longest_first = sorted(due, key=lambda item: -item[2].rounds)
        self._dealer.play(
            "Searching", self._lacking({one[0]: 1 for one in longest_first}, alone=True), self._work
        )
        found, failed = [], []
        for number, cell, search in due:
            if (outcome := self._store.outcome(number, 0)) and outcome.status == OK:
                found += searched_cells(cell, search, json.loads(outcome.details))
            elif outcome and outcome.status in FAILURES:
                failed.append(_row(cell, number, 1)._replace(adversary=LABEL, kind="adaptive"))
        return found, failed

    def _more_seeds(self, rows: list[RosterRow]) -> dict[int, int]:
        """By a row's place, its next number of seeds. Each learner's depend on its own matches alone."""
        most, groups, more = self._suite.most_seeds, defaultdict(list), {}
        for at, row in enumerate(rows if most > self._suite.seeds else ()):
            if row.kind != "informed":
                groups[row.game, row.learner].append(at)
        for (game, _), places in groups.items():
            samples: dict[str, dict[int, Vector]] = defaultdict(dict)
            longest = self._plan.board(game).horizons[-1]
            last = {rows[at].adversary: at for at in places if rows[at].horizon == longest}
            for row in (rows[at] for at in places):
                if len(values := self._store.values(row.pairing, row.seeds)) == row.seeds:
                    samples[row.adversary][row.horizon] = values
            finished = {name: each for name, each in samples.items() if longest in each}
            for name in self._pilot(finished) if finished else ():
                if (seeds := rows[last[name]].seeds) < most:
                    more[last[name]] = min(most, GROWTH * seeds)
        return more

    def _counts(self, rows: list[RosterRow]) -> Counts:
        statuses, played = self._store.entered_statuses(), 0
        for row in rows:
            if row.entered:
                met = sum(
                    status != UNMET for status in self._store.settled(row.pairing, row.seeds, 0).values()
                )
                played += max(met - self._reused[row.pairing], 0)
        return Counts(
            played, statuses.total() - statuses[UNMET] - played, sum(statuses[one] for one in FAILURES)
        )


def _row(cell: Cell, number: int, seeds: int) -> RosterRow:
    pairing = cell.pairing
    return RosterRow(
        pairing=number,
        track=pairing.game.track.name,
        score=pairing.game.track.score,
        game=cell.board,
        learner=pairing.learner.label,
        adversary=pairing.opponent,
        kind="adaptive" if pairing.game.track.seats else _kind(pairing.adversary.cls),
        horizon=pairing.horizon,
        seeds=seeds,
        entered=cell.entered,
        baseline=cell.baseline,
    )
