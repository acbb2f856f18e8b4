"""`arena solve`: a constant-sum game's equilibrium, by self-play."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge

from arena.commands.pairings import failure_of, single_pairing
from arena.commands.progress import progress_bar
from arena.environment import one_thread
from arena.errors import InputError
from arena.naming.games import resolve_game
from arena.naming.settings import check_values
from arena.naming.specs import spec
from arena.players import Count, Vector
from arena.referee.clock import Clock
from arena.referee.outcomes import Outcome
from arena.referee.referee import Referee
from arena.tracks.selfplay import strategies
from arena.zerosum.games import Averaging, MatrixGame, Names, self_play

CHECK_EVERY = 0.02
"""The gap is checked whenever the iterations have grown by this share."""


@dataclass(frozen=True)
class Solution:
    game: str
    learner: str
    alternate: bool
    averaging: str
    iterations: int
    """How many were played."""
    value: float
    """The row player's payoff under the average strategies. The game's value lies in [lower, upper]."""
    lower: float
    upper: float
    gap: float
    """The duality gap of the average strategies, in the game's units."""
    last_gap: float
    reached: bool | None
    """Whether the requested gap was reached, if there was one."""
    seconds: float
    row: Vector = field(repr=False)
    column: Vector = field(repr=False)
    last_row: Vector = field(repr=False)
    last_column: Vector = field(repr=False)
    names: Names | None = field(repr=False)


def solve(
    game: Any,
    learner: Any = "rm+",
    iterations: Count = 10_000,
    alternate: bool | None = None,
    averaging: Averaging | None = None,
    gap: Annotated[float, Ge(0)] | None = None,
    seed: int = 0,
    *,
    compile: bool = True,
    progress: bool = False,
) -> Solution:
    """Let two copies of an experts learner play `game`, which is a spec or the row player's payoffs.

    `alternate` and `averaging` replace the game's own. With `gap`, play stops once the average strategies
    are that close to an equilibrium. A failed match raises `Forfeit`.
    """
    options = {"iterations": iterations, "alternate": alternate, "averaging": averaging, "gap": gap}
    iterations, alternate, averaging, gap = check_values("solve", solve, options).values()
    is_matrix = isinstance(game, list | tuple) or hasattr(game, "__array__")
    named = resolve_game(self_play(game) if is_matrix else game, Path.cwd())
    if not isinstance(given := named.game, MatrixGame):
        raise InputError(
            f"solve needs a constant-sum game, and {named.label} is for the {named.track.name} track."
        )
    matrix = given.with_rules(alternate, averaging)
    pairing, _ = single_pairing(spec(matrix, name=named.label), learner, None, iterations, 1, seed, compile)
    played, latest = 0, np.empty(0)

    def is_close(tally: Vector) -> bool:
        return gap is not None and bool(matrix.gaps(*strategies(matrix, tally)[:2]) <= gap)

    def next_stop(now: int, tally: Vector) -> int:
        nonlocal played, latest
        played, latest = now, tally
        report("Playing", now, pairing.horizon)
        if now and is_close(tally):
            return now
        step = pairing.horizon // 100 + 1000 if gap is None else 1 + int(now * CHECK_EVERY)
        return min(now + step, pairing.horizon)

    with one_thread(), progress_bar(progress, transient=True) as report:
        seconds = Referee(Clock()).follow(pairing, next_stop)
    if isinstance(seconds, Outcome):
        raise failure_of(pairing, seconds)
    found = strategies(matrix, latest)
    lower, upper = map(float, matrix.bounds(found.row, found.column))
    return Solution(
        game=named.label,
        learner=pairing.learner.label,
        alternate=matrix.alternate,
        averaging=matrix.averaging,
        iterations=played,
        value=float(found.row @ matrix.payoff @ found.column),
        lower=lower,
        upper=upper,
        gap=float(matrix.gaps(found.row, found.column)),
        last_gap=float(matrix.gaps(found.last_row, found.last_column)),
        reached=None if gap is None else is_close(latest),
        seconds=seconds,
        names=given.names,
        **found._asdict(),
    )
