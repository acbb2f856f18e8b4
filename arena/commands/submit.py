"""`arena submit`: adds a player to a folder's boards."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.commands.check import Check, check_entrants, players_named
from arena.commands.folders import check_workers, exclusive, folder_path, ledger_in, playing
from arena.commands.suites import STANDARD_SUITE, Chosen, choose_suite, recorded_suite
from arena.errors import Forfeit, InputError
from arena.naming.catalogue import tracks_of
from arena.naming.entrants import Entrant
from arena.tournament.enrolment import make_room, named_and_archived
from arena.tournament.ledger import SIDES, Ledger
from arena.tournament.pins import hold
from arena.tournament.plan import BASELINE, NothingFits, Plan
from arena.tournament.resolved import is_installed
from arena.tournament.submissions import Submission, copy_archives, with_submissions
from arena.tracks import all_tracks

if TYPE_CHECKING:
    from arena.commands.load import Results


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
    given = _without_namesakes(given, previous)
    with tempfile.TemporaryDirectory(prefix="arena-submission-") as staging:
        new = named_and_archived(given, Path(staging), name, " ".join(author.split()))
        kept, replaced = make_room(previous, new)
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
                return with_submissions(Ledger(ledger.rows, ledger.suite | own), kept + new, previous)

            cells = plan.cells(previous.suite["compile"] if previous else True)
            if base and not is_whole:  # The baseline's rows are there already.
                cells = [cell for cell in cells if cell.entered or cell.board not in base.boards]
            with playing(folder, plan, cells, finish, workers, address, progress, whole=True) as counts:
                from arena.commands.publish import load, write_outputs
                from arena.leaderboards.placing import placings

                results, labels = load(folder), [one.label for one in new]
                rows = placings(results.boards, new[0].role, labels)
                return Submitted(*counts, labels, replaced, rows, checked, write_outputs(results), results)


def _without_namesakes(given: list[Entrant], previous: Ledger | None) -> list[Entrant]:
    """A name in the catalogue may stand for a class on each of several tracks, of which one is meant."""
    if not all(map(is_installed, given)):
        return given
    played = {row.track for row in previous.rows} if previous else set()
    meant = max(given, key=lambda one: bool(played.intersection(tracks_of(one.cls)))).cls
    return [one for one in given if one.cls is meant]


def _suite_for(previous: Ledger | None, new: list[Submission]) -> tuple[Chosen, bool]:
    """With whether all its learners have matches to play."""
    homes = [next((t for t in one.tracks if not all_tracks()[t].seats), one.tracks[0]) for one in new]
    homes = list(dict.fromkeys(homes))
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
    except NothingFits:
        raise _misfit(new[0]) from None
    except InputError as error:
        raise InputError(f"This folder's suite no longer loads. {error}") from None
    for one in new:
        sides = [side for board in plan.boards if one in (side := getattr(board, SIDES[one.role]))]
        if not sides:
            raise _misfit(one)
        # A listed player with its label has been given a number, to tell the two apart.
        rivals = {
            other.label.casefold().removesuffix(" #2") for side in sides for other in side if other is not one
        }
        if one.label.casefold() in {BASELINE, *rivals}:
            raise InputError(f"The suite already has {one.label}. Choose another --name.")
    if base:
        hold(plan, base, own_files_too=True)
    return plan


def _misfit(entrant: Entrant) -> InputError:
    return InputError(
        f"{entrant.label} is for the {' and '.join(tracks_of(entrant.cls))} track, and fits no game of this "
        "folder's suite. Choose another folder."
    )


def _games_for(plan: Plan, entrant: Entrant) -> list[Any]:
    return [board.game for board in plan.boards if entrant in getattr(board, SIDES[entrant.role])]
