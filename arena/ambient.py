"""Settings of the whole process that one player's code could change for the next."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def borrowed_settings() -> Iterator[None]:
    """Puts back NumPy's handling of errors, the warning filters and the working directory."""
    folder = os.open(".", os.O_RDONLY) if os.access(".", os.R_OK) else None
    try:
        with np.errstate(**np.geterr()), warnings.catch_warnings():
            yield
    finally:
        if folder is not None:
            os.fchdir(folder)
            os.close(folder)
