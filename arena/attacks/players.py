"""The adversaries that run an attack: one class for each thing that an attack can see."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from arena.attacks.moves import Moves
from arena.attacks.script import Attack
from arena.errors import Decline
from arena.players import Adversary, CostAdversary, LossAdversary, OutcomeAdversary, Vector, compiled
from arena.tracks import all_tracks

# The columns of a table of phases, and of one of steps.
UNTIL, FIRST, COUNT, PERIOD, GROWTH = range(5)
ROUNDS, RANDOM, WATCH, AT, ABOVE, LEVEL, ORDER, SPARE, NOISE, DRIFTS = range(10)
_CODES, PLAY = {"": 0, "play": 1, "lag": 2, "totals": 2}, 1
NEVER = 1e18


def _fitting_moves(game: Any, attack: Attack) -> Moves:
    moves: Moves = all_tracks()[game.track].moves(game)
    size = len((attack.tree[0] if attack.tree else attack.phases[0].steps[0]).move)
    if (attack.plays, size) != (moves.plays, moves.size):
        raise Decline(f"it plays {size} {attack.plays}, and the game has {moves.size} {moves.plays}")
    if any(step.watch == "play" and step.at >= len(moves.units) for step in attack.steps()) or any(
        len(node.after) != len(moves.units) for node in attack.tree
    ):
        raise Decline(f"it is not for a learner with {len(moves.units)} actions")
    return moves


@lru_cache(maxsize=8)
def _tables(game: Any, horizon: int, attack: Attack) -> tuple[Moves, Vector, Vector, Vector]:
    """The game's moves; a row for each phase; a row for each step; and each step's first and last move."""
    moves, first, phases = _fitting_moves(game, attack), 0, []
    attack = attack.at_horizon(horizon)
    for phase in attack.phases:
        phases.append((phase.until, first, len(phase.steps), phase.period, phase.growth))
        first += len(phase.steps)
    steps = [
        (
            s.rounds,
            s.random,
            _CODES[s.watch],
            s.at,
            s.above,
            s.level,
            _CODES[s.order],
            -1 if s.spare is None else s.spare,
            s.noise,
            bool(s.drift),
        )
        for s in attack.steps()
    ]
    pairs = [(step.move, step.drift or step.move) for step in attack.steps()]
    legal = {move: moves.legal(np.array(move, np.float64)) for move in {m for pair in pairs for m in pair}}
    table = np.array(phases, np.float64)
    table[-1, UNTIL] = horizon
    return moves, table, np.array(steps, np.float64), np.array([[legal[a], legal[b]] for a, b in pairs])


class Scripted(Adversary):
    def __init__(self, game: Any, horizon: int, rng: np.random.Generator, *, attack: Attack) -> None:
        moves, self.phases, self.steps, self.ends = _tables(game, horizon, attack)
        self.rng, self.noise, self.weights = rng, moves.noise.astype(np.float64), 1 / moves.units
        self.rate = 1 / attack._replace(phases=()).at_horizon(horizon).window
        self.play = np.full(len(moves.units), 0.0 if moves.plays == "costs" else 1 / len(moves.units))
        self.move, self.totals, self.ranking = (
            np.zeros(moves.size),
            np.zeros(moves.size),
            np.arange(moves.size),
        )
        self.recall, self.memories = attack.recall, np.tile(self.play, (attack.recall or len(self.play), 1))
        self.context, self.keys = 0, np.zeros(moves.size)
        self.round, self.phase, self.step = 0, -1, 0
        self.until, self.began, self.length, self.stretch = 0.0, 0.0, 0.0, 1.0

    def next_move(self) -> Vector:
        while self.round >= self.until:
            self.begin_phase()
        first, count = int(self.phases[self.phase, FIRST]), int(self.phases[self.phase, COUNT])
        for _ in range(count):
            if not self.step_is_over():
                break
            wraps = self.step + 1 == first + count
            if wraps:
                self.stretch = min(self.stretch * self.phases[self.phase, GROWTH], NEVER)
            self.begin_step(first if wraps else self.step + 1, 1.0 * self.round)
        self.write_move()
        self.round += 1
        return self.move

    def begin_phase(self) -> None:
        self.phase += 1
        self.until, self.stretch = self.phases[self.phase, UNTIL], 1.0
        period = self.phases[self.phase, PERIOD]
        self.begin_step(
            int(self.phases[self.phase, FIRST]), self.round - (self.round % period if period else 0.0)
        )
        while period and self.began + self.length <= self.round:
            self.begin_step(self.step + 1, self.began + self.length)

    def begin_step(self, step: int, began: float) -> None:
        self.step, self.began, length = step, began, self.steps[step, ROUNDS] * self.stretch
        if self.steps[step, RANDOM] and length > 1:
            length = 1 + np.floor(math.log1p(-self.rng.random()) / math.log1p(-1 / length))
        self.length = np.floor(length + 0.5) if length else NEVER

    def step_is_over(self) -> bool:
        step = self.step
        if self.round >= self.began + self.length:
            return True
        if not self.steps[step, WATCH]:
            return False
        values, at = self.play if self.steps[step, WATCH] == PLAY else self.totals, int(self.steps[step, AT])
        if at < 0:
            at = 0
            for i in range(len(values)):
                at = i if values[i] > values[at] else at
        least = math.inf if len(values) > 1 and self.steps[step, WATCH] != PLAY else 0.0
        for i in range(len(values) if least else 0):
            least = least if i == at else min(least, values[i])
        return bool((values[at] - least >= self.steps[step, LEVEL]) == (self.steps[step, ABOVE] > 0))

    def write_move(self) -> None:
        step, along = self.step, 0.0
        if self.steps[step, DRIFTS]:
            rounds = self.length if self.length < NEVER else self.until - self.began
            along = min(1.0, (self.round - self.began) / max(rounds - 1, 1.0))
        order, noise = self.steps[step, ORDER], self.steps[step, NOISE]
        if order:
            self.rank(self.play if order == PLAY else self.totals, -1.0 if order == PLAY else 1.0)
        for place in range(len(self.move)):
            start, end = self.ends[step, 0, place], self.ends[step, 1, place]
            value, i = _between(start, end, along), self.ranking[place] if order else place
            if noise and self.noise.shape[1]:
                low, high = self.noise[0, i], self.noise[1, i]
                value = _between(
                    value, high if low + self.rng.random() * (high - low) < value else low, noise
                )
            self.move[i] = value
            self.totals[i] += value

    def rank(self, values: Vector, sign: float) -> None:
        """An insertion sort, since the order barely changes. Of equals, the lower index is first."""
        ranking, spare, keys = self.ranking, self.steps[self.step, SPARE], self.keys
        for i in range(len(ranking)):
            keys[i] = math.inf if i == spare else sign * values[i]
        for end in range(1, len(ranking)):
            moved, place = ranking[end], end
            while place and (keys[ranking[place - 1]], ranking[place - 1]) > (keys[moved], moved):
                ranking[place] = ranking[place - 1]
                place -= 1
            ranking[place] = moved

    def see(self, i: int, value: float) -> None:
        # The tiny term keeps the average from becoming a subnormal number, which is slow.
        self.play[i] = (1 - self.rate) * self.play[i] + self.rate * value * self.weights[i] + 1e-200

    def turn_to(self, context: int) -> None:
        """Put the average by, and take up the one for rounds like the next."""
        for i in range(len(self.play) if context != self.context else 0):
            self.memories[self.context, i], self.play[i] = self.play[i], self.memories[context, i]
        self.context = context

    def see_all(self, play: Vector) -> None:
        for i in range(len(play)):
            self.see(i, play[i])


def _between(start: float, end: float, share: float) -> float:
    """Never outside the two, whatever the rounding."""
    return min(max(start + share * (end - start), min(start, end)), max(start, end))


class _Unseeing(Scripted):
    def choose(self) -> Vector:
        return self.next_move()


@compiled
class Blind(_Unseeing, LossAdversary, OutcomeAdversary, CostAdversary):
    pass


@compiled
class SeesActions(_Unseeing, LossAdversary, OutcomeAdversary):
    def observe(self, action: int) -> None:
        for i in range(len(self.play)):
            self.see(i, 1.0 if i == action else 0.0)
        self.turn_to(self.round % self.recall if self.recall else action)


@compiled
class SeesPoints(_Unseeing, CostAdversary):
    def observe(self, point: Vector) -> None:
        self.see_all(point)
        self.turn_to(self.round % self.recall)


@compiled
class SeesForecast(Scripted, LossAdversary, OutcomeAdversary, CostAdversary):
    def choose(self, forecast: Vector) -> Vector:
        self.see_all(forecast)
        return self.next_move()


@compiled
class SeesCopysAction(SeesForecast):
    rehearses = True


@compiled
class SeesCopysForecast(SeesForecast):
    rehearses = "distribution"


@compiled
class Tree(LossAdversary, OutcomeAdversary):
    def __init__(self, game: Any, horizon: int, rng: np.random.Generator, *, attack: Attack) -> None:
        (self.moves, self.after), self.node = _nodes(game, attack), 0

    def choose(self) -> Vector:
        move: Vector = self.moves[self.node]
        return move

    def observe(self, action: int) -> None:
        self.node = self.after[self.node, action]


@lru_cache(maxsize=2)
def _nodes(game: Any, attack: Attack) -> tuple[Vector, Any]:
    legal = _fitting_moves(game, attack).legal
    moves = [legal(np.array(node.move, np.float64)) for node in attack.tree]
    return np.array(moves), np.array([node.after for node in attack.tree], np.int64)


def class_for(attack: Attack) -> type:
    if attack.tree:
        return Tree
    return {
        "nothing": Blind,
        "actions": SeesPoints if attack.plays == "costs" else SeesActions,
        "forecast": SeesForecast,
        "copy's action": SeesCopysAction,
        "copy's forecast": SeesCopysForecast,
    }[attack.sees]
