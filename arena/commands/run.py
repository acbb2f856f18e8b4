"""`arena run`: plays a suite's round-robin into a results folder, and publishes its boards."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.commands.folders import check_workers, exclusive, folder_path, ledger_in, playing
from arena.commands.suites import DEFAULT_SUITE, Chosen, choose_suite, recorded_suite
from arena.errors import InputError
from arena.tournament.ledger import Ledger
from arena.tournament.pins import hold
from arena.tournament.submissions import submissions_in, with_submissions

if TYPE_CHECKING:
    from arena.commands.load import Results


@dataclass(frozen=True)
class Run:
    played: int
    reused: int
    failed: int
    """Forfeits, timeouts and crashes, whether played now or reused."""
    paths: list[Path] = field(repr=False)
    """The site's files, the page first."""
    results: "Results" = field(repr=False)

    def _repr_html_(self) -> str:
        return self.results._repr_html_()


def run(
    suite: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] = "results",
    *,
    workers: int | None = None,
    address: str | None = None,
    fresh: bool = False,
    upgrade: bool = False,
    compile: bool = True,
    progress: bool = True,
    **keys: Any,
) -> Run:
    """Play the matches of a suite that `out` does not hold yet, then write `out/site`.

    `suite` is a name, a TOML file or a mapping, and `keys` override its keys. With neither, it is the suite
    that `out` last played, or else `quick`. Players that were submitted to `out` play too. `upgrade` lets
    boards change with the installed players. `workers=0` plays in this process; otherwise matches are played
    on the cluster at `address`, on a Ray that the caller started, or on a private one.
    """
    check_workers(workers, address)
    keys, folder = {key: value for key, value in keys.items() if value is not None}, folder_path(out)
    previous = ledger_in(folder)
    chosen: Chosen
    if (
        suite is None
        and previous
        and set(keys) <= {"seeds", "max_seeds", "timeout", "memory", "search", "seed"}
    ):
        chosen = recorded_suite(previous, keys)
    else:
        chosen = choose_suite(
            ({} if {"games", "adversaries"} & set(keys) else DEFAULT_SUITE) if suite is None else suite, keys
        )
    plan = chosen.plan([one.entrant(folder) for one in submissions_in(previous)])
    if previous and not upgrade:
        hold(plan, previous, own_files_too=False)
    cells = plan.cells(compile)

    def finish(ledger: Ledger) -> Ledger:
        ledger = with_submissions(
            Ledger(ledger.rows, ledger.suite | {"name": chosen.name}), submissions_in(previous), previous
        )
        return ledger.with_versions_of(previous) if previous and not fresh else ledger

    with exclusive(folder):
        if ledger_in(folder) != previous:
            raise InputError(f"Another run has just changed '{folder}'. Try again.")
        with playing(folder, plan, cells, finish, workers, address, progress, fresh) as counts:
            from arena.commands.publish import (  # Slow to import, so bad input comes first.
                load,
                write_outputs,
            )

            results = load(folder)
            return Run(*counts, write_outputs(results), results)
