"""`arena merge`: adds to a results folder the results of another with the same suite."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from arena.commands.folders import exclusive, folder_path, ledger_in
from arena.commands.publish import load, write_outputs
from arena.errors import InputError
from arena.tournament.ledger import Ledger
from arena.tournament.store import FILE_NAME, open_store, read_ledger
from arena.tournament.submissions import Submission, copy_archives, submissions_in, with_submissions

_SHARED = {
    "seed": "root seeds",
    "seeds": "numbers of seeds",
    "max_seeds": "limits on seeds",
    "search": "search budgets",
    "search_code": "versions of the search",
    "compile": "settings of --no-compile",
}


@dataclass(frozen=True)
class Merged:
    added: int
    """Stored results that the folder lacked."""
    learners: list[str]
    """Those that are new to some board."""
    paths: list[Path] = field(repr=False)


def merge(other: str | os.PathLike[str], out: str | os.PathLike[str] = "results") -> Merged:
    """No player's code is run, so the other folder's figures are taken on trust. It is left unchanged."""
    source, folder = folder_path(other), folder_path(out)
    theirs = read_ledger(source)
    if folder.is_dir() and folder.samefile(source):
        raise InputError("Name two different folders.")
    with exclusive(folder):
        ours = before = ledger_in(folder)
        known, new = list[Submission](), submissions_in(theirs)
        if ours:
            (ours, known), (theirs, new) = _current(ours, theirs), _current(theirs, ours)
            new = _not_yet_known(new, known)
            _check_alike(ours, theirs, {one.label for one in known + new if one.role == "adversary"})
        copy_archives(new, source, folder)
        with open_store(folder, writable=True) as store:
            ids, added = store.absorb(source / FILE_NAME)
            theirs = Ledger([row._replace(pairing=ids[row.pairing]) for row in theirs.rows], theirs.suite)
            both = ours.joined(theirs) if ours else theirs
            tracks = [one.suite["written"].get("tracks") for one in (both, theirs)]
            written = {key: value for key, value in both.suite["written"].items() if key != "tracks"}
            written |= {"tracks": list(dict.fromkeys(tracks[0] + tracks[1]))} if all(tracks) else {}
            both = Ledger(both.rows, both.suite | {"written": written})
            store.set_ledger(with_submissions(both, known + new, before, theirs))
        had = {(row.game, row.learner) for row in ours.rows if row.entered} if ours else set()
        learners = {row.learner for row in both.rows if row.entered and (row.game, row.learner) not in had}
        return Merged(added, sorted(learners), write_outputs(load(folder)))


def _current(ledger: Ledger, other: Ledger) -> tuple[Ledger, list[Submission]]:
    """Without the submissions that the other has replaced or withdrawn."""
    kept = []
    for one in submissions_in(ledger):
        if one.token in other.suite["retired"]:
            ledger = ledger.without(one.role, [one.label])
        else:
            kept.append(one)
    return ledger, kept


def _not_yet_known(theirs: list[Submission], ours: list[Submission]) -> list[Submission]:
    def called(name: str, submissions: list[Submission]) -> list[Submission]:
        return [one._replace(token="") for one in submissions if one.name.casefold() == name.casefold()]

    for one in theirs:
        if called(one.name, ours) not in ([], called(one.name, theirs)):
            raise InputError(f"Both folders have a different submission called {one.name}. Withdraw one.")
    return [one for one in theirs if not called(one.name, ours)]


def _check_alike(ours: Ledger, theirs: Ledger, submitted: set[str]) -> None:
    def refuse(what: str) -> InputError:
        return InputError(f"The two folders have different {what}, so their scores cannot share a board.")

    for key, what in _SHARED.items():
        if ours.suite[key] != theirs.suite[key]:
            raise refuse(what)
    if ours.suite["versions"]["referee"] != theirs.suite["versions"]["referee"]:
        raise refuse("versions of the referee")
    if (
        ours.suite["written"].get("games") != theirs.suite["written"].get("games")
        and ours.boards.keys() != theirs.boards.keys()
    ):
        raise refuse("games")
    for one, other in ((ours, theirs), (theirs, ours)):
        # A submitted adversary can join only from a folder in which it has met every learner.
        lacks = submitted - {name for board in one.boards.values() for name in board["adversaries"]}
        met = {(row.game, row.learner) for row in other.rows}
        if lacks and any((row.game, row.learner) not in met for row in one.rows):
            raise InputError(
                f"{min(lacks)} has not met every learner of both folders. Submit it after the merge."
            )
    for title in ours.boards.keys() & theirs.boards.keys():
        first, second = ours.boards[title], theirs.boards[title]
        if (first["key"], first["horizons"]) != (second["key"], second["horizons"]):
            raise refuse(f"games or horizons under the title {title}")
        keys = [
            {(label, one["key"]) for label, one in board["adversaries"].items() if label not in submitted}
            for board in (first, second)
        ]
        if keys[0] != keys[1]:
            raise refuse(f"adversaries on {title} ({min(keys[0] ^ keys[1])[0]})")
        spelt = {label.casefold(): (label, one["key"]) for label, one in first["learners"].items()}
        for label, one in second["learners"].items():
            if spelt.get(label.casefold(), (label, one["key"])) != (label, one["key"]):
                raise InputError(
                    f"Both folders have a different learner called {label}. Withdraw or rename one."
                )
