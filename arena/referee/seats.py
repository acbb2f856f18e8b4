"""Connects a player, plain or compiled, to the loop. All that passes between them is copied."""

import ctypes
import reprlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from arena.compiler.fields import row_addresses
from arena.compiler.native import python_entry
from arena.compiler.plain import PlainMethod
from arena.compiler.program import Instance
from arena.compiler.siblings import Siblings
from arena.errors import Foul
from arena.players import Vector
from arena.referee.loop import Port
from arena.referee.protocol import FINE, WRONG_LENGTH, Call, Returns, write_index

Hook = Callable[[int, float], int]


def compiled_port(first: Instance, siblings: Siblings | None, given: Vector, move: Vector) -> Port:
    blocks = row_addresses(siblings.blocks) if siblings else np.array([ctypes.addressof(first.block)])
    moves, observes = (*first.binary.addresses, 0)[:2]
    return Port(moves, observes, blocks, blocks, given, move)


def plain_port(hooks: list[Hook], given: Vector, move: Vector) -> Port:
    """For one match. The caller keeps the hooks alive."""
    entries = [
        (hook.address, hook.block) if isinstance(hook, PlainMethod) else (python_entry(), id(hook))
        for hook in hooks
    ]
    (moves, first), (observes, second) = (*entries, (0, 0))[:2]
    return Port(moves, observes, np.array([first]), np.array([second]), given, move)


def plain_hook(player: object, call: Call, given: Vector, move: Vector) -> Hook:
    """One method of a plain player, in the form of an entry point."""
    return PlainMethod(player, call, given, move, partial(_write_any, call, move))


def _write_any(call: Call, move: Vector, result: Any) -> int:
    try:
        array = np.asarray(result)
    except ValueError:  # A ragged sequence.
        array = np.asarray(None)
    if array.ndim == 0 and array.dtype.kind in "iu" and call.returns is Returns.DISTRIBUTION:
        return write_index(int(array), move)
    if array.ndim != 1 or array.dtype.kind not in "fiub":
        shown = f"an array of shape {array.shape}" if array.ndim > 1 else reprlib.repr(result)
        raise Foul(f"returned {shown} from {call.method}(). It must return {call.returns.value}")
    if len(array) != len(move):
        move[0] = len(array)
        return WRONG_LENGTH
    move[...] = array
    return FINE
