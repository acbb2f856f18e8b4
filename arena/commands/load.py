"""`arena.load`: a results folder, with its boards."""

import copy
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from arena.errors import InputError, suggestion
from arena.leaderboards.board import Board, leaderboard, speeds
from arena.leaderboards.display import display
from arena.leaderboards.formats import render
from arena.leaderboards.ranking import make_boards
from arena.leaderboards.summaries import summaries, theory
from arena.tournament.results import StoredResults


class Results(StoredResults):
    @cached_property
    def boards(self) -> list[Board]:
        roster = self.roster.assign(pseudo=self.roster.position.map(self.pseudo_regrets).astype(float))
        return make_boards(roster, self.outcomes, {board["game"]: board for board in self.suite["boards"]})

    @property
    def leaderboard(self) -> pd.DataFrame:
        """A row for each game and learner, as in `leaderboard.json`."""
        return leaderboard(self.boards)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each track and learner."""
        return summaries(self.boards)

    @property
    def theory(self) -> pd.DataFrame:
        """A row for each rate that the suite states."""
        return theory(self.boards)

    @property
    def speed(self) -> pd.DataFrame:
        """The `seconds_per_round` of each game and learner."""
        return speeds(self.boards)

    def only(self, games: Sequence[str] | None = None, learners: Sequence[str] | None = None) -> "Results":
        """With only these games or tracks, and these learners, on its boards. Ranks stay as they were."""
        boards = self.boards
        if games:
            titles = _chosen(games, "game", ((one.game, one.track) for one in boards))
            boards = [board for board in boards if board.game in titles]
        if learners:
            labels = _chosen(
                learners,
                "learner",
                ((name, name.partition(":")[0]) for one in boards for name in one.rows.learner),
            )
            boards = [board.only(labels) for board in boards if board.rows.learner.isin(labels).any()]
        fewer = copy.copy(self)
        fewer.boards = boards
        return fewer

    def __repr__(self) -> str:
        return f"<Results of {', '.join(board.game for board in self.boards)}>"

    def _repr_html_(self) -> str:
        return render("notebook.html", tables=[display(board) for board in self.boards])


def listed(names: Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else names or ()


def _chosen(names: Sequence[str], what: str, known: Iterable[tuple[str, str]]) -> set[str]:
    """`known` has each label with another name for its group. A bare name also picks all its settings."""

    def plain(text: str) -> str:
        return text.casefold().replace(" ", "")

    groups, chosen = dict(known), set()
    for name in listed(names):
        exact = {label for label in groups if plain(label) == plain(name)}
        similar = {
            label
            for label, group in groups.items()
            if plain(name) in (plain(group), plain(label.partition("(")[0]))
        }
        if not (exact or similar):
            raise InputError(f"These results have no {what} '{name}'. {suggestion(name, groups)}")
        chosen |= exact or similar
    return chosen


def load(folder: str | os.PathLike[str]) -> Results:
    """The results of the suite that was last run into `folder`, with its submissions."""
    return Results(Path(folder).expanduser().absolute())
