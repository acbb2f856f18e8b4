"""`arena submit`: adds a player to a folder's boards."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.commands.check import Check, check_entrants, players_named
from arena.commands.folders import check_workers, exclusive, folder_path, ledger_in, play_into, submissions_in
from arena.commands.suites import STANDARD_SUITE, Chosen, choose_suite, recorded_suite
from arena.errors import Forfeit, InputError
from arena.naming.catalogue import tracks_of
from arena.naming.entrants import Entrant
from arena.naming.specs import format_spec
from arena.tournament.ledger import SIDES, Ledger
from arena.tournament.pins import hold
from arena.tournament.plan import BASELINE, Plan
from arena.tournament.submissions import Submission, archive, copy_archives
from arena.tracks import all_tracks

if TYPE_CHECKING:
    from arena.commands.load import Results

LONGEST_NAME = 100


@dataclass(frozen=True)
class Submitted:
    played: int
    reused: int
    failed: int
    labels: list[str]
    replaced: list[str]
    """The labels of the earlier submission of this name."""
    rows: list[dict[str, Any]] = field(repr=False)
    """A learner's rows, with its neighbours and the leader; or the rows that an adversary sets."""
    check: Check = field(repr=False)
    paths: list[Path] = field(repr=False)
    results: "Results" = field(repr=False)

    def _repr_html_(self) -> str:
        return self.results.only(games=[row["game"] for row in self.rows] or None)._repr_html_()


def submit(
    player: Any,
    out: str | os.PathLike[str] = "results",
    *,
    name: str | None = None,
    author: str = "",
    workers: int | None = None,
    address: str | None = None,
    progress: bool = True,
) -> Submitted:
    """Check a learner or an adversary, archive it in `out`, and play its matches of that folder's suite.

    A new folder gets the standard suite of the player's track. A failed check raises `Forfeit`, and leaves
    the folder as it was.
    """
    check_workers(workers, address)
    folder, given = folder_path(out), players_named(player)
    previous = ledger_in(folder)
    with tempfile.TemporaryDirectory(prefix="arena-submission-") as staging:
        new = _archived(given, Path(staging), name, " ".join(author.split()))
        kept, replaced = _make_room(previous, new)
        base = previous and previous.without(new[0].role, replaced)
        chosen, is_whole = _suite_for(previous, new)
        plan = _plan(chosen, base, [one.entrant(Path(staging)) for one in new], kept, is_whole, folder)
        checked = check_entrants(
            [(one, _games_for(plan, one)) for one in plan.submitted[-len(new) :]], progress
        )
        if not checked:
            raise Forfeit(f"Nothing was submitted, since a check failed.\n{checked}")
        with exclusive(folder):
            if ledger_in(folder) != previous:
                raise InputError(f"Another run has just changed '{folder}'. Try again.")
            copy_archives(new, Path(staging), folder)
            plan = _plan(chosen, base, [one.entrant(folder) for one in new], kept, is_whole, folder)

            def finish(ledger: Ledger) -> Ledger:
                own = {"name": chosen.name, "written": ledger.suite["written"]} if is_whole else {}
                ledger = (ledger.joined(base) if is_whole else base.joined(ledger)) if base else ledger
                return Ledger(
                    ledger.rows, ledger.suite | own | {"submissions": [one._asdict() for one in kept + new]}
                )

            cells = plan.cells(previous.suite["compile"] if previous else True)
            counts = play_into(folder, plan, cells, finish, workers, address, progress)
            from arena.commands.publish import load, write_outputs
            from arena.leaderboards.placing import placings

            results, labels = load(folder), [one.label for one in new]
            rows = placings(results.boards, new[0].role, labels)
            return Submitted(*counts, labels, replaced, rows, checked, write_outputs(results), results)


def _archived(entrants: list[Entrant], staging: Path, name: str | None, author: str) -> list[Submission]:
    if name is not None:
        if not (name := " ".join(name.split())) or len(name) > LONGEST_NAME or not name.isprintable():
            raise InputError(f"A name needs 1 to {LONGEST_NAME} printable characters.")
        if len(classes := list(dict.fromkeys(one.name for one in entrants))) > 1:
            raise InputError(f"One name is for one class, so choose one of {', '.join(classes)}.")
    if len(author) > LONGEST_NAME or not author.isprintable():
        raise InputError(f"An author needs at most {LONGEST_NAME} printable characters.")
    if len({one.role for one in entrants}) > 1:
        raise InputError("Submit learners and adversaries apart, by naming a class as in mine.py:MyClass.")
    submissions = []
    for one in entrants:
        if one.role == "adversary" and one.cls.data_shape(**one.arguments()):
            raise InputError(f"{one.label} replays data, which gets a board of its own. List it in a suite.")
        siblings = [other.written_settings for other in entrants if other.cls is one.cls]
        varied = {
            key: item
            for key, item in one.written_settings.items()
            if any(repr(s[key]) != repr(item) for s in siblings)
        }
        label = format_spec(name, varied) if name else one.label
        submissions.append(archive(one, staging, name or (one.name if one.folder else label), label, author))
    return submissions


def _make_room(previous: Ledger | None, new: list[Submission]) -> tuple[list[Submission], list[str]]:
    """The submissions that stay, and the labels that the new one replaces."""
    names, role, author = {one.name.casefold() for one in new}, new[0].role, new[0].author
    earlier = submissions_in(previous)
    replaced = [one for one in earlier if one.name.casefold() in names]
    for one in replaced:
        if one.role != role or (one.author and one.author.casefold() != author.casefold()):
            whose = f"by {one.author}" if one.role == role else f"as {one.role}"
            raise InputError(
                f"{one.name} was submitted {whose}. Choose another --name, give the same --author "
                "to replace it, or withdraw it."
            )
    labels = [one.label for one in replaced]
    boards = previous.boards.values() if previous else ()
    taken = {
        label.casefold(): (label, known) for board in boards for label, known in board[SIDES[role]].items()
    }
    for one in new:
        label, known = taken.get(one.label.casefold(), ("", None))
        if known and label not in labels:
            # A file that the suite lists under the same label is the same entry.
            if (
                known["installed"]
                or not one.label.startswith(one.target)
                or label in (o.label for o in earlier)
            ):
                raise InputError(f"This folder's boards already have {label}. Choose another --name.")
            labels.append(label)
    return [one for one in earlier if one not in replaced], labels


def _suite_for(previous: Ledger | None, new: list[Submission]) -> tuple[Chosen, bool]:
    """With whether all its learners have matches to play."""
    homes = [next((t for t in one.tracks if not all_tracks()[t].seats), one.tracks[0]) for one in new]
    homes = list(dict.fromkeys(homes if new[0].role == "learner" else new[0].tracks[:1]))
    if previous is None:
        tracks = homes if new[0].role == "learner" else new[0].tracks
        return choose_suite(STANDARD_SUITE, {"tracks": tracks}), True
    tracks = previous.suite["written"].get("tracks")
    lacking = [home for home in homes if tracks and home not in tracks]
    if lacking and previous.suite["name"].startswith(STANDARD_SUITE) and new[0].role == "learner":
        return recorded_suite(previous, {"tracks": tracks + lacking}), True
    return recorded_suite(previous, {}, with_learners=new[0].role == "adversary"), new[0].role == "adversary"


def _plan(
    chosen: Chosen,
    base: Ledger | None,
    new: list[Entrant],
    kept: list[Submission],
    is_whole: bool,
    folder: Path,
) -> Plan:
    others = [one.entrant(folder) for one in kept if is_whole or one.role == "adversary"]
    try:
        plan = chosen.plan(others + new)
    except InputError as error:
        if "No game of the suite fits" not in str(error):
            raise InputError(f"This folder's suite no longer loads. {error}") from None
        plan = None
    for one in new:
        boards = [board for board in plan.boards if one in getattr(board, SIDES[one.role])] if plan else []
        if not boards:
            raise InputError(
                f"{one.label} is for the {' and '.join(tracks_of(one.cls))} track, and fits no game of this "
                "folder's suite. Choose another folder."
            )
        rivals = {
            other.label.casefold()
            for board in boards
            for other in getattr(board, SIDES[one.role])
            if other is not one
        }
        if (
            one.label.casefold() == BASELINE
            or (not base and f"{one.label} #2".casefold() in rivals)
            or one.label.casefold() in rivals
        ):
            raise InputError(f"The suite already has {one.label}. Choose another --name.")
    assert plan is not None
    if base:
        hold(plan, base, own_files_too=True)
    return plan


def _games_for(plan: Plan, entrant: Entrant) -> list[Any]:
    return [board.game for board in plan.boards if entrant in getattr(board, SIDES[entrant.role])]
