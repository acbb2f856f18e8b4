"""Seconds for each command from start to finish, on every core. The ratio is to Python importing NumPy."""

import shlex
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import arena
from timing import heading, python_seconds, row, seconds

REPEATS = 3
SMALL = {"games": "bandit", "learners": "exp3", "seeds": 8, "horizons": 1000, "progress": False}
# In an order in which each finds what it needs.
COMMANDS: dict[str, Callable[[], object]] = {
    "list": arena.list,
    "new bandit mine": partial(arena.new, "bandit", "mine"),
    "play bandit exp3 needle --horizon 1000": partial(arena.play, "bandit", "exp3", "needle", 1000),
    "solve kuhn-poker": partial(arena.solve, "kuhn-poker"),
    "inspect weather": partial(arena.inspect, "weather"),
    "inspect label-efficient": partial(arena.inspect, "label-efficient"),
    "check mine.py": partial(arena.check, "mine.py"),
    "stress bandit exp3 --horizon 1000 --rounds 1e7": partial(
        arena.stress, "bandit", "exp3", 1000, rounds=1e7
    ),
    "run --game bandit --learner exp3 --seeds 8 --horizon 1000 --out other --workers 0": partial(
        arena.run, out="other", workers=0, **SMALL
    ),
    "run --game bandit --learner exp3 --seeds 8 --horizon 1000 --out board": partial(
        arena.run, out="board", **SMALL
    ),
    "submit mine.py --out board": partial(arena.submit, "mine.py", "board", progress=False),
    "publish board": partial(arena.publish, "board"),
    "export board --out paper": partial(arena.export, "board", "paper"),
    "merge board --out other": partial(arena.merge, "board", "other"),
    "withdraw mine.py --out board": partial(arena.withdraw, "mine.py", "board"),
}


def shell_seconds(line: str, **environment: str) -> float:
    return python_seconds("-m", "arena", *shlex.split(line), **environment)


def in_turn(timers: list[Callable[[], float]]) -> list[float]:
    """Medians, each pass from an empty folder."""
    passes = []
    for _ in range(REPEATS):
        passes.append([timer() for timer in timers])
        Path("mine.py").unlink()
        for folder in ("other", "board", "paper"):
            shutil.rmtree(folder)
    return [median(times) for times in zip(*passes, strict=True)]


def main() -> None:
    timers = [partial(python_seconds, "-c", "import numpy")]
    floor, usage, *shell = in_turn(timers + [partial(shell_seconds, line) for line in ("--help", *COMMANDS)])
    calls = in_turn([partial(seconds, call) for call in COMMANDS.values()])
    heading("`arena`", "From the shell", "Ratio", "As a repeated call in Python")
    row("`--help`", usage, usage / floor, "")
    for line, whole, call in zip(COMMANDS, shell, calls, strict=True):
        row(f"`{line}`", whole, whole / floor, call)

    heading("`arena run quick`", "Seconds")
    for label, out in (
        ("The first time", "first"),
        ("Once compiled", "again"),
        ("With nothing to play", "again"),
    ):
        row(label, shell_seconds(f"run quick --out {out}", ARENA_CACHE_DIR=str(Path("cache").resolve())))
