"""What the parts share: timers, and Markdown tables."""

import os
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

Timer = Callable[[], float]


def seconds(call: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def medians(*timers: Timer, repeats: int = 9) -> list[float]:
    """They take turns on one core, so that a slow spell of the machine falls on all."""
    with threadpool_limits(1):
        return np.median([[timer() for timer in timers] for _ in range(repeats)], axis=0).tolist()


def python_seconds(*words: str, **environment: str) -> float:
    line = [sys.executable, *words]
    return seconds(subprocess.run, line, env=os.environ | environment, check=True, capture_output=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(map(_shown, cells)), "|", flush=True)


def _shown(cell: object) -> str:
    return f"{float(f'{cell:.3g}'):,.12g}" if isinstance(cell, float) else str(cell)
