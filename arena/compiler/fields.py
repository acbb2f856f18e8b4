"""A player's attributes as a block of 8-byte words: their types, and the Python side of the block.

A number or a generator takes one word. An array takes its owner, its address, its shape and its
strides. The owner is null for arrays that Python keeps alive, so using those counts no references.
"""

import ctypes
import struct
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.decisions.sets import DecisionSet
from arena.geometry.targets import Target

ALLOWED = (
    "int, float, bool, None, a Generator, a game's target or decisions, or an array of float64, int64 or bool"
)
_SCALARS = {
    float: "float",
    np.float64: "float",
    int: "int",
    np.int64: "int",
    bool: "bool",
    np.bool_: "bool",
    type(None): "None",
    np.random.Generator: "Generator",
}
_ELEMENTS = {np.dtype(name): name for name in ("float64", "int64", "bool")}
_word_at = ctypes.c_int64.from_address
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class ArrayField(NamedTuple):
    dtype: str
    ndim: int
    contiguous: bool
    writable: bool
    packed: str = ""
    """For a target or a decision set, its class. It lies in the block as its packed numbers."""


class Unsupported(NamedTuple):
    """An attribute that is refused if compiled code turns out to use it."""

    description: str


Field = str | ArrayField | Unsupported


def field_of(value: Any) -> Field:
    if type(value) is np.ndarray:
        if value.dtype not in _ELEMENTS:
            return Unsupported(f"an array of {value.dtype}")
        return ArrayField(_ELEMENTS[value.dtype], value.ndim, value.flags.c_contiguous, value.flags.writeable)
    if type(value) is int and not -(2**63) <= value < 2**63:
        return Unsupported("an integer too large for 64 bits")
    if isinstance(value, Target | DecisionSet):
        return ArrayField("float64", 1, True, False, "Target" if isinstance(value, Target) else "DecisionSet")
    return _SCALARS.get(type(value)) or Unsupported(f"of type {type(value).__name__}")


def generator_address(rng: np.random.Generator) -> int:
    """The address of NumPy's `bitgen_t` for this generator, valid while the generator lives."""
    return int(_capsule_pointer(rng.bit_generator.capsule, b"BitGenerator"))


def data_address(array: NDArray[Any]) -> int:
    """`array.ctypes.data`, in a fifth of the time."""
    return _word_at(id(array) + object.__basicsize__).value


def row_addresses(table: NDArray[Any]) -> NDArray[np.int64]:
    return np.arange(len(table)) * table.strides[0] + data_address(table)


def owner_of(array: Any) -> Any:
    """The array whose memory a view shows."""
    return owner_of(array.base) if isinstance(array.base, np.ndarray) else array


class Layout:
    """Where each supported attribute lies in the block."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.fields = dict(fields)
        self.offsets: dict[str, int] = {}
        codes = ""
        for name, field in fields.items():
            if not isinstance(field, Unsupported):
                self.offsets[name] = len(codes)
                if isinstance(field, ArrayField):
                    codes += "q" * (2 + 2 * field.ndim)
                else:
                    codes += "d" if field == "float" else "q"
        self._words = struct.Struct(codes)

    def pack(self, values: Mapping[str, Any]) -> "ctypes.Array[ctypes.c_int64]":
        words: list[Any] = []
        for name in self.offsets:
            value, field = values[name], self.fields[name]
            if isinstance(field, ArrayField):
                value = value.packed if field.packed else value
                words += (0, data_address(value), *value.shape, *value.strides)
            elif field == "Generator":
                words.append(generator_address(value))
            else:
                words.append(value if field == "float" else int(value or 0))
        return (ctypes.c_int64 * len(words)).from_buffer_copy(self._words.pack(*words))

    def unpack(self, block: "ctypes.Array[ctypes.c_int64]") -> dict[str, Any]:
        """Copies of the block's numbers and arrays."""
        words, values = self._words.unpack(block), {}
        for name, at in self.offsets.items():
            field = self.fields[name]
            if isinstance(field, ArrayField) and not field.packed:
                sizes = words[at + 2 : at + 2 + 2 * field.ndim]
                values[name] = np.array(_Memory(field, words[at + 1], sizes))
            elif field in ("float", "int", "bool"):
                values[name] = words[at]
        return values


class _Memory:
    """Shows NumPy an array that compiled code owns."""

    def __init__(self, field: ArrayField, address: int, sizes: tuple[int, ...]) -> None:
        self.__array_interface__ = {
            "version": 3,
            "typestr": np.dtype(field.dtype).str,
            "data": (address, True),
            "shape": sizes[: field.ndim],
            "strides": sizes[field.ndim :],
        }
