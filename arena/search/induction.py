"""Backward induction over all binary losses, outcomes or signs.

A node is a state of the learner with a position of the tally. Histories that agree in both are merged.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.attacks.script import Attack, Node, sequence
from arena.players import Vector
from arena.search.copies import Branches, Copies, Copy, Feedback, Uncopyable

MOST_STEPS, NUMBERS_PER_STEP = 400_000, 150
"""The work allowed, in rounds played by copies of the learner, and the tally entries that count as one."""
CHECKED_PATHS = 16
Indices = NDArray[np.int64]


class Infeasible(Exception):
    """The message continues "because"."""


class Solution(NamedTuple):
    value: float
    attack: Attack


class _Level(NamedTuple):
    """One round, by node, move and action."""

    chances: Vector
    gains: Vector
    children: Indices


def solve_exactly(copies: Copies, most_steps: float = MOST_STEPS) -> Solution:
    space, horizon = copies.track.moves(copies.game), copies.subject.horizon
    forecast = _Forecast(horizon, most_steps)
    forecast.check(space.n_corners * (1 + copies.sizes.tally / NUMBERS_PER_STEP), 0)
    corners = space.corners()
    moves = np.array([space.legal(corner) for corner in corners])
    first = copies.first()
    _check_signals(copies, first, moves)
    learners, pasts = [first], [()]
    owners, tallies, scores = np.zeros(1, np.int64), np.zeros((1, copies.sizes.tally)), np.zeros(1)
    levels, unit, before = [], 0.0, copies.steps
    for played in range(1, horizon + 1):
        if copies.draws_coins:
            raise Infeasible("it draws coins of its own. Search without --exact")
        branches = copies.branch(np.array([one.play for one in learners]), moves)
        chances = branches.chances[owners]
        node, move, action = np.nonzero(np.repeat(chances[:, None] > 0, len(moves), axis=1))
        reached = tallies[node] + branches.tallies[owners[node], move, action]
        shape = (len(owners), *branches.reals.shape[1:])
        level, after = _Level(chances, np.zeros(shape), np.zeros(shape, np.int32)), copies.scores(reached)
        level.gains[node, move, action] = after - scores[node]
        levels.append(level)
        if played < horizon:
            learners, pasts, heirs = _successors(copies, learners, pasts, branches, played)
            positions = copies.track.position(copies.game, reached)
            unit = unit or float(np.abs(positions).max()) * 2.0**-36
            owners = heirs[owners[node], move, action]
            kept, level.children[node, move, action] = _distinct(
                np.column_stack([owners, np.round(positions / (unit or 1))])
            )
            owners, tallies, scores = owners[kept], reached[kept], after[kept]
            numbers = len(owners) * level.gains[0].size * copies.sizes.tally
            steps = (copies.steps - before) / len(branches.chances) * len(learners) * (played + 1 < horizon)
            forecast.check(steps + numbers / NUMBERS_PER_STEP, played)
            before = copies.steps
    for at in np.linspace(0, len(learners) - 1, min(CHECKED_PATHS, len(learners))).astype(int):
        if not copies.is_faithful(learners[at], _unrolled(pasts[at])):
            raise Uncopyable
    value, choices = _induce(levels)
    return Solution(value, _policy(copies, levels, choices, [tuple(corner) for corner in corners.tolist()]))


class _Forecast:
    """Refuses as soon as the work so far, growing as a power of the round, would pass the limit."""

    def __init__(self, horizon: int, limit: float) -> None:
        self._horizon, self._limit, self._works = horizon, limit, list[float]()

    def check(self, work: float, played: int) -> None:
        """`work` is that of the next round."""
        self._works.append(work)
        done, left = sum(self._works), max(self._horizon - played - 2, 0)
        ahead = left * work
        if done > self._limit / 50 and played > 1 and work > self._works[-2] and left:
            power = 1 + min(50, math.log(work / self._works[-2]) / math.log((played + 1) / played))
            ahead = max(
                ahead,
                work
                * (played + 1)
                * (((played + 1 + left) / (played + 1)) ** min(power, 20) - 1)
                / power
                / 2,
            )
        if done + ahead > self._limit:
            raise Infeasible("the tree is too large. Shorten the horizon, or search without --exact")


def _check_signals(copies: Copies, first: Copy, moves: Vector) -> None:
    low, high = (copies.branch(first.play[None], moves, die).reals for die in (0.0, 1 - 1e-15))
    if (low != high).any():
        raise Infeasible("the game draws signals at random, which no adversary sees")


def _successors(
    copies: Copies, learners: list[Copy], pasts: list[Any], branches: Branches, played: int
) -> tuple[list[Copy], list[Any], Indices]:
    """The distinct learners a round later, a past for each, and which follows each branch."""
    numbers: dict[Any, int] = {}
    heirs, later, later_pasts = np.zeros(branches.reals.shape, np.int64), list[Copy](), []
    for at, learner in enumerate(learners):
        seen: dict[Feedback, int] = {}
        for action in np.flatnonzero(branches.chances[at]).tolist():
            for move in range(len(heirs[at])):
                if (feedback := copies.feedback(branches, at, move, action)) not in seen:
                    child = copies.after(learner, feedback, played)
                    seen[feedback] = numbers.setdefault((child.state, child.play.tobytes()), len(numbers))
                    if len(numbers) > len(later):
                        later.append(child)
                        later_pasts.append((pasts[at], feedback))
                heirs[at, move, action] = seen[feedback]
    return later, later_pasts, heirs


def _unrolled(past: Any) -> list[Feedback]:
    feedbacks = []
    while past:
        past, last = past
        feedbacks.append(last)
    return feedbacks[::-1]


def _distinct(rows: Vector) -> tuple[Indices, Indices]:
    """A representative of each distinct row, and each row's number among them."""
    order = np.lexsort(rows.T)
    starts = np.r_[True, (np.diff(rows[order], axis=0) != 0).any(axis=1)]
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = np.cumsum(starts) - 1
    return order[starts], numbers


def _induce(levels: list[_Level]) -> tuple[float, list[Indices]]:
    """The value, and the best move at each node of each round."""
    values, choices = np.zeros(1), []
    for level in reversed(levels):
        by_move = np.einsum("na,nma->nm", level.chances, level.gains + values[level.children])
        values = by_move.max(axis=1)
        choices.append(by_move.argmax(axis=1))
    return float(values[0]), choices[::-1]


def _policy(copies: Copies, levels: list[_Level], choices: list[Indices], corners: list[Any]) -> Attack:
    """A fixed sequence if the draws change no move, and otherwise a tree with equal subtrees shared."""
    plays, reached = copies.track.moves(copies.game).plays, [np.zeros(1, np.int64)]
    for level, best in zip(levels[:-1], choices, strict=False):
        nodes = reached[-1]
        reached.append(np.unique(level.children[nodes, best[nodes]][level.chances[nodes] > 0]))
    used = [np.unique(best[nodes]) for best, nodes in zip(choices, reached, strict=True)]
    if all(len(moves) == 1 for moves in used):
        return sequence(plays, [corners[moves[0]] for moves in used])
    shapes: dict[tuple[int, tuple[int, ...]], int] = {}
    below: dict[int, int] = {}
    for level, best, nodes in zip(levels[::-1], choices[::-1], reached[::-1], strict=True):
        here = {}
        for node in nodes.tolist():
            children, chances = level.children[node, best[node]], level.chances[node]
            children = np.where(chances > 0, children, children[chances.argmax()])
            after = tuple(below.get(child, -1) for child in children.tolist())
            here[node] = shapes.setdefault((int(best[node]), after), len(shapes))
        below = here
    last = len(shapes) - 1  # The root. It becomes node 0, and the leaves lead back to it.
    tree = [Node(corners[move], tuple((last - at) % len(shapes) for at in after)) for move, after in shapes]
    return Attack(plays, len(levels), tree=tuple(tree[::-1]))
