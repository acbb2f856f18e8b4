"""`arena merge`: adds to a results folder the results of another with the same suite."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from arena.commands.folders import exclusive, folder_path, ledger_in
from arena.commands.publish import load, write_outputs
from arena.errors import InputError
from arena.tournament.ledger import Ledger
from arena.tournament.store import FILE_NAME, open_store, read_ledger
from arena.tournament.submissions import copy_archives, submissions_in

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
        if ours := ledger_in(folder):
            _check_alike(ours, theirs)
        known = submissions_in(ours)
        new = [one for one in submissions_in(theirs) if one.label not in {earlier.label for earlier in known}]
        if clash := {one.name.casefold() for one in new} & {one.name.casefold() for one in known}:
            raise InputError(f"Both folders have a different submission called {min(clash)}. Withdraw one.")
        copy_archives(new, source, folder)
        with open_store(folder, writable=True) as store:
            ids, added = store.absorb(source / FILE_NAME)
            theirs = Ledger([row._replace(pairing=ids[row.pairing]) for row in theirs.rows], theirs.suite)
            both = ours.joined(theirs) if ours else theirs
            tracks = [one.suite["written"].get("tracks") for one in (both, theirs)]
            written = {key: value for key, value in both.suite["written"].items() if key != "tracks"}
            written |= {"tracks": list(dict.fromkeys(tracks[0] + tracks[1]))} if all(tracks) else {}
            changes = {"written": written, "submissions": [one._asdict() for one in known + new]}
            store.set_ledger(Ledger(both.rows, both.suite | changes))
        before = {(row.game, row.learner) for row in ours.rows if row.entered} if ours else set()
        learners = {row.learner for row in both.rows if row.entered and (row.game, row.learner) not in before}
        return Merged(added, sorted(learners), write_outputs(load(folder)))


def _check_alike(ours: Ledger, theirs: Ledger) -> None:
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
    pools = [
        {one.label for one in submissions_in(side) if one.role == "adversary"} for side in (ours, theirs)
    ]
    if pools[0] != pools[1]:
        raise refuse(f"submitted adversaries ({min(pools[0] ^ pools[1])})")
    for title in ours.boards.keys() & theirs.boards.keys():
        first, second = ours.boards[title], theirs.boards[title]
        if (first["key"], first["horizons"]) != (second["key"], second["horizons"]):
            raise refuse(f"games or horizons under the title {title}")
        keys = [
            {(label, one["key"]) for label, one in board["adversaries"].items()} for board in (first, second)
        ]
        if keys[0] != keys[1]:
            raise refuse(f"adversaries on {title} ({min(keys[0] ^ keys[1])[0]})")
        for label in first["learners"].keys() & second["learners"].keys():
            if first["learners"][label]["key"] != second["learners"][label]["key"]:
                raise InputError(
                    f"Both folders have a different learner called {label}. Withdraw or rename one."
                )
