"""Plays what a plan needs and the store lacks: searches, matches, and more seeds where a pilot asks."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any, NamedTuple

from arena.naming.entrants import Entrant
from arena.players import Vector, is_built_in, kind_of
from arena.referee.outcomes import FAILURES, TIMEOUT, UNMET
from arena.referee.pairing import Pairing
from arena.tournament.dealer import Dealer
from arena.tournament.declared import Declaration
from arena.tournament.job import Errand
from arena.tournament.ledger import Ledger, RosterRow
from arena.tournament.plan import Cell, Plan
from arena.tournament.resolved import resolved
from arena.tournament.schedule import Work
from arena.tournament.searches import LABEL, Search, found_in, searched_cells, searches

Pilot = Callable[[Mapping[str, Mapping[int, Vector]]], Collection[str]]
"""From a learner's samples by adversary and horizon, to the adversaries that need more seeds."""
Place = tuple[str, Entrant]
"""A board and a learner."""
GROWTH = 4
_kind = cache(kind_of)


class Counts(NamedTuple):
    """The suite's own matches, without those of an unlisted baseline."""

    played: int
    reused: int
    failed: int


class RoundRobin:
    """`finish` makes the folder's ledger from this plan's. If `whole`, that is saved only at the end."""

    def __init__(
        self,
        plan: Plan,
        dealer: Dealer,
        fresh: bool,
        pilot: Pilot,
        finish: Callable[[Ledger], Ledger],
        whole: bool,
    ) -> None:
        self._plan, self._dealer, self._fresh, self._pilot, self._finish = plan, dealer, fresh, pilot, finish
        self._whole = whole
        self._store, self._suite = dealer.store, plan.suite
        self._work: dict[int, Pairing | Errand] = {}
        self._asked: Counter[int] = Counter()
        """How many seeds of each id this run has seen to."""
        self._reused: Counter[int] = Counter()
        self._cells: list[Cell] = []
        self._rows: list[RosterRow] = []
        self._searches: list[tuple[int, Cell, Search]] = []
        self._declarations: dict[Place, int] = {}

    def play(self, cells: list[Cell]) -> Counts:
        self._enter(cells)
        scouts = self._scouts()
        self._deal("Playing", dict.fromkeys(scouts, self._suite.seeds))
        stalled = {_place(cell): cell for number, cell in scouts.items() if self._is_stalled(number)}
        self._enter([cell for cell in cells if stalled.get(_place(cell), cell) is cell], stalled)
        self._search()
        wanted = {row.pairing: row.seeds for row in self._rows} | dict.fromkeys(
            self._declarations.values(), 1
        )
        self._deal("Playing", wanted)
        while more := self._more_seeds(self._rows):
            self._rows = [row._replace(seeds=more.get(at, row.seeds)) for at, row in enumerate(self._rows)]
            self._deal(
                "More seeds", {self._rows[at].pairing: more[at] for at in sorted(more, key=more.__getitem__)}
            )
        self._record()
        return self._counts(self._rows)

    def _enter(self, cells: list[Cell], stalled: Collection[Place] = ()) -> None:
        self._cells, self._rows = [], []
        self._add(cells)
        going = [cell for cell in cells if _place(cell) not in stalled]
        self._searches = [(self._id(search), cell, search) for cell, search in searches(self._plan, going)]
        self._declarations = {
            (board.title, learner): self._id(Declaration(board.game, learner, tuple(board.horizons)))
            for board in self._plan.boards
            for learner in board.learners
            if not board.game.track.seats and (board.title, learner) not in stalled
        }

    def _add(self, cells: list[Cell]) -> None:
        for cell in cells:
            number = self._id(cell.pairing, cell.pairing.checkpoints.tobytes())
            self._cells.append(cell)
            self._rows.append(_row(cell, number, self._suite.seeds))

    def _scouts(self) -> dict[int, Cell]:
        """By id, a pairing of each user's learner on each board. If it hangs, the rest are not played."""
        groups = defaultdict(list)
        for row, cell in zip(self._rows, self._cells, strict=True):
            if not is_built_in(cell.pairing.learner.cls):
                order = (
                    -row.horizon,
                    row.kind == "informed",
                    not is_built_in(cell.pairing.adversary.cls),
                    row.adversary,
                )
                groups[_place(cell)].append((order, row.pairing, cell))
        firsts = (
            min(group, key=lambda item: item[0])
            for group in groups.values()
            if len(group) > 1 or self._suite.search
        )
        return {number: cell for _, number, cell in firsts}

    def _is_stalled(self, number: int) -> bool:
        first = self._store.outcome(number, 0)
        return bool(first and (first.status, first.fault) == (TIMEOUT, "learner"))

    def _search(self) -> None:
        """Add what is found. Left in the searches are then those in which the learner hung or crashed."""
        longest_first = sorted(self._searches, key=lambda item: -item[2].rounds)
        self._deal("Searching", {number: 1 for number, _, _ in longest_first}, alone=True)
        found = {number: found_in(self._store.outcome(number, 0)) for number, _, _ in self._searches}
        lenders = {
            number: self._id(lender)
            for number, _, search in longest_first
            if (own := found[number]) and own.draws_coins and (lender := search.on_lender())
        }
        self._deal("Searching", dict.fromkeys(lenders.values(), 1), alone=True)
        for number, cell, search in self._searches:
            if own := found[number]:
                lent = found_in(self._store.outcome(lenders[number], 0)) if number in lenders else None
                borrowed = lent and lent.attacks.get("oblivious")
                self._add(
                    searched_cells(cell, search, own.attacks | ({"borrowed": borrowed} if borrowed else {}))
                )
        self._searches = [item for item in self._searches if self._has_failed(item[0])]

    def _record(self) -> None:
        """A search that has failed, or is yet to add its adversaries, leaves its row unranked."""
        searched = [
            _row(
                cell, number if self._has_failed(number) else self._store.pairing_id("unplayed", b""), 1
            )._replace(adversary=LABEL, kind="adaptive")
            for number, cell, _ in self._searches
        ]
        outcomes = {place: self._store.outcome(number, 0) for place, number in self._declarations.items()}
        declared = {place: json.loads(one.details) for place, one in outcomes.items() if one and one.details}
        self._store.set_ledger(
            self._finish(Ledger(self._rows + searched, resolved(self._plan, self._cells, declared)))
        )

    def _has_failed(self, number: int) -> bool:
        outcome = self._store.outcome(number, 0)
        return bool(outcome and outcome.status in FAILURES)

    def _deal(self, what: str, wanted: Mapping[int, int], alone: bool = False) -> None:
        self._dealer.play(
            what, self._lacking(wanted, alone), self._work, None if self._whole else self._record
        )

    def _id(self, work: Any, checkpoints: bytes = b"") -> int:
        number = self._store.pairing_id(work.key, checkpoints)
        self._work[number] = work
        return number

    def _lacking(self, wanted: Mapping[int, int], alone: bool) -> list[Work]:
        work = []
        for number, count in wanted.items():
            new, self._asked[number] = range(self._asked[number], count), max(count, self._asked[number])
            settled = (
                {}
                if self._fresh
                else self._store.settled(number, count, self._suite.timeout, self._suite.memory)
            )
            self._reused[number] += sum(settled.get(seed, UNMET) != UNMET for seed in new)
            if seeds := [seed for seed in new if seed not in settled]:
                if isinstance(one := self._work[number], Pairing):
                    group, together = one.learner.key + one.game.key, one.group_size > 1
                    work.append(Work(number, seeds, one.horizon, group, end=count, together=together))
                else:
                    work.append(Work(number, seeds, 1, "errand", alone=alone))
        return work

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
                    status != UNMET for status in self._store.settled(row.pairing, row.seeds, 0, 0).values()
                )
                played += max(met - self._reused[row.pairing], 0)
        return Counts(
            played, statuses.total() - statuses[UNMET] - played, sum(statuses[one] for one in FAILURES)
        )


def _place(cell: Cell) -> Place:
    return cell.board, cell.pairing.learner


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
