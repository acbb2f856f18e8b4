"""Players' generators, the global ones that libraries draw from, and whether a learner draws coins."""

import ctypes
import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.ambient import borrowed_settings
from arena.compiler.fields import generator_address
from arena.compiler.sfc import seeder
from arena.referee.pairing import HashedSeed

# ruff: noqa: NPY002

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_ANY_SEED: Any = HashedSeed()


@contextmanager
def borrowed_globals() -> Iterator[None]:
    """Give the caller's global generators and settings back as they were."""
    python, numpy = random.getstate(), np.random.get_state(legacy=False)
    try:
        with borrowed_settings():
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def seed_globals(seed_sequence: Any) -> None:
    words = seed_sequence.generate_state(8)
    np.random.seed(words[:4])
    random.seed(words[4:].tobytes())


class OwnGlobals:
    """Global generators for an adversary alone, so that no learner can move or reseed its sequence.

    Python's is slow to swap, so it is swapped only `with_python`.
    """

    def __init__(self, seed_sequence: Any, with_python: bool) -> None:
        self._numpy: Any = np.random.MT19937(seed_sequence)
        self._python: Any = None
        if with_python:
            self._python = random.Random(seed_sequence.spawn(1)[0].generate_state(4).tobytes()).getstate()

    def swap(self, *_: object) -> None:
        installed = np.random.get_bit_generator()  # type: ignore[attr-defined]
        np.random.set_bit_generator(self._numpy)  # type: ignore[attr-defined]
        self._numpy = installed
        if self._python:
            state = random.getstate()
            random.setstate(self._python)
            self._python = state

    __enter__ = __exit__ = swap


class Purse:
    """Generators for built-in players. Seeding one anew for each match is quicker than making one."""

    def __init__(self) -> None:
        self._generators: list[np.random.Generator] = []
        self._states: list[int] = []
        self._taken = 0

    def refill(self) -> None:
        self._taken = 0

    def take(self, seeds: NDArray[np.int64]) -> list[np.random.Generator]:
        """One for each row of words."""
        taken = slice(self._taken, self._taken + len(seeds))
        while len(self._generators) < taken.stop:
            self._generators.append(np.random.Generator(np.random.SFC64(_ANY_SEED)))
            self._states.append(ctypes.c_int64.from_address(generator_address(self._generators[-1])).value)
        seeder()(np.array(self._states[taken]), seeds)
        self._taken = taken.stop
        return self._generators[taken]


def coin_state(rng: np.random.Generator, with_globals: bool) -> object:
    """A value that changes whenever a coin is drawn from `rng`, or a generator is spawned from it."""
    own = rng.bit_generator.state["state"]["state"].tobytes(), dict(vars(rng.bit_generator.seed_seq))
    return (own, random.getstate(), pickle.dumps(np.random.get_state())) if with_globals else own


def holds_another_generator(learner: object, rng: np.random.Generator) -> bool:
    values = getattr(learner, "__dict__", {}).values()
    return any(isinstance(value, _GENERATORS) and value is not rng for value in values)
