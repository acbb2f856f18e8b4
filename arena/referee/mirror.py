"""The loop of self-play, in which both seats hold a learner."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from arena.compiler.native import call, handle_signals, kernel
from arena.errors import Foul
from arena.players import Vector
from arena.referee.clock import LEARNER, ROUND, TURN, Clock
from arena.referee.loop import PORT, Port
from arena.referee.protocol import FINE, WRONG_VALUES
from arena.referee.sampling import draw, explain_distribution
from arena.referee.table import explain

COLUMN_FAULT = 16
"""Added to a fault that is the column player's."""


def _take(port: Port, sums: Vector, latest: Vector, weight: float) -> int:
    """Have a player move, and record its strategy."""
    fault = call(port.moves, port.moves_blocks[0], 0, 0.0)
    if fault:
        return fault
    play = port.move[0]
    legal, mass, _ = draw(play, 0.0)
    if not legal:
        return WRONG_VALUES
    for i in range(len(latest)):
        latest[i] = play[i] / mass
        sums[i] += weight * latest[i]
    return FINE


def _show(port: Port, table: Vector, strategy: Vector, support: NDArray[np.int64]) -> None:
    """Hand a player its losses against a strategy. Only the rows played are read, four at a time."""
    losses, count = port.given[0], 0
    for i in range(len(strategy)):
        support[count] = i
        count += strategy[i] > 1e-200  # Smaller weights would make subnormal numbers, which are slow.
    losses.fill(0.0)
    for at in range(0, count - 3, 4):
        i, j, k, m = support[at], support[at + 1], support[at + 2], support[at + 3]
        a, b, c, d = table[i], table[j], table[k], table[m]
        p, q, r, s = strategy[i], strategy[j], strategy[k], strategy[m]
        for action in range(len(losses)):
            losses[action] += (p * a[action] + q * b[action]) + (r * c[action] + s * d[action])
    for at in range(count - count % 4, count):
        a, p = table[support[at]], strategy[support[at]]
        for action in range(len(losses)):
            losses[action] += p * a[action]
    for action in range(len(losses)):
        losses[action] = min(losses[action], 1.0)
    call(port.observes, port.observes_blocks[0], 0, 0.0)


def _play_iterations(
    row: Port,
    column: Port,
    losses: tuple[Vector, Vector],
    rules: tuple[bool, bool],
    tally: Vector,
    support: NDArray[np.int64],
    progress: NDArray[np.int64],
    start: int,
    stop: int,
) -> int:
    alternate, linear = rules
    n, both = row.move.size, row.move.size + column.move.size
    x, y = tally[both : both + n], tally[both + n :]
    for t in range(start, stop):
        progress[ROUND], weight = t + 1, t + 1.0 if linear else 1.0
        fault = _take(row, tally[:n], x, weight)
        if fault:
            return fault
        if alternate and t > 0:  # The column player's last move is judged against this new strategy.
            _show(column, losses[1], x, support)
        fault = _take(column, tally[n:both], y, weight)
        if fault:
            return fault + COLUMN_FAULT
        _show(row, losses[0], y, support)
        if not alternate:
            _show(column, losses[1], x, support)
        if t & 15 == 0:
            handle_signals()
    return FINE


@cache
def compiled_mirror() -> Callable[..., int]:
    table, words = types.Array(types.float64, 2, "C", readonly=True), types.int64[::1]
    shared = types.UniTuple(table, 2), types.UniTuple(types.boolean, 2), types.float64[::1], words, words
    loop: Any = kernel(_play_iterations, (PORT, PORT, *shared, types.int64, types.int64)).entry_point
    return loop


class MirrorTable:
    """Two seated copies of a learner, on a `MatrixGame`."""

    def __init__(self, game: Any, row: Port, column: Port, clock: Clock) -> None:
        self._ports, self._played = (row, column), 0
        self.tally = np.zeros(2 * sum(game.payoff.shape))
        rules, support = (game.alternate, game.averaging == "linear"), np.zeros(len(self.tally), np.int64)
        self._arguments = (row, column, game.losses, rules, self.tally, support, clock.progress)
        clock.progress[TURN] = LEARNER

    def play_to(self, stop: int) -> Vector:
        """Returns the tally after this many iterations. An illegal move raises `Foul`."""
        side, fault = divmod(compiled_mirror()(*self._arguments, self._played, stop), COLUMN_FAULT)
        if fault:
            reason = explain(fault, self._ports[side].move[0], explain_distribution)
            raise Foul(f"was the {('row', 'column')[side]} player, and {reason}")
        self._played = stop
        return self.tally
