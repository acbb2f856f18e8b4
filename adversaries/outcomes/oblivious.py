"""Natures that see nothing of the learner."""

from typing import Any

import numpy as np

import arena


@arena.compiled
class Iid(arena.OutcomeAdversary):
    """Draws each outcome independently from `p`, which is uniform by default."""

    name = "iid"

    def __init__(
        self,
        game: arena.TargetGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        p: list[arena.Probability] | None = None,
    ) -> None:
        self.p = np.full(game.n_outcomes, 1 / game.n_outcomes) if p is None else np.array(p, np.float64)
        if len(self.p) != game.n_outcomes:
            raise arena.Decline(f"p has {len(self.p)} entries, and the game has {game.n_outcomes} outcomes")
        if abs(self.p.sum() - 1) > 1e-6:
            raise arena.Decline(f"p sums to {self.p.sum():.8g}, and not to 1")

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        return 0.0

    def choose(self) -> arena.Vector:
        return self.p


@arena.compiled
class SlowNature(Iid):
    """Draws independently from the mixture that holds every learner at a distance of c/√n.

    The mixture and the certified `constant` c come from the game, and `arena inspect` shows them.
    Where no rate can be forced, c is 0 and the mixture is the one that leaves the learner least room.
    Source: after Mannor and Perchet 2013, who treat one direction.
    """

    name = "slow-nature"

    def __init__(self, game: arena.TargetGame, horizon: int, rng: np.random.Generator) -> None:
        self.p, self.constant = game.analysis.nature.copy(), game.analysis.constant

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        return game.analysis.constant / horizon**0.5 if isinstance(game, arena.TargetGame) else 0.0


@arena.compiled
class Witness(Iid):
    """Draws independently from a mixture against which no play lands in the target.

    With signals it first picks one of several that give the same signals. Every learner's mean distance
    is then at least `constant`, at every round.
    Source: Blackwell 1956.
    """

    name = "witness"
    tracks = ("approachability", "robust-approachability", "partial-approachability")

    def __init__(self, game: arena.TargetGame, horizon: int, rng: np.random.Generator) -> None:
        if (witness := game.analysis.witness) is None:
            raise arena.Decline("no mixture of outcomes is known to exclude the target")
        self.p, self.constant = rng.choice(witness.natures, p=witness.chances).copy(), witness.distance

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        return game.analysis.witness and game.analysis.witness.distance


class Phases(arena.Adversary):
    pool = {"growth": (1, 1.1, 2)}

    def __init__(self, period: int, growth: float) -> None:
        self.length, self.growth, self.left, self.begun = float(period), float(growth), float(period), 0

    def phase(self) -> int:
        """Move on a round, and return its phase."""
        if self.left < 0.5:
            self.length *= self.growth
            self.left, self.begun = self.length, self.begun + 1
        self.left -= 1
        return self.begun


@arena.compiled
class Switching(Phases, arena.OutcomeAdversary):
    """Plays the outcomes in turn, from one picked at random, each for a phase.

    The first phase has `period` rounds, and each is `growth` times as long as the last.
    """

    name = "switching"

    def __init__(
        self,
        game: arena.TargetGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        period: arena.Count = 1,
        growth: arena.Positive = 2.0,
    ) -> None:
        super().__init__(period, growth)
        self.n_outcomes, self.first = game.n_outcomes, int(rng.integers(game.n_outcomes))

    def choose(self) -> int:
        return (self.first + self.phase()) % self.n_outcomes
