"""Euclidean projections. A target reaches them as one vector: its kind, its dimension, then its numbers."""

import math
from typing import Any

import numpy as np

from arena.kernels import Kernel, Matrix, allocates_nothing, call_python
from arena.players import Vector
from arena.vectors import add_multiple, copy_into, dot, each, over

BOX, BALL, HALF_SPACES, RAYS, POINTS, SIMPLEX, OWN = range(7)
EPSILON = 2.0**-52
PARALLEL = 1e-11
"""A unit normal this close to the span of others depends on them."""


@Kernel
def project(target: Vector, point: Vector) -> Vector:
    """The target's nearest point."""
    if len(target) < 2 or len(point) != target[1]:
        raise ValueError("the point must have one coordinate for each of the target's")
    kind, d, numbers = target[0], len(point), target[2:]
    if len(numbers) < (2 * d if kind == BOX else d + 1 if kind == BALL else 0) or d == 0:
        raise ValueError("that is not a target")
    nearest = np.empty(d)
    for i in range(d):
        if not abs(point[i]) < 1e150:
            raise ValueError("the point must be finite")
        nearest[i] = point[i]
    if kind == BOX:
        for i in range(d):
            nearest[i] = min(max(point[i], numbers[i]), numbers[d + i])
    elif kind == BALL:
        length = _distance(point, numbers)
        for i in range(d if length > numbers[d] else 0):
            nearest[i] = numbers[i] + (point[i] - numbers[i]) * (numbers[d] / length)
    elif kind == SIMPLEX:
        _onto_simplex(nearest)
    elif kind == OWN:
        call_python(int(numbers[0]), nearest.ctypes.data, 1.0 * d)
    elif kind == POINTS:
        points = numbers.reshape((len(numbers) // d, d))
        _keep_if_inside(point, nearest, _combine(nearest_mixture(points, point), points, nearest))
    else:
        m = len(numbers) // (d + 1)
        nearest = onto_half_spaces(numbers[: m * d].reshape((m, d)), numbers[m * d :], point)[0]
        if kind == RAYS:  # The half-spaces were those of the polar cone.
            for i in range(d):
                nearest[i] = point[i] - nearest[i]
            _keep_if_inside(point, nearest, math.sqrt(dot(point, point)))
    return nearest


@Kernel
def project_each(target: Vector, points: Matrix) -> Vector:
    nearest = np.empty(points.shape)
    for k in range(len(points)):
        copy_into(nearest[k], project(target, points[k]))
    return nearest


@Kernel
def nearest_mixture(points: Matrix, goal: Vector) -> Vector:
    """The weights of the mixture of `points` that is nearest to `goal`.

    They are proportional to those of the point of the cone over (points − goal, 1) nearest to (0, 1).
    """
    n, d = points.shape
    if n == 0 or len(goal) != d:
        raise ValueError("the points and the goal must have one dimension")
    rays, lengths, apex = np.empty((n, d + 1)), np.empty(n), np.zeros(d + 1)
    reach = math.inf  # The nearest point sets the unit, so that far ones cannot blur the near.
    for k in range(n):
        lengths[k] = _distance(points[k], goal)
        reach = min(reach, max(lengths[k], 1e-150))
    for k in range(n):
        lengths[k] = math.hypot(lengths[k], reach)
        for i in range(d):
            rays[k, i] = (points[k, i] - goal[i]) / lengths[k]
        rays[k, d] = reach / lengths[k]
    apex[d] = 1.0
    weights, mass = onto_half_spaces(rays, np.zeros(n), apex)[1], 0.0
    for k in range(n):
        weights[k] /= lengths[k]
        mass += weights[k]
    for k in range(n):
        weights[k] /= mass
    return weights


@Kernel
def onto_half_spaces(normals: Matrix, offsets: Vector, point: Vector) -> tuple[Vector, Vector]:
    """The nearest point of {z: normals·z ≤ offsets}, for unit normals, and each row's multiplier.

    This is Goldfarb and Idnani's dual active-set method, which needs no interior. A row that
    contradicts the active ones is passed over, so for an empty set the result violates a row.
    """
    m, d = normals.shape
    if len(offsets) != m or len(point) != d:
        raise ValueError("the normals, the offsets and the point must fit together")
    most = min(m, d)
    # Vectors share their memory, since an allocation takes as long as a step.
    vectors, rows = np.zeros(d + 2 * m + most), np.empty((2 * most + 2, d))
    _solve_active_set(normals, offsets, point, vectors, rows, np.empty(most + 1, np.int64))
    return vectors[:d], vectors[d : d + m]


@allocates_nothing
def _solve_active_set(
    normals: Matrix, offsets: Vector, point: Vector, vectors: Vector, rows: Matrix, active: Any
) -> None:
    (m, d), most = normals.shape, len(active) - 1
    nearest, multipliers, settled = vectors[:d], vectors[d : d + m], vectors[d + m : d + 2 * m]
    shares = vectors[d + 2 * m :]
    # An orthonormal basis of the active normals, and each one's coordinates in it. Last is the newcomer.
    basis, triangle = rows[: most + 1], rows[most + 1 :]
    copy_into(nearest, point)
    count = 0
    for _ in range(100 + 10 * (m + d)):
        row, excess = _most_violated(normals, offsets, point, nearest, settled)
        if row < 0:
            return
        settled[row] = 1
        while True:
            length = _orthogonalise(normals[row], basis, triangle, count)
            full = excess / length**2 if length > PARALLEL and count < most else math.inf
            step, dropped = full, -1
            for k in range(count - 1, -1, -1):
                share = triangle[count, k]
                for later in range(k + 1, count):
                    share -= triangle[later, k] * shares[later]
                shares[k] = share / triangle[k, k]
                if shares[k] > PARALLEL and multipliers[active[k]] < step * shares[k]:
                    step, dropped = multipliers[active[k]] / shares[k], k
            if step == math.inf:
                break
            for k in range(count):
                multipliers[active[k]] = max(multipliers[active[k]] - step * shares[k], 0.0)
            multipliers[row] += step
            if full < math.inf:
                excess = max(excess - step * length**2, 0.0)
                add_multiple(nearest, -step * length, basis[count])
            if dropped < 0:
                active[count], triangle[count, count] = row, length
                count += 1
                break
            multipliers[active[dropped]], settled[active[dropped]] = 0.0, 0
            count -= 1
            for k in range(dropped, count):
                active[k] = active[k + 1]
                triangle[k, k] = _orthogonalise(normals[active[k]], basis, triangle, k)
    raise ArithmeticError("a projection is too ill-conditioned to compute")


def _onto_simplex(point: Vector) -> None:
    """Michelot's method: lower all by the level at which those still above it sum to 1."""
    level = -math.inf
    while True:
        total, count = -1.0, 0
        for i in range(len(point)):
            if point[i] > level:
                total, count = total + point[i], count + 1
        if not total / count > level:
            break
        level = total / count
    for i in range(len(point)):
        point[i] = max(point[i] - level, 0.0)


def _most_violated(
    normals: Matrix, offsets: Vector, point: Vector, nearest: Vector, settled: Vector
) -> tuple[int, float]:
    """The row violated most, by more than rounding, or −1."""
    worst, row = 0.0, -1
    for k in range(len(offsets)):
        if not settled[k]:
            excess = dot(normals[k], nearest) - offsets[k]
            if excess > worst:
                size = abs(offsets[k])
                for i in range(len(point)):
                    size += abs(normals[k, i]) * (abs(point[i]) + abs(nearest[i]))
                if excess > 4 * EPSILON * size:
                    worst, row = excess, k
    return row, worst


def _orthogonalise(normal: Vector, basis: Matrix, triangle: Matrix, count: int) -> float:
    """Write the next basis vector and the normal's coordinates. Returns the length that was left."""
    rest = basis[count]
    copy_into(rest, normal)
    for k in range(count):
        triangle[count, k] = 0.0
    length = 1.0
    for _ in range(2):  # A second pass restores orthogonality after cancellation.
        for k in range(count):
            along = dot(basis[k], rest)
            triangle[count, k] += along
            add_multiple(rest, -along, basis[k])
        length = math.sqrt(dot(rest, rest))
        if length > 0.7:
            break
    if length > 0:
        each(rest, over, rest, length)
    return length


def _distance(point: Vector, other: Vector) -> float:
    total = 0.0
    for i in range(len(point)):
        total += (point[i] - other[i]) ** 2
    return math.sqrt(total)


def _keep_if_inside(point: Vector, nearest: Vector, size: float) -> None:
    """Undo a move that is only the rounding of numbers of this size."""
    if _distance(point, nearest) <= 32 * EPSILON * size:
        copy_into(nearest, point)


def _combine(weights: Vector, points: Matrix, out: Vector) -> float:
    """Write the mixture, and return the mean length of what was mixed."""
    size = 0.0
    out.fill(0.0)
    for k in range(len(weights)):
        if weights[k] > 0:
            size += weights[k] * math.sqrt(dot(points[k], points[k]))
            add_multiple(out, weights[k], points[k])
    return size
