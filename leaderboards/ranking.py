"""The one ranking function: from matches to a board for each game."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from arena.leaderboards.board import Board, is_distance, rounding_of
from arena.leaderboards.cells import KINDS, RANKED_KINDS, Cell, worst_of
from arena.leaderboards.exponents import Exponent, fit_exponent
from arena.leaderboards.gathering import gather
from arena.leaderboards.intervals import (
    ALPHA,
    Sample,
    few_runs_dominate,
    rank_ranges,
    ranks,
    stacks,
    worst_case_interval,
)
from arena.leaderboards.proofs import against_proofs

FAILED_SEARCH = "searched"
"""It stands as an adversary with one seed."""
_COLUMNS = {
    **dict.fromkeys(("track", "game", "learner"), object),
    **dict.fromkeys(("rank", "rank_low", "rank_high"), "Int64"),
    **dict.fromkeys(("worst", "low", "high"), float),
    **dict.fromkeys(("adversary", "status", "reason"), object),
    **dict.fromkeys((*KINDS, "q95", "worst_run"), float),
    **dict.fromkeys((f"{kind}_adversary" for kind in KINDS), object),
    **{"heavy_tailed": bool, "horizon": int, "seeds": int, "baseline": float},
    **dict.fromkeys(Exponent._fields, float),
    **{"reached_target": bool, "class": object, "last_gap": float, "minimax": float},
    **{"pseudo": float, "bound": float},
    **dict.fromkeys(("bound_covers", "bound_broken", "below_floor", "author"), object),
}


def make_boards(
    roster: pd.DataFrame, outcomes: pd.DataFrame, about: Mapping[str, Any] | None = None
) -> list[Board]:
    """`roster` has a row for each pairing that is due. `outcomes` has its matches, by `position`.

    As bytes, they hold a distance's `checkpoints` and `curve`, and self-play's `last_gap`.
    `about` is by game.
    """
    places = outcomes.groupby("position").indices
    names = ("value", "sampled", "status", "fault", "reason", "curve", "last_gap", "seconds")
    columns = {name: outcomes[name].to_numpy() for name in names if name in outcomes}

    def matches_of(position: int) -> dict[str, Any]:
        return {name: column[places.get(position, [])] for name, column in columns.items()}

    games = roster.groupby("game", sort=False)
    return [_board(pairings, matches_of, (about or {}).get(game, {})) for game, pairings in games]


def _board(roster: pd.DataFrame, matches_of: Any, about: Mapping[str, Any]) -> Board:
    first, horizon = roster.iloc[0], int(roster.horizon.max())
    shared = {"track": first.track, "game": first.game, "horizon": horizon}
    fewest, minimax = int(roster.seeds[roster.adversary != FAILED_SEARCH].min()), about.get("minimax")
    common = {**shared, "seeds": fewest, "class": about.get("class")}
    common["minimax"] = minimax["value"] if minimax and minimax["exact"] else np.nan
    floors = {name: one["least_mean"] for name, one in about.get("adversaries", {}).items()}
    notes: list[str] = []
    rows, baseline, samples, levels = [], None, {}, {}
    by_learner: dict[str, list[Any]] = {learner: [] for learner in roster.learner}
    for pairing in roster.sort_values(["horizon", "adversary"], ascending=[False, True]).itertuples():
        by_learner[pairing.learner].append(pairing)
    for learner, pairings in by_learner.items():
        every, status, reason = gather(pairings, matches_of, horizon, notes)
        cells, known = (
            [cell for cell in every if cell.horizon == horizon],
            about.get("learners", {}).get(learner, {}),
        )
        row = {
            **common,
            "learner": learner,
            "status": status,
            "reason": reason,
            "author": known.get("author") or None,
        }
        row |= _scores(cells, status, first.score)
        row |= against_proofs(cells, known.get("bounds", {}).get(str(horizon)), floors)
        row["reached_target"] = is_distance(first.score) and row.get("worst") == 0
        by_horizon = _levels(every)
        if "worst" in row and not row["reached_target"] and (fit := fit_exponent(by_horizon)):
            row |= fit._asdict()
        if pairings[0].baseline and "worst" in row:
            baseline = row
        if any(pairing.entered for pairing in pairings):
            rows.append(row)
            samples[learner] = cells
            levels[learner] = {at: float(max(map(np.mean, each))) for at, each in by_horizon.items()}
    _add_ranks([row for row in rows if "worst" in row], samples, rounding_of(first.score))
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).assign(
        baseline=baseline["worst"] if baseline else np.nan
    )
    return Board(
        **shared,
        seeds=fewest,
        score=first.score,
        rows=table.astype(_COLUMNS).sort_values(["rank", "learner"], ignore_index=True),
        cells=_cell_means(samples),
        baseline=baseline,
        notes=sorted(set(notes)),
        n_horizons=roster.horizon.nunique(),
        about=about,
        samples=samples,
        levels=levels,
    )


def _cell_means(samples: dict[str, list[Cell]]) -> pd.DataFrame:
    """A distance has several rounds, of which the worst stands."""
    means = [
        (
            learner,
            one.adversary,
            one.kind,
            one.values.mean(),
            one.values.std() / np.sqrt(len(one.values) - 1 or np.nan),
            len(one.values),
        )
        for learner, cells in samples.items()
        for one in cells
    ]
    table = pd.DataFrame(means, columns=["learner", "adversary", "kind", "mean", "stderr", "seeds"])
    worst = table.sort_values("mean", kind="stable").drop_duplicates(["learner", "adversary"], keep="last")
    return worst.sort_index(ignore_index=True)


def _levels(cells: list[Cell]) -> dict[int, list[Sample]]:
    """The samples that make the score at each horizon."""
    levels = defaultdict(list)
    for cell in cells:
        if cell.kind in RANKED_KINDS:
            levels[cell.horizon].append(cell.values)
    return dict(levels)


def _scores(cells: list[Cell], status: str, score: str) -> dict[str, Any]:
    scores: dict[str, Any] = {"heavy_tailed": False}
    for kind in KINDS:
        if of_kind := [cell for cell in cells if cell.kind == kind]:
            worst = max(of_kind, key=lambda cell: cell.values.mean())
            scores |= {kind: worst.values.mean(), f"{kind}_adversary": worst.adversary}
    if status == "unranked":
        return scores
    ranked = [cell for cell in cells if cell.kind in RANKED_KINDS]
    pseudo = [cell.pseudo for cell in ranked if score == "regret"]
    worst, samples = worst_of(ranked), [cell.values for cell in ranked]
    low, high = worst_case_interval(samples) or (np.nan, np.nan)
    return scores | {
        "worst": worst.values.mean(),
        "adversary": worst.adversary,
        "last_gap": worst.last_gap,
        "low": low,
        "high": high,
        "heavy_tailed": few_runs_dominate(samples, rounding_of(score)),
        "seeds": len(worst.values),
        "pseudo": np.max(pseudo) if pseudo else np.nan,
        "q95": max(
            np.quantile(stack, 0.95, axis=1).max() for stack in stacks([cell.sampled for cell in ranked])
        ),
        "worst_run": max(cell.sampled.max() for cell in ranked),
    }


def _add_ranks(rows: list[dict[str, Any]], cells: dict[str, list[Cell]], rounding: float) -> None:
    if not rows:
        return
    samples = {name: [one.values for one in each if one.kind in RANKED_KINDS] for name, each in cells.items()}
    wide = [
        worst_case_interval(samples[row["learner"]], ALPHA / len(rows)) or (-np.inf, np.inf) for row in rows
    ]
    lows, highs = np.array(wide).T
    places = zip(
        ranks(np.array([row["worst"] for row in rows]), rounding),
        *rank_ranges(lows, highs, rounding),
        strict=True,
    )
    for row, (rank, best, worst) in zip(rows, places, strict=True):
        row.update(rank=rank, rank_low=min(best, rank), rank_high=max(worst, rank))
