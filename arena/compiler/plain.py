"""The entry point of a plain method: it calls Python, and copies out a move of one of the usual types."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import carray, types
from numba.core import cgutils
from numba.core.compiler import CompileResult
from numba.extending import intrinsic

from arena.compiler.fields import data_address
from arena.compiler.native import ENTRY, address_of, checked, kernel
from arena.compiler.sweeps import FLOAT, INDEX, WORD
from arena.players import Vector
from arena.referee.protocol import FINE, Call, Returns, write_index

# The words of a block. All but the last two are the `id`s of objects.
PLAYER, NAME, GIVEN, OTHERWISE, COPY, ARRAY, FLOAT64, LIST, REAL, INT, INT64, MOVE, LENGTH = range(13)
_CONSTANTS = ("copy", np.ndarray, np.dtype(np.float64), list, float, int, np.int64)
# Words of any object's header, and of an array's, as NumPy's C interface fixes them.
_TYPE = object.__basicsize__ // 8 - 1
_DATA, _AXES, _SHAPE, _STRIDES, _, _DTYPE = range(_TYPE + 1, _TYPE + 7)

_OBJECT = cgutils.voidptr_t


def _declared(builder: Any, name: str, returned: Any, *taken: Any) -> Any:
    return cgutils.get_or_insert_function(builder.module, ir.FunctionType(returned, taken), name)


def _from_c(name: str, returned: Any, *taken: Any) -> Any:
    """A function of Python's C interface, which compiled code calls with `id`s for objects."""

    @intrinsic
    def call(_context: Any, *_words: Any) -> Any:
        def codegen(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            words = zip(cgutils.unpack_tuple(builder, args[0]), taken, strict=True)
            values = [word if kind == WORD else builder.inttoptr(word, kind) for word, kind in words]
            result = builder.call(_declared(builder, name, returned, *taken), values)
            if returned == ir.VoidType():
                return WORD(0)
            return builder.ptrtoint(result, WORD) if returned == _OBJECT else result

        kind = {FLOAT: types.float64, INDEX: types.int32}.get(returned, types.int64)
        return kind(types.StarArgTuple.from_types([types.int64] * len(taken))), codegen

    return call


_call_one = _from_c("PyObject_CallOneArg", _OBJECT, _OBJECT, _OBJECT)
_list_item = _from_c("PyList_GetItem", _OBJECT, _OBJECT, WORD)
_list_size = _from_c("PyList_Size", WORD, _OBJECT)
_as_index = _from_c("PyNumber_AsSsize_t", WORD, _OBJECT, _OBJECT)
_as_float = _from_c("PyFloat_AsDouble", FLOAT, _OBJECT)
_is_subtype = _from_c("PyType_IsSubtype", INDEX, _OBJECT, _OBJECT)
_decref = _from_c("Py_DecRef", ir.VoidType(), _OBJECT)


class PlainMethod:
    """A method of a plain player. `otherwise` copies out any other move, and returns the fault."""

    def __init__(
        self, player: object, call: Call, given: Vector, move: Vector, otherwise: Callable[[Any], int]
    ) -> None:
        self._held = (player, call.method, given, otherwise, *_CONSTANTS), move
        self._words = np.array([*map(id, self._held[0]), data_address(move), len(move)])
        function, self.address = _compiled(call.arguments, call.returns)
        self._entry, self.block = function.entry_point, data_address(self._words)

    def __call__(self, index: int, real: float) -> int:
        fault: int = self._entry(self.block, index, real)
        return fault


def load_entries(calls: Iterable[Call]) -> None:
    """Compile them now, so that no player's clock pays for it."""
    for call in calls:
        _compiled(call.arguments, call.returns)


@cache
def _compiled(arguments: Any, returns: Returns) -> tuple[CompileResult, int]:
    moves, takes_index = returns is not Returns.NOTHING, returns is Returns.DISTRIBUTION

    def entry(block: int, index: int, real: float) -> int:
        move = carray(_floats_at(_word(block, MOVE)), _word(block, LENGTH))
        result, fault = checked(_invoke(block, arguments(move, index, real))), FINE
        if moves and not _copied(block, result, move, takes_index):
            answer = _call_one(_word(block, OTHERWISE), result)
            _decref(result)
            result = checked(answer)
            fault = _as_index(result, 0)
        _decref(result)
        return fault

    function = kernel(entry, ENTRY, allocates=True)
    return function, address_of(function)


def _copied(block: int, result: int, move: Vector, takes_index: bool) -> bool:
    """Whether it was an index, or a contiguous array or a list of floats, of the right size."""
    kind = _word(result, _TYPE)
    if kind == _word(block, ARRAY):
        if np.int32(_word(result, _AXES)) != 1 or _word(result, _DTYPE) != _word(block, FLOAT64):
            return False
        data = _word(result, _DATA)
        if _word(_word(result, _SHAPE), 0) != len(move) or _word(_word(result, _STRIDES), 0) != 8 or data % 8:
            return False
        for i in range(len(move)):
            move[i] = _floats_at(data)[i]
        return True
    if kind == _word(block, LIST) and _list_size(result) == len(move):
        for i in range(len(move)):
            item = _list_item(result, i)
            if not _is_subtype(_word(item, _TYPE), _word(block, REAL)):
                return False
            move[i] = _as_float(item)
        return True
    is_index = takes_index and (kind == _word(block, INT) or kind == _word(block, INT64))
    return is_index and write_index(_as_index(result, 0), move) == FINE


@intrinsic
def _word(_context: Any, _address: Any, _at: Any) -> Any:
    def codegen(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(builder.gep(builder.inttoptr(args[0], WORD.as_pointer()), [args[1]]))

    return types.int64(types.int64, types.int64), codegen


@intrinsic
def _floats_at(_context: Any, _address: Any) -> Any:
    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float64)(types.int64), codegen


@intrinsic
def _invoke(_context: Any, block: Any, arguments: Any) -> Any:
    """Call the method by name, and return the result's `id` or 0. A vector stands for a copy of GIVEN."""

    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        python, words = context.get_python_api(builder), builder.inttoptr(args[0], WORD.as_pointer())

        def method(name: int, receiver: int, boxed: list[Any]) -> Any:
            slots = cgutils.alloca_once(builder, WORD, size=1 + len(boxed))
            name, receiver = (builder.load(builder.gep(words, [WORD(at)])) for at in (name, receiver))
            for at, item in enumerate([receiver, *(builder.ptrtoint(one, WORD) for one in boxed)]):
                builder.store(item, builder.gep(slots, [WORD(at)]))
            call = _declared(builder, "PyObject_VectorcallMethod", *[WORD] * 5)
            return builder.call(call, [name, builder.ptrtoint(slots, WORD), WORD(1 + len(boxed)), WORD(0)])

        boxed = []
        for kind, value in zip(
            arguments, cgutils.unpack_tuple(builder, args[1], len(arguments)), strict=True
        ):
            if isinstance(kind, types.Array):
                boxed.append(builder.inttoptr(method(COPY, GIVEN, []), python.pyobj))
            else:
                box = python.float_from_double if kind == types.float64 else python.long_from_ssize_t
                boxed.append(box(value))
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, boxed[-1])):
                context.call_conv.return_exc(builder)
        result = method(NAME, PLAYER, boxed)
        for item in boxed:
            python.decref(item)
        return result

    return types.int64(block, arguments), codegen
