"""The compiled entry point of one method: it passes the arguments in and copies the move out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numba import types
from numba.extending import intrinsic

from arena.compiler.selftype import Self, as_self, lower_call
from arena.compiler.vectors import is_vector
from arena.errors import Foul
from arena.players import Vector
from arena.referee.protocol import FINE, WRONG_LENGTH, Call, Returns, write_index
from arena.vectors import copy_into

BUFFERS = ("_arena_given", "_arena_move")
"""Fields of every block: the vector that a method is handed, and the one that its move goes to."""


def _ignore(_result: Any, _move: Vector) -> int:
    return FINE


def _wrong_length(result: Any, move: Vector) -> int:
    move[0] = len(result)
    return WRONG_LENGTH


def _write_vector(result: Vector, move: Vector) -> int:
    if len(result) != len(move):
        return _wrong_length(result, move)
    copy_into(move, result)
    return FINE


def _write_sequence(result: Any, move: Vector) -> int:
    if len(result) != len(move):
        return _wrong_length(result, move)
    for i in range(len(move)):
        move[i] = result[i]
    return FINE


def _writer(call: Call, player: Self) -> Any:
    """Picks, by the type that the method returns, the function that copies its move out."""

    @intrinsic
    def write(context: Any, result: Any, move: Any) -> Any:
        is_sequence = isinstance(result, types.List | types.UniTuple) or getattr(result, "ndim", 0) == 1
        if is_sequence and isinstance(result.dtype, types.Float | types.Integer | types.Boolean):
            writer = player.translator.translate(_write_vector if is_vector(result) else _write_sequence)
        elif isinstance(result, types.Integer) and call.returns is Returns.DISTRIBUTION:
            writer = player.translator.translate(write_index)
        else:
            raise Foul(f"returns {result} from {call.method}(). It must return {call.returns.value}")
        return types.Dispatcher(writer).get_call_type(context, (result, move), {}), partial(
            lower_call, writer
        )

    return write


def entry_point(call: Call, player: Self, method: Any, keeps_arrays: bool) -> Callable[..., int]:
    """If the class can keep an array, it gets a fresh one each time; otherwise one is refilled."""
    arguments = call.arguments
    write = _ignore if call.returns is Returns.NOTHING else _writer(call, player)
    fresh = keeps_arrays and call.takes_vector

    def entry(block: int, index: int, real: float) -> int:
        self = as_self(block, player)
        given = self._arena_given.copy() if fresh else self._arena_given
        return write(method(self, *arguments(given, index, real)), self._arena_move)

    return entry
