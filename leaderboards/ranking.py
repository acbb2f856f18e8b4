"""The one ranking function: from matches to a board for each game."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from arena.leaderboards.exponents import Exponent, fit_exponent
from arena.leaderboards.intervals import (
    ALPHA,
    TIE,
    Sample,
    few_runs_dominate,
    rank_ranges,
    ranks,
    worst_case_interval,
)

KINDS = ("oblivious", "adaptive", "informed")
RANKED_KINDS = KINDS[:2]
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
}


@dataclass(frozen=True)
class Board:
    track: str
    game: str
    score: str
    """What is measured, such as "regret"."""
    horizon: int
    seeds: int
    rows: pd.DataFrame
    """A row for each learner, best first."""
    cells: pd.DataFrame
    """The `mean` of each `learner` against each `adversary`, with its `kind`."""
    baseline: dict[str, Any] | None
    notes: list[str]
    n_horizons: int
    geometry: Mapping[str, Any]
    """What `inspect` found: a `headline` and a `summary`, and any `class`, `guides` and `minimax`."""

    @property
    def is_distance(self) -> bool:
        return _is_distance(self.score)

    @property
    def is_self_play(self) -> bool:
        return self.score == "duality gap"

    @property
    def rounding(self) -> float:
        return _rounding(self.score)


def _is_distance(score: str) -> bool:
    return score.endswith("distance")


def _rounding(score: str) -> float:
    """Other scores are in the game's units, and the referee has already taken their rounding for 0."""
    return TIE if score == "regret" else 0.0


class _Cell(NamedTuple):
    """One adversary's finished matches of one horizon, at one round."""

    adversary: str
    kind: str
    horizon: int
    values: Sample
    sampled: Sample
    last_gap: float = np.nan


def make_boards(
    roster: pd.DataFrame, outcomes: pd.DataFrame, geometry: Mapping[str, Any] | None = None
) -> list[Board]:
    """`roster` has a row for each pairing that is due. `outcomes` has its matches, by `position`.

    As bytes, they hold a distance's `checkpoints` and `curve`, and self-play's `last_gap`.
    `geometry` is by game.
    """
    places = outcomes.groupby("position").indices
    names = ("value", "sampled", "status", "fault", "reason", "curve", "last_gap")
    columns = {name: outcomes[name].to_numpy() for name in names if name in outcomes}

    def matches_of(position: int) -> dict[str, Any]:
        return {name: column[places.get(position, [])] for name, column in columns.items()}

    games = roster.groupby("game", sort=False)
    return [_board(pairings, matches_of, (geometry or {}).get(game, {})) for game, pairings in games]


def leaderboard(boards: list[Board]) -> pd.DataFrame:
    return pd.concat([board.rows for board in boards], ignore_index=True)


def _board(roster: pd.DataFrame, matches_of: Any, geometry: Mapping[str, Any]) -> Board:
    first, horizon = roster.iloc[0], int(roster.horizon.max())
    shared = {"track": first.track, "game": first.game, "horizon": horizon, "seeds": int(first.seeds)}
    notes: list[str] = []
    minimax = geometry.get("minimax")
    rows, means, baseline, samples = [], [], None, {}
    for learner, pairings in roster.groupby("learner", sort=False):
        every, status, reason = _gather(pairings, matches_of, horizon, notes)
        cells = [cell for cell in every if cell.horizon == horizon]
        row = {
            **shared,
            "learner": learner,
            "status": status,
            "reason": reason,
            "class": geometry.get("class"),
            "minimax": minimax["value"] if minimax and minimax["exact"] else np.nan,
        }
        row |= _scores(cells, status, _rounding(first.score))
        row["reached_target"] = _is_distance(first.score) and row.get("worst") == 0
        if "worst" in row and not row["reached_target"] and (fit := fit_exponent(_levels(every))):
            row |= fit._asdict()
        if pairings.baseline.iloc[0] and "worst" in row:
            baseline = row
        if pairings.entered.iloc[0]:
            rows.append(row)
            means += [(learner, cell.adversary, cell.kind, cell.values.mean()) for cell in cells]
            samples[learner] = [cell.values for cell in cells if cell.kind in RANKED_KINDS]
    _add_ranks([row for row in rows if "worst" in row], samples, _rounding(first.score))
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).assign(
        baseline=baseline["worst"] if baseline else np.nan
    )
    table = table.astype(_COLUMNS).sort_values(["rank", "learner"], ignore_index=True)
    cell_means = pd.DataFrame(means, columns=["learner", "adversary", "kind", "mean"])
    cell_means = cell_means.groupby(["learner", "adversary", "kind"], sort=False, as_index=False).max()
    return Board(
        **shared,
        score=first.score,
        rows=table,
        cells=cell_means,
        baseline=baseline,
        notes=sorted(set(notes)),
        n_horizons=roster.horizon.nunique(),
        geometry=geometry,
    )


def _levels(cells: list[_Cell]) -> dict[int, list[Sample]]:
    """The samples that make the score at each horizon."""
    levels = defaultdict(list)
    for cell in cells:
        if cell.kind in RANKED_KINDS:
            levels[cell.horizon].append(cell.values)
    return dict(levels)


def _cells(pairing: Any, found: dict[str, Any]) -> list[_Cell]:
    """A distance can be 0 at round numbers, so it has a cell at each checkpoint from half time on."""
    place = pairing.adversary, pairing.kind, pairing.horizon
    if not _is_distance(pairing.score):
        last = np.frombuffer(b"".join(found["last_gap"])).mean() if pairing.score == "duality gap" else np.nan
        return [_Cell(*place, found["value"], found["sampled"], last)]
    curves = np.frombuffer(b"".join(found["curve"])).reshape(len(found["curve"]), -1).T
    late = 2 * np.frombuffer(pairing.checkpoints, np.int64) >= pairing.horizon
    return [_Cell(*place, values, values) for values in curves[late]]


def _gather(
    pairings: pd.DataFrame, matches_of: Any, horizon: int, notes: list[str]
) -> tuple[list[_Cell], str, str]:
    """One learner's usable cells, its status and the reason for it."""
    cells, own_fault, others_fault, missing = [], [], [], 0
    for pairing in pairings.sort_values(["horizon", "adversary"], ascending=[False, True]).itertuples():
        found = matches_of(pairing.position)
        finished = (found["status"] == "ok") & np.isfinite(found["value"].astype(float))
        if (found["status"] == "unmet").any():
            continue
        missing += pairing.seeds - len(finished) + int(((found["status"] == "ok") & ~finished).sum())
        by_adversary, declined = found["fault"] == "adversary", found["status"] == "declined"
        own_fault += [
            f"Against {pairing.adversary}, {reason}"
            for reason in found["reason"][(found["fault"] == "learner") & ~declined][:1]
        ]
        own_fault += list(found["reason"][(found["fault"] == "learner") & declined][:1])
        others_fault += list(found["reason"][by_adversary & ~declined][:1])
        notes += list(found["reason"][by_adversary & declined][:1])
        if finished.any():
            cells += _cells(pairing, {name: column[finished] for name, column in found.items()})
    if own_fault:
        return [], "unranked", own_fault[0]
    if missing:
        return [], "unranked", f"{missing:,} of its matches have no result. Run the suite again."
    if not any(cell.kind in RANKED_KINDS and cell.horizon == horizon for cell in cells):
        return (
            cells,
            "unranked",
            " ".join(["No oblivious or adaptive adversary finished a match.", *others_fault[:1]]),
        )
    return (cells, "provisional", others_fault[0]) if others_fault else (cells, "ranked", "")


def _scores(cells: list[_Cell], status: str, rounding: float) -> dict[str, Any]:
    scores: dict[str, Any] = {"heavy_tailed": False}
    for kind in KINDS:
        if of_kind := [cell for cell in cells if cell.kind == kind]:
            worst = max(of_kind, key=lambda cell: cell.values.mean())
            scores |= {kind: worst.values.mean(), f"{kind}_adversary": worst.adversary}
    if status == "unranked":
        return scores
    ranked = [cell for cell in cells if cell.kind in RANKED_KINDS]
    worst, samples = max(ranked, key=lambda cell: cell.values.mean()), [cell.values for cell in ranked]
    low, high = worst_case_interval(samples) or (np.nan, np.nan)
    return scores | {
        "worst": worst.values.mean(),
        "adversary": worst.adversary,
        "last_gap": worst.last_gap,
        "low": low,
        "high": high,
        "heavy_tailed": few_runs_dominate(samples, rounding),
        "q95": max(np.quantile(cell.sampled, 0.95) for cell in ranked),
        "worst_run": max(cell.sampled.max() for cell in ranked),
    }


def _add_ranks(rows: list[dict[str, Any]], samples: dict[str, list[Sample]], rounding: float) -> None:
    if not rows:
        return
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
