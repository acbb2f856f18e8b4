"""`arena run`: plays a suite's round-robin into a results folder, and publishes its boards."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from arena.commands.progress import progress_bar
from arena.commands.suites import DEFAULT_SUITE, find_suite
from arena.errors import InputError
from arena.naming.datafiles import read_document
from arena.tournament.plan import Plan
from arena.tournament.roundrobin import play_plan
from arena.tournament.store import open_store
from arena.tournament.suite import make_suite

if TYPE_CHECKING:
    from arena.commands.load import Results

MAX_WORKERS = 10_000


@dataclass(frozen=True)
class Run:
    played: int
    reused: int
    failed: int
    """Forfeits, timeouts and crashes, whether played now or reused."""
    paths: list[Path] = field(repr=False)
    """The site's files, the page first."""
    results: "Results" = field(repr=False)


def run(
    suite: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] = "results",
    *,
    workers: int | None = None,
    address: str | None = None,
    fresh: bool = False,
    compile: bool = True,
    progress: bool = True,
    **keys: Any,
) -> Run:
    """Play the matches of a suite that `out` does not hold yet, then write `out/site`.

    `suite` is a name, a TOML file or a mapping, and `keys` override its keys: `games`, `learners`,
    `adversaries`, `horizons`, `seeds`, `seed`, `search` and `timeout`. With no suite, no games and no
    adversaries, it is `quick`. `workers=0` plays in this process; otherwise matches are played on the
    cluster at `address`, on a Ray that the caller started, or on a private one.
    """
    check_workers(workers, address)
    keys = {key: value for key, value in keys.items() if value is not None}
    if suite is None:
        suite = {} if {"games", "adversaries"} & set(keys) else DEFAULT_SUITE
    if isinstance(suite, Mapping):
        plan = Plan(make_suite({**suite, **keys}), Path.cwd())
    else:
        path = find_suite(suite)
        written = read_document(path)
        make_suite(written, path.name)
        plan = Plan(make_suite({**written, **keys}), path.parent)
    cells = plan.cells(compile)

    folder = Path(out).expanduser().absolute()
    with _exclusive(folder):
        with open_store(folder, writable=True) as store, progress_bar(progress) as report:
            counts = play_plan(plan, cells, store, workers, address, fresh, report)
        from arena.commands.publish import load, write_outputs  # Slow to import, so bad input comes first.

        results = load(folder)
        return Run(*counts, write_outputs(results), results)


def check_workers(workers: int | None, address: str | None) -> None:
    if workers is not None and not 0 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 0 to {MAX_WORKERS:,}, not {workers}.")
    if workers == 0 and address:
        raise InputError("With 0 workers, matches are played in this process, so give no address.")


@contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is using '{folder}'. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise InputError(f"Cannot write to the folder '{folder}': {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
