"""The blocks of one built-in player in several matches, made from the first without binding each."""

from collections.abc import Iterable
from itertools import repeat
from operator import attrgetter, is_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.compiler.entries import BUFFERS
from arena.compiler.fields import ArrayField, data_address, generator_address, owner_of, row_addresses
from arena.compiler.program import Instance
from arena.players import Vector

MOST_BYTES = 2**25
_form = attrgetter("dtype", "shape", "strides", "flags.writeable")


class Apart(Exception):
    """These matches must be played one at a time."""


class Siblings:
    """`blocks` has a row for each row of the two buffers. Each starts as the first player's."""

    def __init__(self, first: Instance, given: Vector, move: Vector) -> None:
        self._values, self._layout = first.values, first.binary.layout
        self._changeable = {
            name: owner_of(self._values[name])
            for name, field in self._layout.fields.items()
            if isinstance(field, ArrayField) and field.writable and name not in BUFFERS
        }
        if (
            first.binary.owners
            or len(move) * sum(one.nbytes for one in self._changeable.values()) > MOST_BYTES
        ):
            raise Apart
        self.blocks = np.empty((len(move), len(first.block)), np.int64)
        self.blocks[:] = first.block
        self._kept: list[object] = []
        for name, buffer in zip(BUFFERS, (given, move), strict=True):
            self._column(name, 1)[:] = row_addresses(buffer)

    @property
    def draws_coins(self) -> bool:
        return "Generator" in self._layout.fields.values()

    def _column(self, name: str, word: int = 0) -> NDArray[np.int64]:
        return self.blocks[:, self._layout.offsets[name] + word]

    def as_copies(self, generators: Iterable[np.random.Generator]) -> None:
        """Each of the others gets its own arrays, whose views stay views, and one of the generators."""
        shifts = {}
        for name, owner in self._changeable.items():
            if id(owner) not in shifts:
                self._kept.append(copies := np.empty((len(self.blocks) - 1, owner.size), owner.dtype))
                copies[:] = owner.ravel("K")
                shifts[id(owner)] = row_addresses(copies) - data_address(owner)
            self._column(name, 1)[1:] += shifts[id(owner)]
        addresses = list(map(generator_address, generators))
        for name, field in self._layout.fields.items():
            if field == "Generator":
                self._column(name)[1:] = addresses

    def as_built(self, others: list[Any]) -> None:
        """The others take the attributes of these players."""
        for name in self._layout.offsets.keys() - BUFFERS:
            first, field = self._values[name], self._layout.fields[name]
            self._kept.append(values := list(map(attrgetter(name), others)))
            if all(map(is_, values, repeat(first))):
                continue
            if set(map(type, values)) != {type(first)}:
                raise Apart
            if isinstance(field, ArrayField):
                if field.packed or set(map(_form, values)) != {_form(first)}:
                    raise Apart
                self._column(name, 1)[1:] = list(map(data_address, values))
            elif field == "Generator":
                self._column(name)[1:] = list(map(generator_address, values))
            else:
                self._column(name).view(float if field == "float" else np.int64)[1:] = values
