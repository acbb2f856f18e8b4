"""Small dense linear algebra for compiled learners."""

from arena import Vector
from arena.vectors import add_multiple, dot


def solve_linear(system: Vector, solution: Vector) -> None:
    """Gaussian elimination with partial pivoting. The last column is the right-hand side."""
    size = len(solution)
    for k in range(size):
        pivot = k
        for i in range(k + 1, size):
            if abs(system[i, k]) > abs(system[pivot, k]):
                pivot = i
        for j in range(k, size + 1 if pivot != k else 0):
            system[k, j], system[pivot, j] = system[pivot, j], system[k, j]
        top = system[k, k:]
        for i in range(k + 1, size):
            row = system[i, k:]
            if row[0]:
                add_multiple(row, -row[0] / top[0], top)
    for k in range(size - 1, -1, -1):
        solution[k] = (system[k, size] - dot(system[k, k + 1 : size], solution[k + 1 :])) / system[k, k]
