"""What a folder's boards are made of: their pairings, and a document that describes them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

SIDES = {"learner": "learners", "adversary": "adversaries"}


class RosterRow(NamedTuple):
    pairing: int
    track: str
    score: str
    game: str
    learner: str
    adversary: str
    kind: str
    horizon: int
    seeds: int
    entered: bool
    baseline: bool


@dataclass(frozen=True)
class Ledger:
    rows: list[RosterRow]
    suite: dict[str, Any]

    @property
    def boards(self) -> dict[str, dict[str, Any]]:
        return {board["game"]: board for board in self.suite["boards"]}

    def without(self, role: str, labels: Collection[str]) -> "Ledger":
        """A board with no learner left goes too."""
        side = SIDES[role]
        boards = [
            board | {side: {label: one for label, one in board[side].items() if label not in labels}}
            for board in self.suite["boards"]
        ]
        titles = {board["game"] for board in boards if board["learners"]}
        rows = [row for row in self.rows if row.game in titles and getattr(row, role) not in labels]
        return Ledger(rows, self.suite | {"boards": [board for board in boards if board["game"] in titles]})

    def joined(self, other: "Ledger") -> "Ledger":
        """With the boards and players that only the other has. A row in both has the more seeds."""
        rows = {_place(row): row for row in self.rows}
        for row in other.rows:
            ours = rows.setdefault(_place(row), row)
            rows[_place(row)] = ours._replace(
                seeds=max(ours.seeds, row.seeds), entered=ours.entered or row.entered
            )
        boards = self.boards
        for title, theirs in other.boards.items():
            board = boards.setdefault(title, theirs)
            boards[title] = board | {side: theirs[side] | board[side] for side in SIDES.values()}
        return Ledger(list(rows.values()), self.suite | {"boards": list(boards.values())}).with_versions_of(
            other
        )

    def with_versions_of(self, other: "Ledger") -> "Ledger":
        """Noting that some matches may have been played under the other's versions."""
        every = [*self.suite["other_versions"], other.suite["versions"], *other.suite["other_versions"]]
        others = [one for at, one in enumerate(every) if one not in (self.suite["versions"], *every[:at])]
        return Ledger(self.rows, self.suite | {"other_versions": others})


def _place(row: RosterRow) -> tuple[str, str, str, int]:
    return row.game, row.learner, row.adversary, row.horizon
