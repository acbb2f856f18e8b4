"""Finds a suite by its name or its path, or in a results folder."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError, suggestion
from arena.leaderboards.suites import named_suites
from arena.naming.datafiles import find_file, read_document
from arena.naming.entrants import Entrant
from arena.tournament.ledger import SIDES, Ledger
from arena.tournament.plan import Plan
from arena.tournament.suite import Suite, make_suite

DEFAULT_SUITE, STANDARD_SUITE = "quick", "standard"


class Chosen(NamedTuple):
    suite: Suite
    folder: Path
    name: str
    """If it is built in."""
    strict: tuple[str, ...]
    """The lists in which a spec that fits no game is the user's mistake."""

    def plan(self, submitted: Sequence[Entrant] = ()) -> Plan:
        return Plan(self.suite, self.folder, submitted=submitted, strict=self.strict)


def find_suite(name: str | os.PathLike[str]) -> Path:
    text = os.fspath(name)
    if text.lower().endswith(".py"):
        raise InputError(f"A suite is a name or a TOML file. To rank {text}, use `arena submit {text}`.")
    if path := named_suites().get(text.lower()) or find_file(text, Path.cwd()):
        return path
    if Path(text).suffix:
        raise InputError(f"There is no suite file '{text}'.")
    raise InputError(f"There is no suite '{text}'. {suggestion(text, named_suites())}")


def choose_suite(suite: str | os.PathLike[str] | Mapping[str, Any], keys: Mapping[str, Any]) -> Chosen:
    if isinstance(suite, Mapping):
        checked, folder, name = make_suite(suite, "", keys), Path.cwd(), ""
    else:
        path = find_suite(suite)
        name = path.stem * (path in named_suites().values())
        if not (written := read_document(path)):
            raise InputError(f'{path.name} has no keys. For every built-in game, write games = ["all"].')
        checked, folder = make_suite(written, path.name, keys), Path.cwd() if name else path.parent
    strict = tuple(side for side in SIDES.values() if side in keys or not (name or checked.tracks))
    return Chosen(checked, folder, name * (set(keys) <= {"tracks", "timeout", "memory"}), strict)


def recorded_suite(ledger: Ledger, keys: Mapping[str, Any], with_learners: bool = True) -> Chosen:
    """The suite that a folder last played."""
    suite = make_suite(ledger.suite["written"], "", keys)
    suite = suite if with_learners else suite.without_learners()
    lists = [suite.learners, suite.adversaries]
    lists += [[entry.game, *(entry.learners or ()), *(entry.adversaries or ())] for entry in suite.entries]
    if any(None in items for items in lists):
        raise InputError(
            "This folder's suite holds objects that were passed from Python, and cannot be rebuilt by name. "
            "Run it from there, or name a suite."
        )
    return Chosen(
        suite,
        Path(ledger.suite["folder"]),
        ledger.suite["name"] * (set(keys) <= {"tracks", "timeout", "memory"}),
        (),
    )
