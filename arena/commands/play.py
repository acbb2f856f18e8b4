"""`arena play`: one pairing, in this process."""

import os
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.commands.pairings import failure_of, single_pairing
from arena.commands.pictures import picture_path, save_picture
from arena.commands.progress import progress_bar
from arena.environment import one_thread
from arena.players import Vector
from arena.referee.clock import Clock
from arena.referee.outcomes import OK
from arena.referee.referee import Referee

PATH_POINTS = 400


@dataclass(frozen=True)
class Play:
    game: str
    learner: str
    adversary: str
    horizon: int
    score: str
    mean: float
    stderr: float | None
    """None with one seed."""
    seconds: float
    """Spent playing, without imports and compilation."""
    notes: list[str] = field(repr=False)
    values: Vector = field(repr=False)
    """Each seed's score at the horizon. Regret uses the loss expected under the learner's distribution."""
    sampled: Vector = field(repr=False)
    """The same with the loss of the actions drawn. A distance is unchanged."""
    action_regrets: Vector | None = field(default=None, repr=False)
    """For regret, a row for each seed. The largest column mean is the pseudo-regret."""
    frequencies: Vector | None = field(default=None, repr=False)
    """For a distance, by seed, action and outcome: the share of the rounds, as the game scores them."""
    last_gaps: Vector | None = field(default=None, repr=False)
    """For self-play, each seed's duality gap of the last iterate."""


def play(
    game: Any,
    learner: Any,
    adversary: Any = None,
    horizon: float | None = None,
    seeds: int = 64,
    seed: int = 0,
    *,
    compile: bool = True,
    progress: bool = False,
    plot: str | os.PathLike[str] | None = None,
) -> Play:
    """Play `seeds` matches: the same ones that a suite with this root `seed` plays.

    The horizon is by default 10,000, or all of a replayed table. A failed match raises `Forfeit`.
    Self-play takes no adversary.
    `plot` names a PNG, PDF or SVG file in which to draw the first match's average payoff or mean set.
    """
    pairing, plan = single_pairing(game, learner, adversary, horizon, seeds, seed, compile)
    suite, stride = plan.suite, 1 + plan.suite.seeds // 1000
    path, outcomes, referee = picture_path(plot, pairing.game, of_match=True), [], Referee(Clock())
    # Together, seeds of self-play would share one match, and `seconds` would count it for each.
    stream = referee.play(pairing, range(suite.seeds), reads_ahead=not pairing.game.track.seats)
    with closing(stream), one_thread(), progress_bar(progress, transient=True) as report:
        for outcome in stream:
            if outcome.status != OK:
                raise failure_of(pairing, outcome)
            outcomes.append(outcome)
            if not len(outcomes) % stride:
                report("Playing", len(outcomes), suite.seeds)
        if path:
            rounds = np.unique(np.geomspace(1, pairing.horizon, PATH_POINTS).round()).astype(np.int64)
            title = f"{pairing.learner.label} against {pairing.adversary.label} on {pairing.game.label}"
            save_picture(path, pairing.game, title, rounds, referee.trace(pairing, 0, rounds).tallies)
    values = np.array([outcome.value for outcome in outcomes])
    details = np.frombuffer(bytearray().join([outcome.details for outcome in outcomes]))
    track, details = pairing.game.track, details.reshape(len(values), len(details) // len(values))
    if track.details == "frequencies":
        details = details.reshape(len(details), track.sizes(pairing.game.game).play, -1)
    elif track.details == "last_gaps":
        details = details[:, 0]
    return Play(
        game=pairing.game.label,
        learner=pairing.learner.label,
        adversary=pairing.opponent,
        horizon=pairing.horizon,
        score=track.score,
        mean=float(values.mean()),
        stderr=float(values.std(ddof=1) / np.sqrt(len(values))) if len(values) > 1 else None,
        seconds=sum(outcome.seconds for outcome in outcomes),
        notes=plan.notes,
        values=values,
        sampled=np.array([outcome.sampled for outcome in outcomes]),
        **({track.details: details} if track.details else {}),
    )
