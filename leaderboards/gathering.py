"""From one learner's matches to its usable cells and its status."""

from typing import Any

import numpy as np

from arena.leaderboards.board import is_distance
from arena.leaderboards.cells import RANKED_KINDS, Cell


def _cells(pairing: Any, found: dict[str, Any]) -> list[Cell]:
    """A distance can be 0 at round numbers, so it has a cell at each checkpoint from half time on."""
    place = pairing.adversary, pairing.kind, pairing.horizon
    pace = float(np.median(found.get("seconds", np.nan))) / pairing.horizon
    if not is_distance(pairing.score):
        last = np.frombuffer(b"".join(found["last_gap"])).mean() if pairing.score == "duality gap" else np.nan
        # On a sequence that is fixed in advance, pseudo-regret is the mean regret.
        pseudo = found["value"].mean() if pairing.kind == "oblivious" else getattr(pairing, "pseudo", np.nan)
        return [Cell(*place, found["value"], found["sampled"], True, last, pseudo, pace)]
    curves = np.frombuffer(b"".join(found["curve"])).reshape(len(found["curve"]), -1).T
    rounds = np.frombuffer(pairing.checkpoints, np.int64)
    late = zip(rounds, curves, strict=True)
    return [
        Cell(*place, values, values, at == pairing.horizon, pace=pace)
        for at, values in late
        if 2 * at >= pairing.horizon
    ]


def gather(
    pairings: list[Any], matches_of: Any, horizon: int, notes: list[str]
) -> tuple[list[Cell], str, str]:
    """One learner's usable cells, its status and the reason for it."""
    cells, own_fault, others_fault, missing = [], [], [], 0
    for pairing in pairings:
        found = matches_of(pairing.position)
        finished = (found["status"] == "ok") & np.isfinite(found["value"].astype(float))
        if finished.sum() == len(finished) == pairing.seeds:
            cells += _cells(pairing, found)
            continue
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
