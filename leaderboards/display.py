"""A board as rows of plain text, which the terminal and every document format share."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import pandas as pd

from arena.leaderboards.board import Board, speeds
from arena.leaderboards.cells import KINDS
from arena.leaderboards.exponents import FEWEST_POINTS
from arena.leaderboards.intervals import TIE

NONE, PACE = "–", "µs a round"
HEAVY, PROVISIONAL, SUSPECT, NARROW = "†", "*", "‡", "§"
BRIEF = ("Rank", "Range", "Learner", "Author", "Worst", "Gap", "95% interval", "Caused by", "Exponent")
HEADINGS = (
    *BRIEF,
    *(kind.capitalize() for kind in KINDS),
    *("Pseudo", "95% quantile", "Worst run", "Bound", "Last iterate", PACE),
)


class Column(NamedTuple):
    heading: str
    cells: list[str]
    numeric: bool = True


class Display(NamedTuple):
    title: str
    caption: str
    columns: list[Column]
    notes: list[str]
    column_notes: Mapping[str, str] = {}
    """Of the notes, those that only explain one column."""

    def only(self, headings: Collection[str]) -> "Display":
        wanted = {*headings, *["Gap"] * ("Worst" in headings)}
        unwanted = [note for heading, note in self.column_notes.items() if heading not in wanted]
        columns = [column for column in self.columns if column.heading in wanted]
        return self._replace(columns=columns, notes=[note for note in self.notes if note not in unwanted])

    def row(self, at: int) -> "Display":
        """One learner's, without the columns that say nothing of it."""
        kept = [
            one for one in self.columns if one.heading not in ("Learner", "Author") and one.cells[at] != NONE
        ]
        cells = "".join(one.cells[at] for one in kept)
        notes = [note for note in self.notes if note[0] in (HEAVY, SUSPECT, NARROW) and note[0] in cells]
        return self._replace(columns=[one._replace(cells=[one.cells[at]]) for one in kept], notes=notes)

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def number(value: float, rounding: float = TIE) -> str:
    """At least four significant digits, and no exponent at everyday sizes."""
    if pd.isna(value):
        return NONE
    if abs(value) <= rounding:
        return "0"
    decimals = max(0, 3 - math.floor(math.log10(abs(value))))
    return f"{value:.{decimals}f}" if decimals <= 7 and abs(value) < 1e12 else f"{value:.2e}"


def _interval(row: Any, rounding: float) -> str:
    if pd.isna(row.worst):
        return NONE
    if pd.isna(row.low):
        return "no interval"
    return f"[{number(row.low, rounding)}, {number(row.high, rounding)}]{HEAVY * row.heavy_tailed}"


def _declined(row: Any) -> bool:
    return bool(row.reason.startswith(f"{row.learner} declined: "))


def _cause(row: Any) -> str:
    return str("declined" if _declined(row) else row.status if pd.isna(row.worst) else row.adversary)


def exponent_text(row: Any) -> str:
    if pd.isna(row.exponent):
        return "reached target" if row.reached_target else NONE
    spread = "" if pd.isna(row.exponent_high) else f" ± {row.exponent_high - row.exponent:.2f}"
    return f"{row.exponent:z.2f}{spread}"


def _rank_range(row: Any) -> str:
    if pd.isna(row.rank):
        return NONE
    return str(row.rank_low) if row.rank_low == row.rank_high else f"{row.rank_low}–{row.rank_high}"


def _bound(row: Any) -> str:
    marks = NARROW * (row.bound_covers == "oblivious") + " broken" * isinstance(row.bound_broken, str)
    return number(row.bound, 0) + marks


def display(board: Board, timed: bool = False) -> Display:
    table, rows = board.rows, board.records

    def numbers(heading: str, name: str) -> Column:
        return Column(heading, [number(value, board.rounding) for value in table[name]])

    columns = [
        Column(
            "Rank",
            [
                NONE if pd.isna(row.rank) else f"{row.rank}{PROVISIONAL * (row.status == 'provisional')}"
                for row in rows
            ],
        ),
        Column("Range", [_rank_range(row) for row in rows]),
        Column("Learner", list(table.learner), numeric=False),
        Column(
            "Worst",
            [number(row.worst, board.rounding) + SUSPECT * isinstance(row.below_floor, str) for row in rows],
        ),
        Column("95% interval", [_interval(row, board.rounding) for row in rows]),
        Column("Caused by", [_cause(row) for row in rows], numeric=False),
        *[Column("Exponent", [exponent_text(row) for row in rows])] * _has_exponents(board),
        *[Column("Author", list(table.author.fillna("")), numeric=False)] * bool(table.author.notna().any()),
        *(numbers(kind.capitalize(), kind) for kind in KINDS),
        *[numbers("Pseudo", "pseudo")] * bool(table.pseudo.notna().any()),
        numbers("95% quantile", "q95"),
        numbers("Worst run", "worst_run"),
        *[Column("Bound", list(map(_bound, rows)))] * bool(table.bound.notna().any()),
    ]
    seeds = f"{board.seeds:,} seed{'s' * (board.seeds != 1)}"
    if (most := board.cells.seeds.max()) > board.seeds:
        seeds = f"{board.seeds:,} to {most:,} seeds"
    when = f"after {board.horizon:,} rounds"
    if board.is_distance:
        when = f"at its largest from round {(board.horizon + 1) // 2:,} to {board.horizon:,}"
    extent = f"{when}, over {seeds}. Lower is better."
    caption = f"Worst-case mean {board.score} {extent}"
    if len(adversaries := board.cells.adversary.unique()) == 1 and table.worst.notna().any():
        # With one adversary, as on recorded data, these columns would only repeat it and the score.
        columns = [
            column for column in columns if column.heading.lower() not in ("caused by", "pseudo", *KINDS)
        ]
        caption = f"Mean {board.score} against {adversaries[0]} {extent}"
    if board.is_self_play:
        kept = (
            "Rank",
            "Learner",
            "Author",
            "Worst",
            "Exponent",
            *("Range", "95% interval") * (board.seeds > 1),
        )
        columns = [
            one._replace(heading="Gap") if one.heading == "Worst" else one
            for one in columns
            if one.heading in kept
        ]
        columns.append(numbers("Last iterate", "last_gap"))
        caption = f"Mean duality gap of the average strategies in self-play {extent}"
    if timed:
        columns.append(
            Column(
                PACE,
                [f"{1e6 * pace:.3g}" if pace > 0 else NONE for pace in speeds([board]).seconds_per_round],
            )
        )
    about_columns = _column_notes(board)
    return Display(board.game, caption, columns, _notes(board, list(about_columns.values())), about_columns)


def _column_notes(board: Board) -> dict[str, str]:
    rows, notes = board.rows, {}
    if rows.exponent.notna().any():
        notes["Exponent"] = (
            f"The exponent is the score's log-log slope over {board.n_horizons} horizons. Any ± is at 95%."
        )
    elif board.is_distance and board.n_horizons < FEWEST_POINTS:
        notes["Exponent"] = f"For a fitted exponent, play {FEWEST_POINTS} or more horizons."
    if rows.informed.notna().any():
        notes["Informed"] = (
            "Informed adversaries do not count towards rank, and meet no learner that draws its own coins."
        )
    if rows.heavy_tailed.any():
        notes["95% interval"] = (
            f"{HEAVY} A few runs dominate this interval, so it may be too narrow. Use more seeds."
        )
    bounds = [f"{NARROW} This bound holds for the mean only against oblivious adversaries."] * bool(
        (rows.bound_covers == "oblivious").any()
    )
    bounds += ["A bound is for the last round, so an earlier distance may exceed it."] * bool(
        board.is_distance and rows.bound.notna().any()
    )
    return notes | ({"Bound": " ".join(bounds)} if bounds else {})


def _has_exponents(board: Board) -> bool:
    return bool(board.rows.exponent.notna().any() or board.rows.reached_target.any())


def _notes(board: Board, about_columns: list[str]) -> list[str]:
    notes = []
    if "headline" in (geometry := board.about):
        notes.append(" ".join([geometry["headline"], *geometry["summary"]]))
    if minimax := geometry.get("minimax"):
        value = number(minimax["value"])
        notes.append(
            f"The minimax regret is {value}: no learner's true worst case is lower."
            if minimax["exact"]
            else f"The minimax regret is about {value}, from its limit over √T."
        )
    if baseline := board.baseline:
        name, score, adversary = (
            baseline["learner"],
            number(baseline["worst"], board.rounding),
            baseline["adversary"],
        )
        notes.append(f"Baseline: {name} scores {score}{f', against {adversary}' * (not board.is_self_play)}.")
    notes += about_columns
    for row in board.records:
        if isinstance(row.below_floor, str):
            notes.append(
                f"{SUSPECT} {row.learner} does better against {row.below_floor} than any learner "
                "provably can. It may know the seeds: play it under a new root seed."
            )
        if isinstance(row.bound_broken, str):
            notes.append(f"{row.learner} breaks its declared bound against {row.bound_broken}.")
    troubled = board.rows[board.rows.status != "ranked"]
    for (status, reason), rows in troubled.groupby(["status", "reason"], sort=False) if len(troubled) else ():
        who = (
            f"{PROVISIONAL} Provisional"
            if status == "provisional"
            else f"Unranked ({', '.join(rows.learner)})"
        )
        notes.append(reason if _declined(rows.iloc[0]) else f"{who}: {reason}")
    return notes + board.notes
