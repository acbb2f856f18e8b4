"""Builds LLVM loops over short vectors: blocks of four entries, then perhaps two, then perhaps one.

Left to itself, LLVM unrolls a loop for hundreds of entries and takes a few dozen one by one. Sums here have a
fixed order, so they round alike on every processor.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba.core import cgutils

WORD, FLOAT, INDEX = ir.IntType(64), ir.DoubleType(), ir.IntType(32)
WIDTHS = (4, 2, 1)
Way = tuple[Any, Callable[[Any, Any, Any], Any]]
"""How terms are gathered: a start, and a function of the builder and two blocks that joins them."""


class Sweep:
    """Goes through vectors of one length."""

    def __init__(self, context: Any, builder: Any, kinds: Any, values: Any) -> None:
        self._builder, self._kinds = builder, kinds
        self._arrays = [
            context.make_array(k)(context, builder, v) for k, v in zip(kinds, values, strict=True)
        ]
        self._length = self._arrays[0].nitems
        for other in self._arrays[1:]:
            with cgutils.if_unlikely(builder, builder.icmp_signed("!=", other.nitems, self._length)):
                context.call_conv.return_user_exc(builder, ValueError, ("the vectors must have one length",))

    def spread(self, number: Any, width: int) -> Any:
        block = self._builder.insert_element(ir.VectorType(number.type, width)(None), number, INDEX(0))
        return self.lanes(block, [0] * width)

    def lanes(self, block: Any, order: list[int]) -> Any:
        """A place beyond the block gives 0."""
        return self._builder.shuffle_vector(block, block.type(None), ir.VectorType(INDEX, len(order))(order))

    def address(self, which: int, at: Any) -> Any:
        array, builder = self._arrays[which], self._builder
        if self._kinds[which].layout == "C":
            return builder.gep(array.data, [at])
        offset = builder.mul(at, builder.extract_value(array.strides, 0))
        return cgutils.pointer_add(builder, array.data, offset)

    def _load(self, which: int, at: Any, width: int) -> Any:
        builder, block = self._builder, ir.VectorType(FLOAT, width)(None)
        if self._kinds[which].layout == "C":
            return builder.load(builder.bitcast(self.address(which, at), block.type.as_pointer()), align=1)
        for lane in range(width):
            entry = builder.load(self.address(which, builder.add(at, WORD(lane))), align=1)
            block = builder.insert_element(block, entry, INDEX(lane))
        return block

    @contextmanager
    def stretch(self, width: int) -> Iterator[tuple[Any, Any]]:
        """If any entries are taken so many at a time: the first of them, and the end."""
        builder = self._builder
        start = WORD(0) if width == WIDTHS[0] else builder.and_(self._length, WORD(-2 * width))
        count = builder.and_(self._length, WORD(-width if width == WIDTHS[0] else width))
        with builder.if_then(cgutils.is_not_null(builder, count)):
            yield start, builder.add(start, count if width == WIDTHS[0] else WORD(width), flags=["nuw"])

    @contextmanager
    def loop(self, start: Any, end: Any, step: int, *hints: list[Any]) -> Iterator[Any]:
        """It runs at least once, and LLVM does not unroll it."""
        builder, module = self._builder, self._builder.module
        before, body, after = builder.basic_block, *map(builder.append_basic_block, ("sweep", "swept"))
        builder.branch(body)
        builder.position_at_end(body)
        at = builder.phi(WORD)
        at.add_incoming(start, before)
        yield at
        following = builder.add(at, WORD(step), flags=["nuw"])
        at.add_incoming(following, builder.basic_block)
        usual = ["llvm.loop.unroll.disable"], ["llvm.loop.interleave.count", INDEX(1)]
        name = distinct(module, [module.add_metadata(hint) for hint in (*usual, *hints)])
        name.operands = (name, *name.operands)
        builder.cbranch(builder.icmp_signed("!=", following, end), body, after).set_metadata(
            "llvm.loop", name
        )
        builder.position_at_end(after)

    def visit(self, width: int, visitor: Callable[..., object]) -> None:
        """`visitor` gets the place of each block of this width, and each vector's entries there."""

        def visit_at(at: Any) -> None:
            visitor(at, *(self._load(which, at, width) for which in range(len(self._arrays))))

        with self.stretch(width) as (start, end):
            if width == WIDTHS[0]:
                with self.loop(start, end, width) as at:
                    visit_at(at)
            else:
                visit_at(start)

    def fold(self, terms: Callable[..., list[Any]], *ways: Way) -> list[Any]:
        """Each lane joins its terms. Before a narrower block, the upper half of the lanes joins the lower."""
        builder, blocks = self._builder, [self.spread(start, WIDTHS[0]) for start, _ in ways]
        for width in WIDTHS:
            if width < WIDTHS[0]:
                halves = [*range(width)], [*range(width, 2 * width)]
                blocks = [
                    join(builder, *(self.lanes(block, half) for half in halves))
                    for block, (_, join) in zip(blocks, ways, strict=True)
                ]
            kept = [cgutils.alloca_once_value(builder, block) for block in blocks]

            def gather(_at: Any, *parts: Any, kept: list[Any] = kept) -> None:
                for slot, term, (_, join) in zip(kept, terms(*parts), ways, strict=True):
                    builder.store(join(builder, builder.load(slot), term), slot)

            self.visit(width, gather)
            blocks = list(map(builder.load, kept))
        return [builder.extract_element(block, INDEX(0)) for block in blocks]


class _Distinct(ir.MDValue):
    def descr(self, text: list[str]) -> None:
        text.append("distinct ")
        super().descr(text)

    __eq__, __hash__ = object.__eq__, object.__hash__


def distinct(module: Any, operands: list[Any]) -> Any:
    """A metadata node that equals no other."""
    return _Distinct(module, operands, name=str(len(module.metadata)))
