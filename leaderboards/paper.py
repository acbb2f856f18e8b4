"""LaTeX fragments and figures for a paper."""

from collections.abc import Sequence

import pandas as pd

from arena.leaderboards import formats
from arena.leaderboards.board import Board
from arena.leaderboards.display import NONE, Column, Display, display
from arena.leaderboards.gallery import figures
from arena.leaderboards.profiles import words_of
from arena.leaderboards.summaries import theory_display


def paper_files(boards: list[Board], mean_curves: pd.DataFrame, columns: Sequence[str]) -> dict[str, bytes]:
    """For each game a table and its figures; and one table of all the games, and one of any stated rates."""
    tables: dict[str, Display] = {}
    files: dict[str, bytes] = {}
    for board in boards:
        name = stem = words_of(board.game) or "game"
        count = 1
        while name in (*tables, "games", "theory"):
            name = f"{stem}-{(count := count + 1)}"
        tables[name] = display(board, timed=True).only(columns)
        for suffix in ("pdf", "png"):
            files |= {
                f"{name}-{kind}.{suffix}": one for kind, one in figures(board, mean_curves, suffix).items()
            }
    tables |= {"games": _across(boards)} if len(boards) > 1 else {}
    tables |= {"theory": stated} if (stated := theory_display(boards)) else {}
    return {
        f"{name}.tex": formats.to_latex([table], [], label=name).encode() for name, table in tables.items()
    } | files


def _across(boards: list[Board]) -> Display:
    scores = []
    for board in boards:
        cells = {column.heading: column.cells for column in display(board).columns}
        scores.append(dict(zip(cells["Learner"], cells.get("Worst") or cells["Gap"], strict=True)))
    learners = list(dict.fromkeys(learner for one in scores for learner in one))
    columns = [
        Column(board.game, [one.get(name, NONE) for name in learners])
        for board, one in zip(boards, scores, strict=True)
    ]
    notes = [f"{board.game}: {board.score} over {board.horizon:,} rounds." for board in boards]
    return Display(
        "Worst-case means", "Lower is better.", [Column("Learner", learners, numeric=False), *columns], notes
    )
