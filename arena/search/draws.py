"""Random parts of attacks, each spread over all its scales."""

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from arena.attacks.moves import Moves
from arena.attacks.script import AFTER_SAME, LARGEST, MOST_RECALL, Attack, Move, Phase, Sight, Step, tidy
from arena.players import Vector
from arena.search.clues import Clues

Item = TypeVar("Item")
HERO, RIVAL, REST = range(3)


class Draws:
    def __init__(
        self, rng: np.random.Generator, moves: Moves, horizon: int, sights: Sequence[Sight], clues: Clues
    ) -> None:
        self.rng, self.moves, self.horizon, self.sights, self.clues = rng, moves, horizon, sights, clues

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def index(self, count: int) -> int:
        return int(self.rng.random() * count)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.index(len(items))]

    def scale(self, low: float, high: float) -> float:
        return math.exp(self.rng.uniform(math.log(low), math.log(max(low, high))))

    def length(self, most: float) -> int:
        if self.clues.landmarks and self.chance(0.15):
            return max(1, self.pick(self.clues.landmarks) // self.pick((1, 1, 2, 3)))
        return int(self.scale(1, most + 1))

    def moment(self) -> int:
        """A round at which to change phase."""
        if self.clues.landmarks and self.chance(0.25):
            return self.pick(self.clues.landmarks)
        return int(
            self.scale(1, self.horizon) if self.chance(0.45) else 1 + 0.8 * self.rng.random() * self.horizon
        )

    def level(self) -> float:
        """From 0 to 1, and often at or near the ends or the middle."""
        tiny, any_level = self.scale(1e-3, 0.2), self.rng.random()
        return self.pick(
            (0, 0, 0, 1, 1, 1, 0.5, 0.5, tiny, 1 - tiny, 0.5 - tiny, 0.5 + tiny, *[any_level] * 3)
        )

    def gap(self) -> tuple[float, float]:
        """Two levels, the lower first."""
        if self.chance(0.5):
            first, second = self.level(), self.level()
            return min(first, second), max(first, second)
        width = self.scale(min(0.1, 0.2 / math.sqrt(self.horizon)), 1)
        low = self.pick((0.0, 0.5, 1.0, self.rng.random())) * (1 - width)
        return low, low + width

    def move(self, levels: Vector) -> Move:
        low = self.moves.low
        return tuple((low + (1 - low) * np.clip(levels, 0, 1)).tolist())

    def hero(self, attack: Attack) -> int:
        """The coordinate that an attack keeps lowest. Among losses, that is the best action."""
        rounds = attack.rounds_of_moves()
        return int(np.dot(list(rounds.values()), list(rounds)).argmin())

    def pair(self, hero: int | None = None) -> tuple[Move, Move, int]:
        """The cash, which favours a hero over its rivals; the bait, which does the opposite; and the hero."""
        size, style = self.moves.size, self.rng.random()
        hero = self.index(size) if hero is None else hero
        roles = np.full(size, RIVAL)
        if style < (0.5 if self.moves.plays == "outcomes" else 0.25):
            roles[:] = REST
            roles[(hero + 1 + self.index(size - 1)) % size] = RIVAL
        elif style < (0.35 if self.moves.plays == "losses" else 0.75):
            roles = self.rng.integers(self.pick((2, 3)), size=size)
        roles[hero] = HERO
        rest = (
            {"losses": 1.0, "outcomes": 0.0, "costs": 0.5}[self.moves.plays]
            if self.chance(0.7)
            else self.level()
        )
        cash = (0.0, 1.0) if self.chance(0.65) else self.gap()
        bait = (1.0, 0.0) if self.chance(0.45) else self.gap()[::-1]
        baits = np.array([*bait, rest])[roles]
        if self.chance(0.12):  # A bait need not mirror the cash.
            baits = np.array([self.pick(bait) for _ in range(size)])
        return self.move(np.array([*cash, rest])[roles]), self.move(baits), hero

    def any_move(self, attack: Attack) -> Move:
        if self.chance(0.15):
            return self.move(np.array([self.level() for _ in range(self.moves.size)]))
        cash, bait, _ = self.pair(self.hero(attack) if self.chance(0.7) else None)
        return self.pick((cash, bait))

    def sight(self) -> dict[str, Any]:
        """What an attack sees, and how it averages that."""
        sees, recall = self.pick(self.sights), 1
        window = (
            1 if self.chance(0.85 if sees == "forecast" else 0.3) else int(self.scale(2, self.horizon / 3))
        )
        if sees == "actions" and self.chance(0.4 if self.clues.periods else 0.2):
            recall = self.pick(
                (*self.clues.periods * 2, self.length(40), AFTER_SAME if self.moves.plays != "costs" else 2)
            )
            window = self.pick((1, 1, int(self.scale(2, 30))))
        return {"sees": sees, "window": window, "recall": min(recall, MOST_RECALL)}

    def share(self) -> float:
        """A level of the learner's play."""
        small = self.scale(0.3 / self.horizon, 0.5)
        share = self.pick((small, small, small, self.rng.random(), self.rng.random(), 1 - small))
        return self.moves.low + (1 - self.moves.low) * share

    def watched(self, hero: int) -> int:
        """A coordinate of the learner's play."""
        if self.chance(0.12):
            return LARGEST
        return (
            hero
            if self.moves.plays != "outcomes" and self.chance(0.85)
            else self.index(len(self.moves.units))
        )

    def attack(self, *phases: Phase) -> Attack:
        return tidy(Attack(self.moves.plays, self.horizon, phases, **self.sight()))


def held(move: Move, until: int = 0) -> Phase:
    return Phase((Step(move),), until)
