"""Settings of the whole process: our own, and those that one player's code could change for the next."""

import atexit
import gc
import math
import os
import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_MODULES = (math, random, np, np.random, np.linalg)
_USUAL, _SELDOM = 700, 100_000


def collect_garbage_seldom() -> None:
    """For a process of our own. The libraries make many objects, and each collection looks at them again."""
    gc.set_threshold(_SELDOM)
    atexit.register(gc.freeze)


@contextmanager
def borrowed_settings() -> Iterator[None]:
    """Puts back NumPy's handling of errors, warning filters, the working directory and patched functions."""
    before = [(vars(module), vars(module).copy()) for module in _MODULES]
    folder = os.open(".", os.O_RDONLY) if os.access(".", os.R_OK) else None
    thresholds = gc.get_threshold()
    try:
        if thresholds[0] == _SELDOM:  # A player's cycles may hold large arrays.
            gc.set_threshold(_USUAL)
        with np.errstate(**np.geterr()), warnings.catch_warnings():
            yield
    finally:
        gc.set_threshold(*thresholds)
        for names, saved in before:
            names.update(saved)
        if folder is not None:
            os.fchdir(folder)
            os.close(folder)
