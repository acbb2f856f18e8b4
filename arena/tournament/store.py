"""The SQLite file of a results folder. Matches are kept by content key, whatever suite asked for them."""

import json
import sqlite3
import struct
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from arena.errors import InputError
from arena.naming.datafiles import version_of
from arena.players import Vector
from arena.referee.outcomes import Outcome
from arena.tournament.ledger import Ledger, RosterRow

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
    memory_limit REAL, checksum INTEGER NOT NULL,
    PRIMARY KEY (pairing, seed)
);
CREATE TABLE roster (
    position INTEGER PRIMARY KEY, pairing INTEGER NOT NULL REFERENCES pairings,
    track TEXT NOT NULL, score TEXT NOT NULL, game TEXT NOT NULL, learner TEXT NOT NULL,
    adversary TEXT NOT NULL, kind TEXT NOT NULL, horizon INTEGER NOT NULL, seeds INTEGER NOT NULL,
    entered INTEGER NOT NULL, baseline INTEGER NOT NULL
);
CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL, checksum INTEGER NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_COLUMNS = (*Outcome._fields, "checksum")
CURRENT_MATCHES = "roster JOIN matches ON matches.pairing = roster.pairing AND seed < seeds"
"""The matches of the suite that was run last."""


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def pairing_id(self, key: str, checkpoints: bytes) -> int:
        self.connection.execute("INSERT OR IGNORE INTO pairings VALUES (NULL, ?, ?)", (key, checkpoints))
        return int(self.connection.execute("SELECT id FROM pairings WHERE key = ?", (key,)).fetchone()[0])

    def set_ledger(self, ledger: Ledger) -> None:
        """Say what the boards are made of. No match is removed."""
        with self.connection:
            self.connection.execute("DELETE FROM roster")
            self.connection.executemany(
                f"INSERT INTO roster VALUES (NULL{', ?' * len(RosterRow._fields)})", ledger.rows
            )
            text = json.dumps(ledger.suite)
            self.connection.execute(
                "INSERT OR REPLACE INTO documents VALUES ('suite', ?, ?)", (text, self._ledger_checksum(text))
            )

    def _ledger_checksum(self, text: str) -> int:
        rows = self.connection.execute("SELECT * FROM roster JOIN pairings ON id = pairing ORDER BY position")
        return zlib.crc32(ascii((text, rows.fetchall())).encode())

    def damage(self) -> str:
        """What is wrong with it, if anything. SQLite checks its structure, but not its values."""
        if (found := self.connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            return " ".join(found.split())
        for text, checksum in self.connection.execute("SELECT json, checksum FROM documents"):
            if checksum != self._ledger_checksum(text):
                return "its list of boards fails its checksum"
        matches = self.connection.execute(
            "SELECT checksum, seed, status, value, sampled, curve, details FROM matches"
        )
        try:
            intact = all(match[0] == _checksum(*match[1:]) for match in matches)
        except (TypeError, AttributeError, struct.error):
            intact = False
        return "" if intact else "a match fails its checksum"

    def ledger(self) -> Ledger | None:
        if (
            row := self.connection.execute("SELECT json FROM documents WHERE name = 'suite'").fetchone()
        ) is None:
            return None
        rows = self.connection.execute(f"SELECT {', '.join(RosterRow._fields)} FROM roster ORDER BY position")
        return Ledger([RosterRow(*one) for one in rows], json.loads(row[0]))

    def settled(self, pairing: int, seeds: int, timeout: float, memory: float) -> dict[int, str]:
        """The status of each seed that needs no replay. One that passed a limit does under a larger."""
        query = "SELECT seed, status FROM matches WHERE pairing = ? AND seed < ?"
        query += " AND ifnull(time_limit >= ?, 1) AND ifnull(memory_limit >= ?, 1)"
        return dict(self.connection.execute(query, (pairing, seeds, timeout, memory)))

    def outcome(self, pairing: int, seed: int) -> Outcome | None:
        query = f"SELECT {', '.join(Outcome._fields)} FROM matches WHERE pairing = ? AND seed = ?"
        row = self.connection.execute(query, (pairing, seed)).fetchone()
        return row and Outcome(*row)

    def values(self, pairing: int, seeds: int) -> Vector:
        query = "SELECT value FROM matches WHERE pairing = ? AND seed < ? AND value NOT NULL ORDER BY seed"
        return np.array(self.connection.execute(query, (pairing, seeds)).fetchall(), np.float64).ravel()

    def absorb(self, path: Path) -> tuple[dict[int, int], int]:
        """Add the matches of another store that this lacks. Returns our ids for its ids, and a count."""
        columns, theirs = ", ".join(_COLUMNS), "other.pairings AS their JOIN main.pairings AS our USING (key)"
        self.connection.execute("ATTACH ? AS other", (str(path),))
        with self.connection:
            self.connection.execute(
                "INSERT OR IGNORE INTO pairings SELECT NULL, key, checkpoints FROM other.pairings"
            )
            # A timeout gives way to a match that finished.
            added = self.connection.execute(
                f"INSERT INTO main.matches (pairing, {columns}) SELECT our.id, {columns} "
                f"FROM {theirs} JOIN other.matches ON pairing = their.id WHERE 1 ON CONFLICT DO UPDATE "
                f"SET ({columns}) = ({', '.join(f'excluded.{name}' for name in _COLUMNS)}) "
                "WHERE matches.time_limit NOT NULL AND excluded.time_limit IS NULL"
            ).rowcount
            ids = dict(self.connection.execute(f"SELECT their.id, our.id FROM {theirs}"))
        self.connection.execute("DETACH other")
        return ids, added

    def entered_statuses(self) -> Counter[str]:
        query = f"SELECT status, count(*) FROM {CURRENT_MATCHES} WHERE entered GROUP BY status"
        return Counter(dict(self.connection.execute(query)))

    def add(self, results: Sequence[tuple[int, Outcome]]) -> None:
        with self.connection:
            self.connection.executemany(
                f"INSERT OR REPLACE INTO matches (pairing, {', '.join(_COLUMNS)}) "
                f"VALUES (?{', ?' * len(_COLUMNS)})",
                ((pairing, *outcome, _checksum(*outcome[:6])) for pairing, outcome in results),
            )


def _checksum(
    seed: int, status: str, value: float | None, sampled: float | None, curve: bytes, details: bytes
) -> int:
    # SQLite stores NaN as NULL, and may store −0 as 0.
    numbers = (one + 0.0 if one is not None and one == one else 0.0 for one in (value, sampled))
    return zlib.crc32(struct.pack("<qdd", seed, *numbers) + status.encode() + curve + details)


_sound: dict[Path, object] = {}
"""The versions of files that this process has verified or written, and need not verify again."""


@contextmanager
def open_store(folder: Path, writable: bool = False) -> Iterator[Store]:
    path = folder / FILE_NAME
    if not writable and not path.is_file():
        raise InputError(f"There are no results in '{folder}'. Name the folder that `arena run` wrote.")
    try:
        # Even a reader asks for write access, to roll back what a killed run left half written.
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            _check_format(connection, path, writable)
            store = Store(connection)
            if _sound.pop(path, None) != version_of(path) and (damage := store.damage()):
                raise sqlite3.DatabaseError(f"it is damaged: {damage}")
            yield store
        _sound[path] = version_of(path)
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        # A full disk or a lock is an operational error. Any other is damage.
        is_passing = isinstance(error, sqlite3.OperationalError) and "decode" not in str(error)
        remedy = "Mend that, and run again" if is_passing else "Restore a copy, or use another folder"
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"Cannot use '{path}': {cause}. It is left as it was last saved. {remedy}."
        ) from None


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


def read_ledger(folder: Path) -> Ledger:
    with open_store(folder) as store:
        if (ledger := store.ledger()) is None:
            raise InputError(f"No suite has been run in '{folder}'. Use `arena run`.")
    return ledger
