"""The oracles. A decision set reaches them as one vector: its kind, its dimension, the greatest ℓ1 length
of its points, and then its own numbers.

A graph's numbers are its count of nodes, then each edge's tail, head and coordinate, sorted by head.
Nodes are in topological order, from the source to the sink.
"""

import math

import numpy as np

from arena.kernels import Kernel, Matrix, call_python
from arena.players import Vector
from arena.referee.sampling import mass_tolerance

CUBE, BALL, SIMPLEX, SUBSETS, PATHS, POINTS, OWN = range(7)
HEADER = 3
SLACK = 1e-6
"""How far float32 rounding may take a point out of its set, or a cost beyond 1."""


def _check(decisions: Vector, vector: Vector) -> None:
    if len(decisions) < HEADER or len(vector) != decisions[1]:
        raise ValueError("the vector must have one entry for each coordinate of the decision set")


@Kernel
def best_point(decisions: Vector, costs: Vector) -> Vector:
    """A point of least cost. Ties go to the earlier choice, and on the cube to +1."""
    _check(decisions, costs)
    kind, d, numbers = decisions[0], len(costs), decisions[HEADER:]
    point, finite = np.zeros(d), True
    for i in range(d):
        finite &= abs(costs[i]) < 1e300
    if not finite:
        raise ValueError("the costs must be finite")
    if kind == CUBE:
        for i in range(d):
            point[i] = -1.0 if costs[i] > 0 else 1.0
    elif kind == BALL:
        squares, largest = 0.0, 0.0
        for i in range(d):
            largest = max(largest, abs(costs[i]))
        for i in range(d):
            point[i] = -costs[i] / largest if largest else 1.0
            squares += point[i] ** 2
        for i in range(d):
            point[i] /= math.sqrt(squares)
    elif kind in (SIMPLEX, SUBSETS):
        _cheapest(costs, int(numbers[0]), point)
    elif kind == PATHS:
        _shortest_path(numbers, costs, point)
    elif kind == POINTS:
        least, choice = math.inf, 0
        for start in range(0, len(numbers), d):
            cost = 0.0
            for i in range(d):
                cost += costs[i] * numbers[start + i]
            if cost < least:
                least, choice = cost, start
        for i in range(d):
            point[i] = numbers[choice + i]
    else:
        for i in range(d):
            point[i] = costs[i]
        call_python(int(numbers[0]), point.ctypes.data, 1.0 * d)
    return point


def _cheapest(costs: Vector, count: int, point: Vector) -> None:
    """Mark the `count` cheapest coordinates, by keeping them in order as they come."""
    chosen = np.empty(count + 1, np.int64)
    for i in range(len(costs)):
        place = min(i, count)
        while place > 0 and costs[chosen[place - 1]] > costs[i]:
            chosen[place] = chosen[place - 1]
            place -= 1
        chosen[place] = i
    for place in range(count):
        point[chosen[place]] = 1.0


def _shortest_path(graph: Vector, costs: Vector, point: Vector) -> None:
    nodes, edges = int(graph[0]), graph[1:]
    reach, via = np.empty(nodes), np.empty(nodes, np.int64)
    reach[0], last, least, choice = 0.0, 0, 0.0, 0
    for edge in range(len(edges) // 3):
        at = 3 * edge  # Unsigned indices spare a check for negative ones.
        tail, head, coordinate = int(edges[at]), int(edges[at + 1]), int(edges[at + 2])
        cost = reach[np.uint64(tail)] + costs[np.uint64(coordinate)]
        least = least if head == last else math.inf
        choice, least, last = at if cost < least else choice, min(cost, least), head
        reach[np.uint64(head)], via[np.uint64(head)] = least, choice
    node = nodes - 1
    while node:
        at = int(via[node])
        point[int(edges[at + 2])], node = 1.0, int(edges[at])


@Kernel
def least_costs(decisions: Vector, costs: Matrix) -> Vector:
    """The least costs·x over the set, for each row."""
    least = np.zeros(len(costs))
    for row in range(len(costs)):
        point = best_point(decisions, costs[row])
        for i in range(len(point)):
            least[row] += costs[row, i] * point[i]
    return least


@Kernel
def largest_cost(decisions: Vector, costs: Vector) -> float:
    """The largest |costs·x| over the set."""
    opposite = np.empty(len(costs))
    for i in range(len(costs)):
        opposite[i] = -costs[i]
    cheapest, dearest = best_point(decisions, costs), best_point(decisions, opposite)
    low, high = 0.0, 0.0
    for i in range(len(costs)):
        low, high = low + costs[i] * cheapest[i], high + costs[i] * dearest[i]
    return max(-low, high)


@Kernel
def holds(decisions: Vector, point: Vector) -> bool:
    _check(decisions, point)
    kind, d, numbers = decisions[0], len(point), decisions[HEADER:]
    if kind == PATHS:
        return _is_path(numbers, point)
    total, squares, least, largest, binary = 0.0, 0.0, math.inf, 0.0, True
    for i in range(d):
        total, squares = total + point[i], squares + point[i] ** 2
        least, largest = min(least, point[i]), max(largest, abs(point[i]))
        binary &= (point[i] == 0) | (point[i] == 1)
    if not squares < math.inf:
        return False
    if kind in (CUBE, BALL):
        return (largest if kind == CUBE else math.sqrt(squares)) <= 1 + SLACK
    if kind == SIMPLEX:
        return least >= -SLACK / d and abs(total - 1) <= mass_tolerance(d)
    if kind == SUBSETS:
        return binary and total == numbers[0]
    if kind == OWN:
        return call_python(int(numbers[1]), point.ctypes.data, 1.0 * d) == 1
    for start in range(0, len(numbers), d):
        i = 0
        while i < d and (point[i] == numbers[start + i] or point[i] == np.float32(numbers[start + i])):
            i += 1
        if i == d:
            return True
    return False


def _is_path(graph: Vector, point: Vector) -> bool:
    """The edges come in order, so a path's are met one after another."""
    edges, node, length = graph[1:], 0.0, 0
    for at in range(0, len(edges), 3):
        if edges[at] == node and point[np.uint64(edges[at + 2])] == 1:
            node, length = edges[at + 1], length + 1
    for i in range(len(point)):
        length -= point[i] != 0
    return node == graph[0] - 1 and length == 0
