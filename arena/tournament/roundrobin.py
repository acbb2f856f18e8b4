"""Plays what a plan needs and the store lacks. This process alone writes, as results arrive."""

import json
import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import cache
from typing import Any, NamedTuple

from arena.environment import versions
from arena.naming.games import NamedGame
from arena.players import kind_of
from arena.referee.outcomes import FAILURES, OK, UNMET
from arena.referee.pairing import Pairing
from arena.tournament.cluster import Cluster
from arena.tournament.job import Errand, Job
from arena.tournament.plan import Board, Cell, Plan
from arena.tournament.schedule import Schedule, Work
from arena.tournament.searches import LABEL, searched_cells, searches
from arena.tournament.store import RosterRow, Store

_kind = cache(kind_of)


class Counts(NamedTuple):
    """The suite's own matches, without those of an unlisted baseline."""

    played: int
    reused: int
    failed: int


class Dealer:
    """Plays work on one Ray, or in this process, and stores the results."""

    def __init__(
        self, store: Store, cluster: Cluster | None, timeout: float, report: Callable[[int, int], None]
    ) -> None:
        self._store, self._cluster, self._timeout, self._report = store, cluster, timeout, report

    def play(
        self,
        work: list[Work],
        by_id: Mapping[int, Pairing | Errand],
        ready: Callable[[], None] = lambda: None,
    ) -> None:
        """`ready` is called before anything is played, once it is known that all can be sent to workers."""
        if not work:
            return ready()
        due = {item.pairing: by_id[item.pairing] for item in work}
        total, done = sum(len(item.seeds) for item in work), 0
        if self._cluster is None:
            from arena.tournament.worker import (
                play_in_process,
            )  # Numba is loaded only where matches are played.

            stream = play_in_process(due, Schedule(work), self._timeout)
        else:
            stream = self._cluster.play(Job(pickle.dumps(due), self._timeout), Schedule(work))
        ready()
        with closing(stream):
            for results in stream:
                self._store.add(results)
                done = min(total, done + len(results))
                self._report(done, total)


def play_plan(
    plan: Plan,
    cells: list[Cell],
    store: Store,
    workers: int | None,
    address: str | None,
    fresh: bool,
    report: Callable[[int, int], None],
) -> Counts:
    """`report` is told how many matches, or searches, have been played, and out of how many."""
    suite = plan.suite
    with Cluster(workers, address) as cluster:
        dealer = Dealer(store, None if workers == 0 else cluster, suite.timeout, report)
        searched, failed_searches = _search(plan, cells, store, dealer, fresh)
        cells = cells + searched
        ids = [store.pairing_id(cell.pairing.key, cell.pairing.checkpoints.tobytes()) for cell in cells]
        entered = Counter(number for number, cell in zip(ids, cells, strict=True) if cell.entered)
        pairings = {number: cell.pairing for number, cell in zip(ids, cells, strict=True)}
        work, reused = [], 0
        for number, pairing in pairings.items():
            settled = {} if fresh else store.settled(number, suite.seeds, suite.timeout)
            reused += entered[number] * sum(status != UNMET for status in settled.values())
            if seeds := [seed for seed in range(suite.seeds) if seed not in settled]:
                work.append(Work(number, seeds, pairing.horizon, pairing.learner.key + pairing.game.key))
        roster = [_row(cell, number, suite.seeds) for number, cell in zip(ids, cells, strict=True)]
        dealer.play(work, pairings, lambda: store.set_suite(roster + failed_searches, _resolved(plan, cells)))
    statuses = store.entered_statuses()
    return Counts(statuses.total() - statuses[UNMET] - reused, reused, sum(statuses[one] for one in FAILURES))


def _search(
    plan: Plan, cells: list[Cell], store: Store, dealer: Dealer, fresh: bool
) -> tuple[list[Cell], list[RosterRow]]:
    """The cells of the adversaries found, and a row for each search in which the learner hung or crashed."""
    due = [(store.pairing_id(search.key, b""), cell, search) for cell, search in searches(plan, cells)]
    by_id = {number: search for number, _, search in due}
    unsettled = [number for number in by_id if fresh or not store.settled(number, 1, plan.suite.timeout)]
    dealer.play([Work(number, [0], 1, "search", alone=True) for number in unsettled], by_id)
    found, failed = [], []
    for number, cell, search in due:
        if (outcome := store.outcome(number, 0)).status == OK:
            found += searched_cells(cell, search, json.loads(outcome.details))
        elif outcome.status in FAILURES:
            failed.append(_row(cell, number, 1)._replace(adversary=LABEL, kind="adaptive"))
    return found, failed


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


def _resolved(plan: Plan, cells: list[Cell]) -> dict[str, Any]:
    """The suite with every list and grid written out, each player's content key, and the versions."""
    boards = [
        {
            "game": board.title,
            "horizons": board.horizons,
            "learners": {entrant.label: entrant.key for entrant in board.learners},
            "adversaries": {entrant.label: entrant.key for entrant in board.adversaries},
            "searched": [
                {"learner": one.pairing.learner.label, "adversary": one.pairing.opponent, **one.attack}
                for one in cells
                if one.attack and one.board == board.title
            ],
            "geometry": _class_of(board.game) | _minimax(board),
        }
        for board in plan.boards
    ]
    settings = plan.suite.model_dump(include={"seed", "seeds", "timeout", "search"})
    return {
        **settings,
        "compile": cells[0].pairing.compiling,
        "boards": boards,
        "notes": plan.notes,
        "versions": versions(),
    }


def _class_of(game: NamedGame) -> dict[str, Any]:
    """What a board shows of the game's certificate."""
    if game.track.inspect is None:
        return {}
    found = game.track.inspect(game.game, None)
    return {name: found[name] for name in ("class", "headline", "summary", "guides") if name in found}


def _minimax(board: Board) -> dict[str, Any]:
    known = None if board.is_recorded else board.game.track.minimax(board.game.game, board.horizons[-1])
    return {"minimax": known._asdict()} if known else {}
