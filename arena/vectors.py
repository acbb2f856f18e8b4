"""Operations on whole vectors of floats that allocate nothing when compiled, and take four entries at a time.

This is what each means. `arena.compiler.vectors` gives it machine code that rounds alike on every processor.
"""

from collections.abc import Callable
from operator import add

import numpy as np

from arena.players import Vector


def total(values: Vector) -> float:
    """The sum, by four running sums, which become two and then one as the entries run out."""
    entries, sums, at = values.tolist(), [0.0] * 4, 0
    for width in (4, 2, 1):
        sums = sums if width == 4 else list(map(add, sums[:width], sums[width:]))
        while at + width <= len(entries):
            sums, at = list(map(add, sums, entries[at : at + width])), at + width
    return np.float64(sums[0])


def dot(left: Vector, right: Vector) -> float:
    return total(np.array([a * b for a, b in zip(left.tolist(), right.tolist(), strict=True)]))


def smallest(values: Vector) -> float:
    """It passes over NaN, and is infinite for no values."""
    return np.float64(np.fmin.reduce(values, initial=np.inf))


def each(out: Vector, formula: Callable[..., float], *inputs: Vector | float) -> None:
    """Set each entry of `out` to `formula` of the inputs' entries in that place. A number serves every place.

    An input may be `out` itself, but no other view of its memory.
    """
    columns = [one if isinstance(one, np.ndarray) else [one] * len(out) for one in inputs]
    for at, *entries in zip(range(len(out)), *columns, strict=True):
        out[at] = formula(*entries)


def affine(value: float, scale: float, shift: float) -> float:
    return scale * value + shift


def over(value: float, divisor: float) -> float:
    return value / divisor


def with_regret(regret: float, expected: float, loss: float) -> float:
    return regret + (expected - loss)


def add_multiple(totals: Vector, factor: float, values: Vector) -> None:
    each(totals, affine, values, factor, totals)


def exp(x: float) -> float:
    """For a formula. Compiled, it takes four entries at a time, where `math.exp` takes one."""
    return np.exp(x)


def copy_into(target: Vector, source: Vector) -> None:
    target[:] = source.reshape(len(target))
