"""The few operations that compiled code needs and Numba lacks, and kernels built on them.

Every method of a player, compiled or plain, is reached through an entry point
`entry(block, index, real) -> fault`. An exception in it passes through the caller to Python.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.compiler import CompileResult
from numba.extending import intrinsic

from arena.compiler.cache import cached
from arena.compiler.translate import Translator, is_translated
from arena.fingerprint import Fingerprint
from arena.kernels import KERNELS

ENTRY = (types.int64, types.int64, types.float64)


@cache
def kernel(
    function: Callable[..., Any], arguments: tuple[Any, ...], allocates: bool = False, nogil: bool = False
) -> CompileResult:
    """Compile one of the framework's own functions, with no bounds checks.

    Its `entry_point` checks no types. One that allocates nothing is spared reference counting.
    """
    fingerprint = Fingerprint(is_translated).add(function, str(arguments), allocates, nogil)
    key = fingerprint.hexdigest()
    load_kernels(fingerprint.functions[1:])
    functions, _ = cached(
        key, lambda: ([Translator(key, True, _nrt=allocates, nogil=nogil).entry(function, arguments)], None)
    )
    return functions[0]


def load_kernels(functions: Iterable[Any]) -> list[str]:
    """Load those of the functions that are shared kernels, and return their symbols."""
    return [KERNELS[function].linked.symbol for function in functions if function in KERNELS]


def address_of(function: CompileResult) -> int:
    return int(function.library.get_pointer_to_function(function.fndesc.llvm_func_name))


@intrinsic
def call(_context: Any, _entry: Any, _block: Any, _index: Any, _real: Any) -> Any:
    """Call the entry point at an address."""

    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        convention = context.call_conv
        entry = builder.inttoptr(args[0], convention.get_function_type(types.int64, ENTRY).as_pointer())
        status, fault = convention.call_function(builder, entry, types.int64, ENTRY, args[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return fault

    return types.int64(types.int64, *ENTRY), codegen


@intrinsic
def call_object(_context: Any, _hook: Any, _index: Any, _real: Any) -> Any:
    """Call the Python object with this `id`."""

    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        boxed = [python.long_from_ssize_t(args[1]), python.float_from_double(args[2])]
        result = python.call_function_objargs(builder.inttoptr(args[0], python.pyobj), boxed)
        for item in boxed:
            python.decref(item)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        fault = python.long_as_longlong(result)
        python.decref(result)
        return fault

    return types.int64(*ENTRY), codegen


@intrinsic
def checked(_context: Any, _result: Any) -> Any:
    """The address that a call of Python's C interface returned. If it is null, the exception passes on."""

    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, args[0])):
            context.call_conv.return_exc(builder)
        return args[0]

    return types.int64(types.int64), codegen


def _python_entry(hook: int, index: int, real: float) -> int:
    return call_object(hook, index, real)


@cache
def python_entry() -> int:
    """The entry point of any Python callable. Its block is the `id` of one that takes the rest."""
    return address_of(kernel(_python_entry, ENTRY))


@intrinsic
def handle_signals(_context: Any) -> Any:
    """Run Python's pending signal handlers, so that Ctrl-C and timeouts reach a compiled loop."""

    def codegen(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        check = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.IntType(32), []), "PyErr_CheckSignals"
        )
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, builder.call(check, []))):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), codegen


@intrinsic
def sleep(_context: Any, _microseconds: Any) -> Any:
    def codegen(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [ir.IntType(32)])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "usleep"), args)

    return types.int32(types.int32), codegen


@intrinsic
def _decref(_context: Any, _owner: Any) -> Any:
    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = types.MemInfoPointer(types.voidptr)
        context.nrt.decref(builder, kind, builder.inttoptr(args[0], context.get_value_type(kind)))
        return context.get_dummy_value()

    return types.none(types.int64), codegen


def _release(owner: int) -> None:
    _decref(owner)


def release(owner: int) -> None:
    """Let go of an array that compiled code allocated."""
    kernel(_release, (types.int64,), allocates=True).entry_point(owner)
