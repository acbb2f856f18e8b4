"""The machine code of `arena.vectors`, and of the referee's checks and draws."""

import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

from arena import vectors
from arena.compiler.exponential import exp
from arena.compiler.sweeps import FLOAT, INDEX, WIDTHS, WORD, Sweep, distinct
from arena.referee import sampling


def _lesser(builder: Any, least: Any, part: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", part, least), part, least)


_SUM, _LEAST, _COUNT = (FLOAT(0), ir.IRBuilder.fadd), (FLOAT(math.inf), _lesser), (WORD(0), ir.IRBuilder.add)


def is_vector(kind: Any) -> bool:
    return isinstance(kind, types.Array) and (kind.dtype, kind.ndim) == (types.float64, 1)


def _sweeping(returned: Any, kinds: tuple[Any, ...], work: Callable[..., Any], numbers: int = 0) -> Any:
    """An intrinsic's signature and code. `work` gets a sweep of the vectors, its builder, and the numbers."""

    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        results = work(Sweep(context, builder, kinds, args[: len(kinds)]), builder, *args[len(kinds) :])
        if results is None:
            return context.get_dummy_value()
        return context.make_tuple(builder, returned, results) if results[1:] else results[0]

    return (returned(*kinds, *[types.float64] * numbers), codegen) if all(map(is_vector, kinds)) else None


@intrinsic
def total(_context: Any, values: Any) -> Any:
    return _sweeping(types.float64, (values,), lambda sweep, _: sweep.fold(lambda part: [part], _SUM))


@intrinsic
def smallest(_context: Any, values: Any) -> Any:
    return _sweeping(types.float64, (values,), lambda sweep, _: sweep.fold(lambda part: [part], _LEAST))


@intrinsic
def dot(_context: Any, left: Any, right: Any) -> Any:
    def work(sweep: Sweep, builder: Any) -> Any:
        return sweep.fold(lambda *parts: [builder.fmul(*parts)], _SUM)

    return _sweeping(types.float64, (left, right), work)


@intrinsic
def copy_into(_context: Any, target: Any, source: Any) -> Any:
    def work(sweep: Sweep, builder: Any) -> None:
        def store(at: Any, _old: Any, part: Any) -> None:
            builder.store(part, builder.bitcast(sweep.address(0, at), part.type.as_pointer()), align=1)

        for width in WIDTHS:
            sweep.visit(width, store)

    is_writable = is_vector(target) and target.mutable and target.layout == "C"
    return _sweeping(types.none, (target, source), work) if is_writable else None


@intrinsic
def each(typing: Any, out: Any, formula: Any, *inputs: Any) -> Any:
    """Loops over single entries, with the hints that make LLVM take a block at a time."""
    kinds = [types.unliteral(kind) for kind in inputs]
    if not (is_vector(out) and out.mutable and isinstance(formula, types.Dispatcher)):
        return None
    called = formula.get_call_type(typing, tuple(one.dtype if is_vector(one) else one for one in kinds), {})

    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(builder, args[2])
        places = [at for at, kind in enumerate(kinds) if is_vector(kind)]
        arrays = [(out, args[0]), *((kinds[at], values[at]) for at in places)]
        sweep, apart = Sweep(context, builder, *zip(*arrays, strict=True)), distinct(builder.module, [])
        for width in WIDTHS:
            hints = ["llvm.loop.parallel_accesses", apart], ["llvm.loop.vectorize.width", INDEX(width)]
            with sweep.stretch(width) as (start, end), sweep.loop(start, end, 1, *hints) as index:
                for which, at in enumerate(places, 1):
                    values[at] = builder.load(sweep.address(which, index), align=1)
                    values[at].set_metadata("llvm.access.group", apart)
                entry = context.get_function(formula, called)(builder, values)
                entry = context.cast(builder, entry, called.return_type, types.float64)
                builder.store(entry, sweep.address(0, index), align=1).set_metadata(
                    "llvm.access.group", apart
                )
        return context.get_dummy_value()

    return types.none(out, formula, types.StarArgTuple.from_types(kinds)), codegen


@intrinsic
def dot_and_room(_context: Any, play: Any, losses: Any) -> Any:
    def work(sweep: Sweep, builder: Any) -> Any:
        def terms(weights: Any, part: Any) -> list[Any]:
            above = builder.fsub(sweep.spread(FLOAT(1), part.type.count), part)
            return [builder.fmul(weights, part), _lesser(builder, part, above)]

        return sweep.fold(terms, _SUM, _LEAST)

    return _sweeping(types.UniTuple(types.float64, 2), (play, losses), work)


@intrinsic
def scan(_context: Any, weights: Any, _level: Any) -> Any:
    def work(sweep: Sweep, builder: Any, level: Any) -> Any:
        mass = cgutils.alloca_once_value(builder, sweep.spread(FLOAT(0), WIDTHS[0]))

        def terms(part: Any) -> list[Any]:
            width, sums, before = part.type.count, part, builder.load(mass)
            for shift in (1, 2)[: width // 2]:
                sums = builder.fadd(sums, sweep.lanes(sums, [width] * shift + [*range(width - shift)]))
            builder.store(builder.fadd(before, sweep.lanes(sums, [width - 1] * WIDTHS[0])), mass)
            sums = builder.fadd(sums, sweep.lanes(before, [*range(width)]))
            passed = builder.fcmp_ordered("<=", sums, sweep.spread(level, width))
            return [part, builder.zext(passed, ir.VectorType(WORD, width))]

        least, count = sweep.fold(terms, _LEAST, _COUNT)
        return [builder.extract_element(builder.load(mass), INDEX(0)), least, count]

    return _sweeping(types.Tuple((types.float64, types.float64, types.int64)), (weights,), work, 1)


@intrinsic
def head(_context: Any, longer: Any, model: Any) -> Any:
    def codegen(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        array = context.make_array(longer)(context, builder, args[0])
        other = context.make_array(model)(context, builder, args[1])
        array.nitems, array.shape = other.nitems, other.shape
        return impl_ret_borrowed(context, builder, longer, array._getvalue())

    return longer(longer, model), codegen


COMPILED_FORMS: dict[Any, Any] = {
    vectors.total: total,
    vectors.smallest: smallest,
    vectors.dot: dot,
    vectors.copy_into: copy_into,
    vectors.each: each,
    vectors.exp: exp,
    sampling.dot_and_room: dot_and_room,
    sampling.scan: scan,
    sampling.head: head,
}
