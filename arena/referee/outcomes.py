"""What comes of a match."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from arena.players import Vector

# A match's status. UNMET is an informed adversary with a learner that draws coins of its own.
OK, FORFEIT, DECLINED, TIMEOUT, CRASH, UNMET = "ok", "forfeit", "declined", "timeout", "crash", "unmet"
FAILURES = (FORFEIT, TIMEOUT, CRASH)


class Outcome(NamedTuple):
    seed: int
    status: str = OK
    value: float | None = None
    sampled: float | None = None
    curve: bytes = b""
    details: bytes = b""
    seconds: float = 0.0
    fault: str = ""
    """The role of the player that `reason` is about."""
    reason: str = ""
    """Continues a sentence that starts with that player's label."""
    traceback: str = ""
    time_limit: float | None = None
    memory_limit: float | None = None
    """If either is set, the match is replayed under any larger limit."""


def finished(
    seeds: Sequence[int], curves: Vector, sampled: Vector, details: Vector, seconds: float
) -> list[Outcome]:
    """From a row of scores for each seed."""
    rest = (seconds, *Outcome(0)[Outcome._fields.index("seconds") + 1 :])
    columns = seeds, repeat(OK), curves[:, -1].tolist(), sampled.tolist(), _rows(curves), _rows(details)
    return list(map(tuple.__new__, repeat(Outcome), zip(*columns, *map(repeat, rest), strict=False)))


def _rows(table: Vector) -> list[bytes]:
    rows = np.ascontiguousarray(table.reshape(len(table), table[0].size))
    return rows.view(f"V{rows[0].nbytes}")[:, 0].tolist() if rows.size else [b""] * len(rows)


def timed_out(seed: int, role: str, limit: float | None, traceback: str = "") -> Outcome:
    reason = f"did not finish within the time limit of {limit:g} s. Speed it up, or raise the timeout"
    return Outcome(seed, TIMEOUT, fault=role, reason=reason, traceback=traceback, time_limit=limit)


def out_of_memory(seed: int, role: str, limit: float) -> Outcome:
    reason = f"used more than the memory limit of {limit:.3g} GB. Make it keep less, or raise the limit"
    return Outcome(seed, CRASH, fault=role, reason=reason, memory_limit=limit)


def when(round_number: int) -> str:
    return f"in round {round_number:,}" if round_number else "before round 1"


def sentence(label: str, reason: str) -> str:
    return f"{label} {reason.rstrip('.')}."
