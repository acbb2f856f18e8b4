"""Zero-sum matrix games, by a dense simplex method whose every answer is checked."""

import math

import numpy as np

from arena.kernels import Kernel, Matrix, allocates_nothing
from arena.players import Vector
from arena.vectors import add_multiple, affine, dot, each

EXACT, USABLE = 1e-14, 1e-7
"""Duality gaps, relative to the entries, that end the search and that may be returned."""
ATTEMPTS = 12


@Kernel
def solve_matrix(losses: Matrix) -> tuple[float, Vector, Vector]:
    """The value min_x max_y x·losses·y, the row player's x, who minimises, and the column player's y."""
    n_rows, n_columns = losses.shape
    if n_rows == 0 or n_columns == 0:
        raise ValueError("a matrix game needs a row and a column")
    memory = np.zeros((n_rows + 4) * (n_columns + 4))  # An allocation takes as long as a small game.
    return _solve(losses, memory), memory[:n_rows], memory[n_rows : n_rows + n_columns]


@allocates_nothing
def _solve(losses: Matrix, memory: Vector) -> float:
    """Returns the value, and leaves the two strategies at the start of the memory."""
    n_rows, n_columns = losses.shape
    x, y, work = memory[:n_rows], memory[n_rows : n_rows + n_columns], memory[n_rows + n_columns :]
    upper, lower, least, most = _best_pure(losses, x, y)
    floor, pure_gap = lower, upper - lower
    enough = EXACT * max(1.0, min(n_rows, n_columns) / 20) ** 2  # Rounding builds up over the pivots.
    for attempt in range(ATTEMPTS):
        if upper - lower <= enough * (pure_gap + abs(upper)):
            break
        # At first the unit is the pure strategies' gap, beside which unused entries may be huge.
        unit = max(pure_gap, 1e-100 * (most - least)) if attempt % 4 < 2 else most - least
        mixtures, tableau = work[: n_rows + n_columns], work[n_rows + n_columns :]
        row, column = mixtures[:n_rows], mixtures[n_rows:]
        if attempt % 2 == 0:
            _simplex(losses, floor, unit, attempt // 4, tableau, row, column)
        else:  # The same game from the other side.
            _simplex(losses.T, floor + pure_gap, -unit, attempt // 4, tableau, column, row)
        upper = _keep_better(losses, 1.0, row, x, upper)
        lower = -_keep_better(losses.T, -1.0, column, y, -lower)
    if upper - lower > USABLE * (most - least) + 8 * EXACT * abs(upper):
        raise ArithmeticError("a matrix game is too ill-conditioned to solve")
    return lower + (upper - lower) / 2


def _best_pure(losses: Matrix, x: Vector, y: Vector) -> tuple[float, float, float, float]:
    """Write each side's safest action. Returns what they guarantee, and the least and greatest entry."""
    n_rows, n_columns = losses.shape
    upper, lower, least, most, row, column = math.inf, -math.inf, math.inf, -math.inf, 0, 0
    for i in range(n_rows):
        worst = -math.inf
        for j in range(n_columns):
            if not abs(losses[i, j]) < 1e300:
                raise ValueError("a matrix game needs finite entries")
            worst = max(worst, losses[i, j])
        most = max(most, worst)
        if worst < upper:
            upper, row = worst, i
    for j in range(n_columns):
        worst = math.inf
        for i in range(n_rows):
            worst = min(worst, losses[i, j])
        least = min(least, worst)
        if worst > lower:
            lower, column = worst, j
    x[row] = y[column] = 1.0
    return upper, lower, least, most


def _keep_better(losses: Matrix, sign: float, weights: Vector, best: Vector, guarantee: float) -> float:
    """Replace `best` by the normalised weights if their worst loss is smaller. Returns the smaller."""
    mass = 0.0
    for i in range(len(weights)):
        mass += weights[i]
    if not 0 < mass < math.inf:
        return guarantee
    worst = -math.inf
    for j in range(losses.shape[1]):
        loss = 0.0
        for i in range(len(weights)):
            loss += weights[i] * losses[i, j]
        worst = max(worst, sign * loss / mass)
    if worst >= guarantee:
        return guarantee
    for i in range(len(weights)):
        best[i] = weights[i] / mass
    return worst


def _simplex(
    losses: Matrix, floor: float, unit: float, caution: int, work: Vector, x: Vector, y: Vector
) -> None:
    """Maximise Σx subject to x·((losses − floor)/unit + 1) ≤ 1, and write x and its dual, unnormalised.

    The tableau has a line for each variable outside the basis, and the right-hand side last.
    """
    n, m = losses.shape
    width = m + 1
    table, labels = work[: (n + 1) * width], work[(n + 1) * width :]
    for i in range(n):
        for j in range(m):
            table[i * width + j] = (losses[i, j] - floor) / unit + 1
        table[i * width + m] = -1.0
    for j in range(m):
        table[n * width + j] = 1.0
    table[n * width + m] = 0.0
    for k in range(n + m):
        labels[k] = k
    smallest_pivot, slack = (1e-11, 1e-15) if caution == 0 else (1e-8, 1e-11 if caution == 1 else 1e-9)
    for _ in range(50 + 20 * (n + m)):
        entering = _steepest(table, n, m, slack)
        leaving = -1 if entering < 0 else _blocking(table, n, m, entering, smallest_pivot, slack)
        if leaving < 0:
            break
        _pivot(table, n, m, entering, leaving)
        labels[entering], labels[n + leaving] = labels[n + leaving], labels[entering]
    for k in range(n + m):
        label = int(labels[k])
        if label < n:
            x[label] = max(table[n * width + k - n], 0.0) if k >= n else 0.0
        else:
            y[label - n] = max(table[k * width + m], 0.0) if k < n else 0.0


def _steepest(table: Vector, n: int, m: int, slack: float) -> int:
    """The variable that gains most for the length of its edge. Near-ties go to the first."""
    best, choice = 0.0, -1
    for i in range(n):
        cost = table[i * (m + 1) + m]
        if cost < -slack:
            edge = table[i * (m + 1) : i * (m + 1) + m]
            length = 1 + dot(edge, edge)
            if cost * cost > best * length:
                best, choice = cost * cost / length * (1 + 1e-9), i
    return choice


def _blocking(table: Vector, n: int, m: int, entering: int, smallest_pivot: float, slack: float) -> int:
    """Harris's ratio test: of the constraints that block within `slack`, the one with the largest pivot."""
    line, sides = entering * (m + 1), n * (m + 1)
    step, best, choice = math.inf, smallest_pivot, -1
    for j in range(m):
        if table[line + j] > smallest_pivot:
            step = min(step, (max(table[sides + j], 0.0) + slack) / table[line + j])
    for j in range(m):
        if table[line + j] > best and table[sides + j] <= step * table[line + j]:
            best, choice = table[line + j] * (1 + 1e-9), j
    if choice >= 0:
        table[sides + choice] = max(table[sides + choice], 0.0)
    return choice


def _pivot(table: Vector, n: int, m: int, entering: int, leaving: int) -> None:
    width = m + 1
    line = table[entering * width : (entering + 1) * width]
    inverse = 1 / line[leaving]
    for i in range(n + 1):
        if i != entering:
            other = table[i * width : (i + 1) * width]
            factor = other[leaving] * inverse
            add_multiple(other, -factor, line)
            other[leaving] = factor
    each(line, affine, line, -inverse, 0.0)
    line[leaving] = inverse
