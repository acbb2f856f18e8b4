"""The SQLite file of a results folder. Matches are kept by content key, whatever suite asked for them."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.referee.outcomes import Outcome

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = 0x4152454E  # "AREN"

_SCHEMA = f"""
BEGIN;
CREATE TABLE pairings (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, checkpoints BLOB NOT NULL);
CREATE TABLE matches (
    pairing INTEGER NOT NULL REFERENCES pairings, seed INTEGER NOT NULL, status TEXT NOT NULL,
    value REAL, sampled REAL, curve BLOB NOT NULL, details BLOB NOT NULL, seconds REAL NOT NULL,
    fault TEXT NOT NULL, reason TEXT NOT NULL, traceback TEXT NOT NULL, time_limit REAL,
    PRIMARY KEY (pairing, seed)
);
CREATE TABLE roster (
    position INTEGER PRIMARY KEY, pairing INTEGER NOT NULL REFERENCES pairings,
    track TEXT NOT NULL, score TEXT NOT NULL, game TEXT NOT NULL, learner TEXT NOT NULL,
    adversary TEXT NOT NULL, kind TEXT NOT NULL, horizon INTEGER NOT NULL, seeds INTEGER NOT NULL,
    entered INTEGER NOT NULL, baseline INTEGER NOT NULL
);
CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
CURRENT_MATCHES = "roster JOIN matches ON matches.pairing = roster.pairing AND seed < seeds"
"""The matches of the suite that was run last."""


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


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def pairing_id(self, key: str, checkpoints: bytes) -> int:
        self.connection.execute("INSERT OR IGNORE INTO pairings VALUES (NULL, ?, ?)", (key, checkpoints))
        return int(self.connection.execute("SELECT id FROM pairings WHERE key = ?", (key,)).fetchone()[0])

    def set_suite(self, roster: Sequence[RosterRow], suite: dict[str, Any]) -> None:
        """Say what the boards are made of. No match is removed."""
        with self.connection:
            self.connection.execute("DELETE FROM roster")
            self.connection.executemany(
                f"INSERT INTO roster VALUES (NULL{', ?' * len(RosterRow._fields)})", roster
            )
            self.connection.execute(
                "INSERT OR REPLACE INTO documents VALUES ('suite', ?)", (json.dumps(suite),)
            )

    def suite(self) -> dict[str, Any]:
        row = self.connection.execute("SELECT json FROM documents WHERE name = 'suite'").fetchone()
        if row is None:
            raise InputError("No suite has been run in this folder. Use `arena run`.")
        return dict(json.loads(row[0]))

    def settled(self, pairing: int, seeds: int, limit: float) -> dict[int, str]:
        """The status of each seed that needs no replay. A timeout needs one under a larger `limit`."""
        query = (
            "SELECT seed, status FROM matches WHERE pairing = ? AND seed < ? AND ifnull(time_limit >= ?, 1)"
        )
        return dict(self.connection.execute(query, (pairing, seeds, limit)))

    def outcome(self, pairing: int, seed: int) -> Outcome:
        query = f"SELECT {', '.join(Outcome._fields)} FROM matches WHERE pairing = ? AND seed = ?"
        return Outcome(*self.connection.execute(query, (pairing, seed)).fetchone())

    def entered_statuses(self) -> Counter[str]:
        query = f"SELECT status, count(*) FROM {CURRENT_MATCHES} WHERE entered GROUP BY status"
        return Counter(dict(self.connection.execute(query)))

    def add(self, results: Sequence[tuple[int, Outcome]]) -> None:
        with self.connection:
            self.connection.executemany(
                f"INSERT OR REPLACE INTO matches (pairing, {', '.join(Outcome._fields)}) "
                f"VALUES (?{', ?' * len(Outcome._fields)})",
                ((pairing, *outcome) for pairing, outcome in results),
            )


@contextmanager
def open_store(folder: Path, writable: bool = False) -> Iterator[Store]:
    path = folder / FILE_NAME
    if not writable and not path.is_file():
        raise InputError(f"There are no results in '{folder}'. Name the folder that `arena run` wrote.")
    try:
        # Even a reader asks for write access, to roll back what a killed run left half written.
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            _check_format(connection, path, writable)
            yield Store(connection)
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        raise InputError(f"Cannot use '{path}': {error}. It is left as it was last saved.") from None


def _check_format(connection: sqlite3.Connection, path: Path, writable: bool) -> None:
    (application,), (version,), (tables,) = (
        connection.execute(query).fetchone()
        for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
    )
    if writable and not tables:
        connection.executescript(_SCHEMA)
    elif application != APPLICATION_ID:
        raise InputError(f"'{path}' is not a regret-arena store. Choose another folder.")
    elif version > FORMAT_VERSION:
        raise InputError(
            f"'{path}' has format version {version}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade regret-arena."
        )
