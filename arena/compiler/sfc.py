"""NumPy's SFC64 generator, stepped in place by compiled code. Its state is five words at an address."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from arena.compiler.sweeps import FLOAT, WORD

STATE_WORDS = 5
_WARM_UP = 12


def _next_word(builder: Any, words: list[Any]) -> Any:
    a, b, c, count = map(builder.load, words[:4])
    result = builder.add(builder.add(a, b), count)
    rotated = builder.or_(builder.shl(c, WORD(24)), builder.lshr(c, WORD(40)))
    builder.store(builder.xor(b, builder.lshr(b, WORD(11))), words[0])
    builder.store(builder.add(c, builder.shl(c, WORD(3))), words[1])
    builder.store(builder.add(rotated, result), words[2])
    builder.store(builder.add(count, WORD(1)), words[3])
    return result


def _words_at(builder: Any, address: Any) -> list[Any]:
    first = builder.inttoptr(address, WORD.as_pointer())
    return [builder.gep(first, [WORD(at)]) for at in range(STATE_WORDS)]


@intrinsic
def uniform(_context: Any, _state: Any) -> Any:
    """The next draw from [0, 1)."""

    def codegen(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        bits = builder.lshr(_next_word(builder, _words_at(builder, args[0])), WORD(11))
        return builder.fmul(builder.sitofp(bits, FLOAT), FLOAT(2.0**-53))

    return types.float64(types.int64), codegen


@intrinsic
def _start(_context: Any, _state: Any, _a: Any, _b: Any, _c: Any) -> Any:
    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        for value, word in zip((*args[1:], WORD(1), WORD(0)), _words_at(builder, args[0]), strict=True):
            builder.store(value, word)
        return context.get_dummy_value()

    return types.none(*[types.int64] * 4), codegen


def _seed_each(states: NDArray[np.int64], seeds: NDArray[np.int64]) -> None:
    for at in range(len(states)):
        _start(states[at], seeds[at, 0], seeds[at, 1], seeds[at, 2])
        for _ in range(_WARM_UP):
            uniform(states[at])


@cache
def seeder() -> Callable[[NDArray[np.int64], NDArray[np.int64]], None]:
    """It seeds the state at each address with a row of three words, as NumPy would."""
    from arena.compiler.native import kernel

    seeds = types.Array(types.int64, 2, "C", readonly=True)
    entry: Any = kernel(_seed_each, (types.int64[::1], seeds)).entry_point
    return entry
