"""Adversaries that exploit what the signals hide."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np

import arena
from arena.adversaries.outcomes.greedy import BestResponse
from arena.adversaries.outcomes.oblivious import Iid

MOST_MIXTURES = 16


@arena.compiled
class LowerBound(Iid):
    """Flips a coin, then draws independently from one of two close mixtures with different best actions.

    They lie either side of the boundary between the neighbours that decide the game's class, in the direction
    that is hardest to see. Their gap is `scale` times the one that forces the class's rate, and at most 0.9
    of the widest that keeps the pair best; "widest" is that cap.
    Source: Lattimore and Szepesvári 2019, for hard games.
    """

    name = "lower-bound"
    tracks = ("partial-monitoring",)
    pool = {"scale": (0.5, 1, 2, 4, 16, "widest")}

    def __init__(
        self,
        game: arena.MonitoringGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        scale: arena.Positive | Literal["widest"] = 1.0,
    ) -> None:
        if (dilemma := game.dilemma) is None:
            raise arena.Decline("the game is trivial, so no two actions compete")
        self.gap = min(np.inf if scale == "widest" else scale * dilemma.gap(horizon), 0.9 * dilemma.widest)
        self.offset = rng.choice([-1, 1]) * self.gap * dilemma.direction
        self.p = dilemma.pair.boundary + self.offset


@arena.compiled
class OneSwitch(LowerBound):
    """Plays one of the widest two mixtures of lower-bound for a share `at` of the rounds, then the other."""

    name = "one-switch"
    pool = {"at": (0.1, 0.3)}

    def __init__(
        self,
        game: arena.MonitoringGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        at: arena.Probability = 0.3,
    ) -> None:
        super().__init__(game, horizon, rng, scale="widest")
        self.later, self.until_switch = self.p - 2 * self.offset, round(at * horizon)

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        return None  # A learner can follow the switch.

    def choose(self) -> arena.Vector:
        self.until_switch -= 1
        return self.p if self.until_switch >= 0 else self.later


def lookalikes(game: Any, mixture: arena.Vector) -> arena.Vector:
    """The mixtures with the same signals that are extreme in an outcome, or in an action's excess."""
    offsets = game.flags - mixture @ game.flags
    aims = np.vstack([np.eye(game.n_outcomes), game.excess.transpose(0, 2, 1).reshape(-1, game.n_outcomes)])
    aims = aims[:: len(aims) // (4 * MOST_MIXTURES) + 1]
    found = np.array(
        [arena.solve_constrained(-aim[:, None], np.hstack([offsets, -offsets]))[1] for aim in aims]
    )
    return found[np.sort(np.unique(found.round(9) + 0.0, axis=0, return_index=True)[1])[:MOST_MIXTURES]]


@arena.compiled
class SameSignals(BestResponse):
    """Moves among the mixtures of outcomes whose signals are those of `p`, so that no learner sees it move.

    Each round it takes the one that pushes the payoff farthest out, if the learner plays as it has of late.
    By default `p` is uniform, unless some signals are known to exclude the target.
    """

    name = "same-signals"
    tracks = ("partial-monitoring", "partial-approachability")
    pool = {"window": (1, 300)}

    def __init__(
        self,
        game: Any,
        horizon: int,
        rng: np.random.Generator,
        *,
        window: arena.Count = 30,
        p: list[arena.Probability] | None = None,
    ) -> None:
        super().__init__(game, horizon, rng, window=window)
        witness = None if p or isinstance(game, arena.MonitoringGame) else game.analysis.witness
        base = witness.natures[0] if witness else Iid(game, horizon, rng, p=p).p
        self.mixtures, self.excess = _moves(game, tuple(base / base.sum()))

    def choose(self) -> arena.Vector:  # type: ignore[override]
        return self.mixtures[self.answer(self.recent)]


@lru_cache(maxsize=16)
def _moves(game: Any, mixture: tuple[float, ...]) -> tuple[arena.Vector, arena.Vector]:
    mixtures = lookalikes(game, np.array(mixture))
    return mixtures, mixtures @ game.excess
