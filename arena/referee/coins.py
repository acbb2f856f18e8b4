"""The global generators, which wrapped libraries draw from, and whether a learner draws coins."""

import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from arena.ambient import borrowed_settings

# ruff: noqa: NPY002

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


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


def coin_state(rng: np.random.Generator, with_globals: bool) -> object:
    """A value that changes whenever a coin is drawn from `rng`, or a generator is spawned from it."""
    own = rng.bit_generator.state["state"]["state"].tobytes(), dict(vars(rng.bit_generator.seed_seq))
    return (own, random.getstate(), pickle.dumps(np.random.get_state())) if with_globals else own


def holds_another_generator(learner: object, rng: np.random.Generator) -> bool:
    values = getattr(learner, "__dict__", {}).values()
    return any(isinstance(value, _GENERATORS) and value is not rng for value in values)
