"""What the commands that write a results folder share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from filelock import FileLock, Timeout

from arena.commands.progress import progress_bar
from arena.errors import InputError
from arena.tournament.cluster import Cluster
from arena.tournament.dealer import Dealer
from arena.tournament.ledger import Ledger
from arena.tournament.plan import Cell, Plan
from arena.tournament.roundrobin import Counts, RoundRobin
from arena.tournament.store import FILE_NAME, open_store

MAX_WORKERS = 10_000


def check_workers(workers: int | None, address: str | None) -> None:
    if workers is not None and not 0 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 0 to {MAX_WORKERS:,}, not {workers}.")
    if workers == 0 and address:
        raise InputError("With 0 workers, matches are played in this process, so give no address.")


def folder_path(out: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(out)).absolute()  # noqa: PTH111  Path.expanduser raises on an unknown user.


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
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
    except OSError as error:
        if not str(error.filename).startswith(str(folder)):
            raise
        raise InputError(f"Cannot write to the folder '{folder}': {error.strerror}.") from None
    finally:
        lock.release()


def ledger_in(folder: Path) -> Ledger | None:
    if not (folder / FILE_NAME).is_file():
        return None
    with open_store(folder, writable=True) as store:
        return store.ledger()


@contextmanager
def playing(
    folder: Path,
    plan: Plan,
    cells: list[Cell],
    finish: Callable[[Ledger], Ledger],
    workers: int | None,
    address: str | None,
    progress: bool,
    fresh: bool = False,
    whole: bool = False,
) -> Iterator[Counts]:
    """Plays into the folder on entry. Ray shuts down while the body publishes."""
    from arena.leaderboards.pilot import wanting_seeds

    with Cluster(workers, address, meanwhile=_import_for_publishing) as cluster:
        with open_store(folder, writable=True) as store, progress_bar(progress) as report:
            dealer = Dealer(store, None if workers == 0 else cluster, plan, report)
            counts = RoundRobin(plan, dealer, fresh, wanting_seeds, finish, whole).play(cells)
        cluster.hang_up()
        yield counts


def _import_for_publishing() -> None:
    for module in ("arena.commands.publish", "arena.leaderboards.plots"):
        import_module(module)
