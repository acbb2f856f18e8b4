"""One learner on one board, as its page shows it: what hurts it, how that grows, and how to replay it."""

import hashlib
import math
import re
import shlex
from typing import Any, NamedTuple

import numpy as np

from arena.leaderboards.board import Board
from arena.leaderboards.cells import worst_of
from arena.leaderboards.display import Column, Display, number
from arena.leaderboards.proofs import covered_kinds

WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN = 420, 230, 64, 38, 14


def words_of(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40]


def slug(*names: str) -> str:
    """A file name that is safe anywhere, and differs whenever the names do."""
    return f"{words_of(names[-1])}-{hashlib.sha256(repr(names).encode()).hexdigest()[:8]}".lstrip("-")


def attack_file(board: Board, learner: str, adversary: str) -> str:
    return f"attacks/{slug(board.game, learner, adversary)}.json"


def command(board: Board, learner: str, settings: dict[str, Any]) -> str:
    """It gives the row's score, from the results folder. A root seed other than 0 is kept secret."""
    known, worst = board.about["learners"][learner], worst_of(board.samples[learner])
    adversary = f"site/{attack_file(board, learner, worst.adversary)}"
    if worst.adversary not in known["searched"]:
        adversary = board.about["adversaries"].get(worst.adversary, {}).get("spec")
    names = {"--game": board.about["spec"], "--learner": known["spec"], "--adversary": adversary}
    words = ["play", *filter(None, names.values())]
    if board.is_distance:  # Its score is not the one at the horizon.
        words = ["run", *(word for pair in names.items() for word in pair), "--out", "replayed"]
    words += [
        "--horizon",
        str(board.horizon),
        "--seeds",
        str(len(worst.values)),
        *["--no-compile"] * (not settings["compile"]),
    ]
    return shlex.join(["arena", *words]) + ' --seed "$ROOT_SEED"' * bool(settings["seed"])


def by_adversary(board: Board, learner: str) -> Display:
    cells = [cell for cell in board.cell_records if cell.learner == learner]
    cells.sort(key=lambda cell: (-cell.mean, cell.adversary))
    columns = [
        Column("Adversary", [cell.adversary for cell in cells], numeric=False),
        Column("Mean", [number(cell.mean, board.rounding) for cell in cells]),
        Column("Standard error", [number(cell.stderr, board.rounding) for cell in cells]),
        Column("Seeds", [f"{cell.seeds:,}" for cell in cells]),
        Column("Kind", [cell.kind for cell in cells], numeric=False),
    ]
    return Display(board.game, f"Mean {board.score} against each adversary", columns, [])


class Chart(NamedTuple):
    """In the pixels of an SVG."""

    lines: list[tuple[str, str, list[tuple[float, float]]]]
    """A class for the style sheet, a name, and points."""
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def growth_chart(board: Board, learner: str) -> Chart | None:
    """The score at each horizon against the declared bound, on logarithmic axes."""
    bounds = board.about["learners"][learner]["bounds"]
    covers = {covered_kinds(bound)[-1] for bound in bounds.values()}
    series = [
        ("score", f"Worst-case {board.score}", board.levels[learner]),
        (
            "bound",
            "Declared bound" + ", against oblivious adversaries" * (covers == {"oblivious"}),
            {int(horizon): bound["value"] for horizon, bound in bounds.items()},
        ),
    ]
    series = [
        (style, name, kept)
        for style, name, data in series
        if (kept := {x: y for x, y in sorted(data.items()) if y > 0})
    ]
    if not series or series[0][0] != "score":
        return None
    horizons = sorted({x for _, _, data in series for x in data})
    heights = np.log10([y for _, _, data in series for y in data.values()])
    low, high = heights.min() - 0.15, heights.max() + 0.15
    span = math.log(horizons[-1] / horizons[0])

    def across(horizon: float) -> float:
        share = math.log(horizon / horizons[0]) / span if span else 0.5
        return round(LEFT + MARGIN + share * (WIDTH - LEFT - 4 * MARGIN), 1)

    def up(value: float) -> float:
        return round(MARGIN + (high - math.log10(value)) / (high - low) * (HEIGHT - BOTTOM - MARGIN), 1)

    digits = (1, 2, 5) if high - low < 2.5 else (1,)
    ticks = [digit * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for digit in digits]
    ticks = [tick for tick in ticks if low <= math.log10(tick) <= high]
    return Chart(
        [(style, name, [(across(x), up(y)) for x, y in data.items()]) for style, name, data in series],
        [(across(horizon), f"{horizon:,}") for horizon in horizons[::-1][:: 1 + len(horizons) // 7]],
        [(up(tick), f"{tick:,g}") for tick in ticks[:: 1 + len(ticks) // 9]],
    )
