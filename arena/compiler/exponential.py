"""`arena.vectors.exp` in compiled code. It has no branch and no call, so a loop over it can be vectorised."""

import math
from typing import Any

from numba import types
from numba.extending import intrinsic

from arena.compiler.sweeps import FLOAT, WORD

_LN2_HIGH, _LN2_LOW = math.log(2), 2.3190468138462996e-17
_ROUNDER = 1.5 * 2.0**52
"""Adding it rounds to an integer, and leaves that in the low bits."""
_LEAST, _MOST, _DEGREE = -746.0, 710.0, 13


@intrinsic
def exp(_context: Any, x: Any) -> Any:
    """2^k·e^r, with Taylor's series for |r| ≤ ln 2/2. It is within an ulp, and alike on every processor."""

    def codegen(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vanishes = builder.fcmp_ordered("<", args[0], FLOAT(_LEAST))
        x = builder.select(builder.fcmp_ordered(">", args[0], FLOAT(_MOST)), FLOAT(_MOST), args[0])
        x = builder.select(vanishes, FLOAT(0), x)  # Underflow is slow on some processors.
        rounded = builder.fma(x, FLOAT(1 / _LN2_HIGH), FLOAT(_ROUNDER))
        k = builder.fsub(rounded, FLOAT(_ROUNDER))
        r = builder.fma(k, FLOAT(-_LN2_LOW), builder.fma(k, FLOAT(-_LN2_HIGH), x))

        terms, power = [FLOAT(1 / math.factorial(n)) for n in range(2, _DEGREE + 1)], r
        while len(terms) > 1:  # Estrin's scheme, whose steps do not wait for each other.
            pairs = [terms[at : at + 2] for at in range(0, len(terms), 2)]
            terms = [builder.fma(pair[1], power, pair[0]) if pair[1:] else pair[0] for pair in pairs]
            power = builder.fmul(power, power)
        result = builder.fadd(builder.fma(builder.fmul(r, r), terms[0], r), FLOAT(1))

        whole = builder.sub(builder.bitcast(rounded, WORD), builder.bitcast(FLOAT(_ROUNDER), WORD))
        half = builder.ashr(whole, WORD(1))
        for part in (half, builder.sub(whole, half)):  # 2^k itself may be out of range.
            scale = builder.shl(builder.add(part, WORD(1023)), WORD(52))
            result = builder.fmul(result, builder.bitcast(scale, FLOAT))
        return builder.select(vanishes, FLOAT(0), result)

    return (
        (types.float64(types.float64), codegen)
        if isinstance(x, types.Float | types.Integer | types.Boolean)
        else None
    )
