"""`self` in compiled methods: a pointer to the block of attributes, with the class's methods."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)
from numba.np.arrayobj import populate_array
from numpy import dtype

from arena.compiler.fields import ALLOWED, ArrayField, Field, Layout, Unsupported
from arena.compiler.generators import Rng
from arena.compiler.packed import PACKED_TYPES
from arena.compiler.sweeps import WORD
from arena.compiler.translate import Translator
from arena.errors import Foul
from arena.players import is_built_in

_SCALARS = {
    "float": types.float64,
    "int": types.int64,
    "bool": types.boolean,
    "None": types.none,
    "Generator": Rng(),
}


def numba_type(field: Field) -> Any:
    if isinstance(field, ArrayField) and field.packed:
        return PACKED_TYPES[field.packed]()
    if isinstance(field, ArrayField):
        layout = "C" if field.contiguous else "A"
        return types.Array(from_dtype(dtype(field.dtype)), field.ndim, layout, readonly=not field.writable)
    return _SCALARS[str(field)]


class Self(types.Type):
    """An instance of a player class. `assigned` names the attributes that its methods rebind."""

    def __init__(self, cls: type, layout: Layout, assigned: frozenset[str], key: str) -> None:
        self.cls, self.layout, self.assigned = cls, layout, assigned
        self.translator = Translator(key, is_built_in(cls), self._super_in, boundscheck=True)
        super().__init__(f"{cls.__name__}_{key}")

    def _super_in(self, owner: type) -> Any:
        parent = Super(self, owner)

        @intrinsic
        def call_super(_context: Any) -> Any:
            def first_argument(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
                return context.call_conv.get_arguments(builder.function)[0]

            return parent(), first_argument

        return call_super


class Super(types.Type):
    """What `super()` gives in a method of `owner`."""

    def __init__(self, player: Self, owner: type) -> None:
        self.player, self.skip = player, player.cls.__mro__.index(owner) + 1
        super().__init__(f"super_{self.skip}_{player.name}")


register_model(Self)(models.OpaqueModel)
register_model(Super)(models.OpaqueModel)


def class_member(classes: tuple[type, ...], name: str) -> Any:
    return next((vars(cls)[name] for cls in classes if name in vars(cls)), None)


def lower_call(dispatcher: Any, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.get_function(types.Dispatcher(dispatcher), signature)(builder, args)


@cache
def _bound_method(receiver: Any, player: Self, function: FunctionType) -> Any:
    dispatcher = player.translator.translate(function)

    class Method(AbstractTemplate):
        key = (receiver, function)

        def generic(self, args: Any, keywords: Any) -> Any:
            found = types.Dispatcher(dispatcher).get_call_type(self.context, (player, *args), keywords)
            return found.as_method().replace(recvr=receiver)

    @lower_builtin(Method.key, type(receiver), types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return lower_call(
            dispatcher, context, builder, signature.return_type(player, *signature.args[1:]), args
        )

    return types.BoundFunction(Method, receiver)


@infer_getattr
class _SelfAttributes(AttributeTemplate):
    key = Self

    def generic_resolve(self, player: Self, name: str) -> Any:
        field, member = player.layout.fields.get(name), class_member(player.cls.__mro__, name)
        if isinstance(field, Unsupported):
            raise Foul(f"uses self.{name}, which is {field.description}. Compiled methods can use {ALLOWED}")
        if field is not None:
            return numba_type(field)
        if isinstance(member, FunctionType):
            return _bound_method(player, player, member)
        if isinstance(member, staticmethod):
            return types.Dispatcher(player.translator.translate(member.__func__))
        if isinstance(member, property) and name not in player.assigned:
            getter = types.Dispatcher(player.translator.translate(member.fget))
            return getter.get_call_type(self.context, (player,), {}).return_type
        if isinstance(member, classmethod | property):
            raise Foul(f"uses self.{name}, a class method or a property's setter. Make it an ordinary method")
        raise Foul(f"uses self.{name} in a compiled method. Make it a plain attribute, set in __init__")


@infer_getattr
class _SuperAttributes(AttributeTemplate):
    key = Super

    def generic_resolve(self, parent: Super, name: str) -> Any:
        member = class_member(parent.player.cls.__mro__[parent.skip :], name)
        return _bound_method(parent, parent.player, member) if isinstance(member, FunctionType) else None


def _word_reader(builder: Any, pointer: Any, offset: int, constant: bool) -> Callable[[int], Any]:
    words = builder.bitcast(pointer, WORD.as_pointer())

    def read(index: int) -> Any:
        word = builder.load(builder.gep(words, [WORD(offset + index)]))
        if constant:  # Lets LLVM keep the word in a register across writes to arrays.
            word.set_metadata("invariant.load", builder.module.add_metadata([]))
        return word

    return read


def _load_array(context: Any, builder: Any, kind: Any, read: Callable[[int], Any], owned: bool) -> Any:
    array = context.make_array(kind)(context, builder)
    populate_array(
        array,
        data=builder.inttoptr(read(1), array.data.type),
        shape=[read(2 + axis) for axis in range(kind.ndim)],
        strides=[read(2 + kind.ndim + axis) for axis in range(kind.ndim)],
        itemsize=context.get_abi_sizeof(context.get_data_type(kind.dtype)),
        meminfo=builder.inttoptr(read(0), array.meminfo.type) if owned else None,
    )
    return array._getvalue()


def _load_generator(context: Any, builder: Any, kind: Any, address: Any) -> Any:
    """Numba's view of a generator, from NumPy's `bitgen_t`."""
    read = _word_reader(builder, builder.inttoptr(address, cgutils.voidptr_t), 0, constant=True)
    bits = context.make_helper(builder, types.NumPyRandomBitGeneratorType("bit_generator"))
    bits.bit_generator, bits.state, bits.state_address = address, read(0), read(0)
    bits.fnptr_next_uint64, bits.fnptr_next_uint32, bits.fnptr_next_double = read(1), read(2), read(3)
    generator = context.make_helper(builder, kind)
    generator.bit_generator = bits._getvalue()
    return generator._getvalue()


@lower_getattr_generic(Self)
def _load(context: Any, builder: Any, player: Self, pointer: Any, name: str) -> Any:
    if name not in player.layout.offsets:
        member = class_member(player.cls.__mro__, name)
        if isinstance(member, staticmethod):
            return context.get_dummy_value()
        getter = player.translator.translate(member.fget)
        return lower_call(getter, context, builder, getter.overloads[player,].signature, [pointer])
    kind, rebound = numba_type(player.layout.fields[name]), name in player.assigned
    read = _word_reader(builder, pointer, player.layout.offsets[name], constant=not rebound)
    if isinstance(kind, types.Array):
        array = _load_array(context, builder, kind, read, owned=rebound)
        return impl_ret_borrowed(context, builder, kind, array) if rebound else array
    if isinstance(kind, types.NumPyRandomGeneratorType):
        return _load_generator(context, builder, kind, read(0))
    if kind == types.none:
        return context.get_dummy_value()
    if kind == types.float64:
        return builder.bitcast(read(0), ir.DoubleType())
    return context.cast(builder, read(0), types.int64, kind)


@lower_setattr_generic(Self)
def _store(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    (player, kind), (pointer, value) = signature.args, args
    offset = player.layout.offsets[name]
    if isinstance(kind, types.Array):
        read = _word_reader(builder, pointer, offset, constant=False)
        context.nrt.incref(builder, kind, value)
        context.nrt.decref(builder, kind, _load_array(context, builder, kind, read, owned=True))
        array = context.make_array(kind)(context, builder, value)
        words = [builder.ptrtoint(array.meminfo, WORD), builder.ptrtoint(array.data, WORD)]
        words += [*cgutils.unpack_tuple(builder, array.shape), *cgutils.unpack_tuple(builder, array.strides)]
    elif isinstance(kind, types.NumPyRandomGeneratorType):
        bits = context.make_helper(builder, kind, value).bit_generator
        words = [
            context.make_helper(
                builder, types.NumPyRandomBitGeneratorType("bit_generator"), bits
            ).bit_generator
        ]
    elif kind == types.float64:
        words = [builder.bitcast(value, WORD)]
    else:
        words = [] if kind == types.none else [context.cast(builder, value, kind, types.int64)]
    block = builder.bitcast(pointer, WORD.as_pointer())
    for index, word in enumerate(words):
        builder.store(word, builder.gep(block, [WORD(offset + index)]))


@intrinsic
def as_self(_context: Any, address: Any, player: Any) -> Any:
    """The player whose block lies at `address`."""

    def codegen(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], cgutils.voidptr_t)

    return player.instance_type(address, player), codegen
