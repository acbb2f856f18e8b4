"""Settings of the whole process that one player's code could change for the next."""

import math
import os
import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_MODULES = (math, random, np, np.random, np.linalg)


@contextmanager
def borrowed_settings() -> Iterator[None]:
    """Puts back NumPy's handling of errors, warning filters, the working directory and patched functions."""
    before = [(vars(module), vars(module).copy()) for module in _MODULES]
    folder = os.open(".", os.O_RDONLY) if os.access(".", os.R_OK) else None
    try:
        with np.errstate(**np.geterr()), warnings.catch_warnings():
            yield
    finally:
        for names, saved in before:
            names.update(saved)
        if folder is not None:
            os.fchdir(folder)
            os.close(folder)
