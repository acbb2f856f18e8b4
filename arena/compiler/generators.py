"""A player's `rng` in compiled code: Numba's Generator, with an inline `random` and calls that it lacks.

Each draws exactly as NumPy does, so both modes of a player see the same coins.
"""

import ctypes
import math
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload_method, register_model
from numba.np.random.generator_core import NumPyRandomGeneratorTypeModel

from arena.compiler.sfc import uniform
from arena.compiler.sweeps import FLOAT, WORD
from arena.compiler.translate import INLINED

_NUMBAS = types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")


class Rng(types.NumPyRandomGeneratorType):
    def __init__(self) -> None:
        super().__init__("Generator")
        self.name = "Generator"


register_model(Rng)(NumPyRandomGeneratorTypeModel)


@intrinsic
def _plain(_context: Any, rng: Any) -> Any:
    return _NUMBAS(rng), lambda _context, _builder, _signature, args: args[0]


def _omitted(argument: Any) -> bool:
    return argument is None or isinstance(argument, types.NoneType | types.Omitted)


binding.add_symbol(
    "arena_sfc64_double", ctypes.cast(np.random.SFC64(0).ctypes.next_double, ctypes.c_void_p).value
)


@intrinsic
def _sfc64_state(_context: Any, rng: Any) -> Any:
    """The address of its state if it is an SFC64, as a match's generator is, and otherwise 0."""

    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        held = context.make_helper(builder, rng, args[0]).bit_generator
        bits = context.make_helper(builder, types.NumPyRandomBitGeneratorType("bit_generator"), held)
        known = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(FLOAT, [WORD]), "arena_sfc64_double"
        )
        is_known = builder.icmp_unsigned("==", bits.fnptr_next_double, builder.ptrtoint(known, WORD))
        return builder.select(is_known, bits.state, WORD(0))

    return types.int64(rng), codegen


@overload_method(Rng, "random", **INLINED)
def _random(rng: Any, size: Any = None, dtype: Any = np.float64) -> Any:
    def one(rng: Any, size: Any = None, dtype: Any = np.float64) -> Any:
        state = _sfc64_state(rng)
        return uniform(state) if state else _plain(rng).random()

    is_usual = _omitted(size) and (dtype is np.float64 or _omitted(dtype))
    return one if is_usual else lambda rng, size=None, dtype=np.float64: _plain(rng).random(size, dtype)


@overload_method(Rng, "integers", strict=False)
def _integers(rng: Any, low: Any, high: Any = None, size: Any = None) -> Any:
    if _omitted(high):
        return lambda rng, low, high=None, size=None: _plain(rng).integers(0, low, size)
    return lambda rng, low, high=None, size=None: _plain(rng).integers(low, high, size)


@overload_method(Rng, "choice", strict=False)
def _choice(rng: Any, a: Any, p: Any = None) -> Any:
    def weighted(rng: Any, a: Any, p: Any = None) -> int:
        cumulative = np.cumsum(p)
        if len(p) != a or p.min() < 0 or not abs(cumulative[-1] - 1) <= 1.5e-8:
            raise ValueError("p must be a distribution over the choices")
        level, index = rng.random(), 0
        while cumulative[index] / cumulative[-1] <= level:
            index += 1
        return index

    if isinstance(a, types.Array):
        return lambda rng, a, p=None: a[rng.choice(len(a), p=p)]
    return (lambda rng, a, p=None: rng.integers(a)) if _omitted(p) else weighted


@overload_method(Rng, "beta", strict=False)
def _beta(rng: Any, a: Any, b: Any, size: Any = None) -> Any:
    def each(rng: Any, a: Any, b: Any, size: Any = None) -> Any:
        if len(a) != len(b):
            raise ValueError("a and b must have one length")
        return np.array([_plain(rng).beta(a[i], b[i]) for i in range(len(a))])

    if isinstance(a, types.Array) and _omitted(size):
        return each
    return lambda rng, a, b, size=None: _plain(rng).beta(a, b, size)


@overload_method(Rng, "gumbel", strict=False)
def _gumbel(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    def one(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        level = 1.0
        while level == 1.0:
            level = 1.0 - rng.random()
        return loc - scale * math.log(-math.log(level))

    def many(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return np.array([rng.gumbel(loc, scale) for _ in range(size)])

    return one if _omitted(size) else many
