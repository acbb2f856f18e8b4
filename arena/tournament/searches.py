"""The searches of a suite with `search` on. Each is stored as a match is, and adds adversaries to one row."""

import inspect
import json
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.attacks.documents import from_document, to_document
from arena.attacks.words import describe
from arena.errors import InputError
from arena.fingerprint import digest
from arena.naming.catalogue import catalogue
from arena.naming.players import resolve_players
from arena.players import is_built_in
from arena.referee.outcomes import DECLINED, OK, Outcome
from arena.referee.protocol import REFEREE_VERSION
from arena.search.subject import SET_UP_ROUNDS, Subject
from arena.tournament.plan import Cell, Plan

if TYPE_CHECKING:
    from arena.referee.referee import Referee

LABEL = "searched"


@dataclass(frozen=True)
class Search:
    subject: Subject
    rounds: int

    @cached_property
    def key(self) -> str:
        game, learner, *rest = vars(self.subject).values()
        return digest(REFEREE_VERSION, search_code(), game.key, learner.key, rest, self.rounds)

    def outcomes(self, referee: "Referee", seeds: Iterable[int]) -> Generator[Outcome, None, None]:
        """Its `details` are a `Found`, as JSON."""
        from arena.search.budget import Budget, Meter
        from arena.search.findings import search

        for seed in seeds:
            try:
                found = search(self.subject, referee, Budget.of(Meter(referee.clock, False), self.rounds))
            except InputError as refusal:
                yield Outcome(seed, DECLINED, fault="learner", reason=str(refusal))
                continue
            if found.failure and found.failure.outcome.time_limit is not None:
                yield found.failure.outcome._replace(seed=seed)
                continue
            attacks = [
                *found.attacks.items(),
                *([("failure", found.failure.attack)] if found.failure else []),
            ]
            documents = {kind: to_document(one, describe(one)) for kind, one in attacks}
            yield Outcome(seed, details=json.dumps(Found(documents, not found.habits.coin_free)).encode())

    def on_lender(self) -> "Search | None":
        """A learner's coins hide small gains from a search. An attack on one without often carries over."""
        track = self.subject.game.track
        entrants = resolve_players(track.lender, "learner", Path()) if track.lender else []
        lender = next((one for one in entrants if track.admits(one.cls)), None)
        return replace(self, subject=replace(self.subject, learner=lender)) if lender else None


class Found(NamedTuple):
    attacks: dict[str, Any]
    """Their documents, by kind."""
    draws_coins: bool


def found_in(outcome: Outcome | None) -> Found | None:
    return Found(*json.loads(outcome.details)) if outcome and outcome.status == OK else None


@cache
def search_code() -> str:
    """What a search does is part of its identity, and so is the pool that it starts from."""
    root, pool = Path(__file__).parents[1], [cls for cls in catalogue() if cls.role == "adversary"]
    files = [*sorted((root / "search").glob("*.py")), *sorted((root / "attacks").glob("*.py"))]
    files += dict.fromkeys(Path(inspect.getfile(cls)) for cls in pool if is_built_in(cls))
    return digest([path.read_bytes() for path in files])


def searches(plan: Plan, cells: list[Cell]) -> list[tuple[Cell, Search]]:
    """One for each board with a pool, each learner and each horizon, with a cell of that row."""
    boards = {board.title for board in plan.boards if board.adversaries and not board.is_recorded}
    rows = {(cell.board, cell.pairing.learner, cell.pairing.horizon): cell for cell in cells}
    found = []
    for cell in rows.values():
        one = cell.pairing
        if plan.suite.search and cell.board in boards:
            subject = Subject(
                one.game, one.learner, one.horizon, one.root_seed, one.compiling, as_ranked=True
            )
            found.append((cell, Search(subject, plan.suite.search_matches * max(one.horizon, SET_UP_ROUNDS))))
    return found


def searched_cells(cell: Cell, search: Search, documents: dict[str, Any]) -> list[Cell]:
    cells = []
    for kind, document in documents.items():
        label = f"{LABEL}-{kind}"
        adversary = search.subject.entrant(from_document(document, label))
        adversary.label = label
        cells.append(replace(cell, pairing=search.subject.pairing(adversary), attack=document))
    return cells
