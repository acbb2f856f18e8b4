"""The progress bar, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich.columns import Columns
from rich.console import Console
from rich.live import Live
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.progress_bar import ProgressBar


@contextmanager
def progress_bar(shown: bool, transient: bool = False) -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function to call with a stage, its work done and its total. The first call shows the bar."""
    console = Console(stderr=True)
    columns = (
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    bar = Progress(
        *columns, console=console, transient=transient, refresh_per_second=4, redirect_stdout=False
    )
    tasks: dict[tuple[str, int], TaskID] = {}
    shown &= console.is_terminal or not transient

    def report(stage: str, done: int, total: int) -> None:
        if shown:
            if (stage, total) not in tasks:
                tasks[stage, total] = bar.add_task(stage, total=total)
            bar.update(tasks[stage, total], completed=done)
            bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


@contextmanager
def waiting(shown: bool, what: str, share: Callable[[], float] | None) -> Iterator[None]:
    """A bar that fills by itself from the `share` done, or else pulses."""
    console, began = Console(stderr=True), time.monotonic()

    def bar() -> Columns:
        filled = ProgressBar(1.0 if share else None, share() if share else 0.0, width=40)
        return Columns([what, filled, f"{time.monotonic() - began:.0f} s"])

    live = Live(
        console=console, get_renderable=bar, transient=True, refresh_per_second=2, redirect_stdout=False
    )
    with live if shown and console.is_terminal else nullcontext():
        yield
