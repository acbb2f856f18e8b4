"""A results folder as DataFrames."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.referee.outcomes import FAILURES, OK, UNMET, sentence
from arena.tournament.store import CURRENT_MATCHES, open_store, read_ledger

PAIRING = ["track", "game", "learner", "adversary", "horizon"]
_MATCH = [*PAIRING, "seed", "value", "status", "reason", "sampled", "kind", "fault"]
_ROSTER = "SELECT roster.*, checkpoints FROM roster JOIN pairings ON id = pairing ORDER BY position"
_IS_DISTANCE = "score LIKE '%distance'"


class StoredResults:
    """Each frame is read on first use, and holds the suite that was run last."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.suite: dict[str, Any] = read_ledger(folder).suite
        with open_store(folder) as store:
            self.roster = pd.read_sql(_ROSTER, store.connection)
        self.roster = self.roster.astype({"entered": bool, "baseline": bool})

    def _read(self, columns: str, condition: str = "1") -> pd.DataFrame:
        query = f"SELECT position, seed, {columns} FROM {CURRENT_MATCHES} WHERE {condition} ORDER BY 1, 2"
        with open_store(self.folder) as store:
            frame = pd.read_sql(query, store.connection)
        return frame.astype({"position": int, "seed": int}).merge(
            self.roster.drop(columns="checkpoints"), on="position", how="left"
        )

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """Everything that ranking needs: `matches`, the baseline's, and the pairings that never met."""
        columns = "value, sampled, seconds, status, fault, reason"
        columns += f", CASE WHEN {_IS_DISTANCE} THEN curve END AS curve"
        columns += ", CASE WHEN score = 'duality gap' THEN details END AS last_gap"
        frame = self._read(columns).astype({"value": float, "sampled": float})
        return _with_sentences(frame)

    @cached_property
    def matches(self) -> pd.DataFrame:
        """One row for each match."""
        frame = self.outcomes
        return frame.loc[frame.entered & (frame.status != UNMET), _MATCH].reset_index(drop=True)

    @cached_property
    def failures(self) -> pd.DataFrame:
        """The forfeits, timeouts and crashes, with the tracebacks that were caught."""
        frame = _with_sentences(self._read("status, fault, reason, traceback", f"status IN {FAILURES}"))
        return frame[[*PAIRING, "seed", "status", "fault", "reason", "traceback"]]

    def _arrays(self, column: str, roster: pd.DataFrame) -> Iterator[tuple[int, Any, Any, Any]]:
        """For each pairing: its position, its checkpoints, its finished seeds and a row for each."""
        query = f"SELECT seed, {column} FROM matches WHERE pairing = ? AND seed < ? AND status = ? ORDER BY 1"
        with open_store(self.folder) as store:
            for row in roster.itertuples():
                if found := store.connection.execute(query, (row.pairing, row.seeds, OK)).fetchall():
                    seeds, blobs = zip(*found, strict=True)
                    table = np.frombuffer(b"".join(blobs)).reshape(len(seeds), len(blobs[0]) // 8)
                    yield row.position, np.frombuffer(row.checkpoints, np.int64), np.array(seeds), table

    def _labelled(self, parts: list[dict[str, Any]], columns: list[str], entered_only: bool) -> pd.DataFrame:
        if not parts:
            return pd.DataFrame(columns=[*PAIRING, *columns])
        frame = pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
        roster = self.roster[self.roster.entered] if entered_only else self.roster
        return frame.merge(roster[["position", *PAIRING]], on="position")[[*PAIRING, *columns]]

    def _long(self, column: str, index: str, roster: pd.DataFrame) -> pd.DataFrame:
        parts = [
            {
                "position": np.full(table.size, position),
                "seed": seeds.repeat(table.shape[1]),
                index: np.tile(rounds if index == "round" else np.arange(table.shape[1]), len(seeds)),
                "value": table.ravel(),
            }
            for position, rounds, seeds, table in self._arrays(column, roster)
        ]
        return self._labelled(parts, ["seed", index, "value"], entered_only=True)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Each match's `value` at each checkpoint `round`."""
        return self._long("curve", "round", self.roster)

    @cached_property
    def action_regrets(self) -> pd.DataFrame:
        """Each match's regret to each `action`. Its largest mean over seeds is the pseudo-regret."""
        return self._long("details", "action", self.roster[self.roster.score == "regret"])

    @cached_property
    def pseudo_regrets(self) -> dict[int, float]:
        """By position, against adaptive adversaries: the largest mean regret to one action."""
        roster = self.roster[(self.roster.score == "regret") & (self.roster.kind == "adaptive")]
        roster = roster[roster.horizon == roster.groupby("game").horizon.transform("max")]
        tables = ((position, table) for position, _, _, table in self._arrays("details", roster))
        return {position: float(table.mean(axis=0).max()) for position, table in tables if table.size}

    @cached_property
    def mean_curves(self) -> pd.DataFrame:
        """Each pairing's `mean` value at each checkpoint `round`, with its `stderr`."""
        parts = [
            {
                "position": np.full(len(rounds), position),
                "round": rounds,
                "mean": table.mean(axis=0),
                "stderr": table.std(axis=0) / np.sqrt(len(seeds) - 1 or np.nan),
            }
            for position, rounds, seeds, table in self._arrays("curve", self.roster)
        ]
        return self._labelled(parts, ["round", "mean", "stderr"], entered_only=False)


def _with_sentences(frame: pd.DataFrame) -> pd.DataFrame:
    """Stored reasons name no one, since one stored match can stand under several labels."""
    failed = frame[frame.status != OK]
    culprits = failed.learner.where(failed.fault == "learner", failed.adversary)
    frame.loc[failed.index, "reason"] = pd.Series(
        map(sentence, culprits, failed.reason), failed.index, dtype=str
    )
    return frame
