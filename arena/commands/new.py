"""`arena new`: a working player to start from."""

import inspect
import keyword
import os
import re
import sys
from importlib import import_module
from pathlib import Path

from arena.commands.pictures import output_path
from arena.errors import InputError
from arena.tournament.suite import track_named
from arena.tracks import all_tracks

_TAKEN = {"arena", "numpy", "scipy", "numba", "pandas", *sys.stdlib_module_names}


def new(track: str, name: str | os.PathLike[str], *, adversary: bool = False) -> Path:
    """Write `name`.py, with a class named after it, and return its path."""
    chosen, text = all_tracks()[track_named(track)], os.fspath(name)
    if adversary and chosen.seats:
        raise InputError(f"The {chosen.name} track has no adversaries: a learner plays a copy of itself.")
    path = output_path(text if text.lower().endswith(".py") else f"{text}.py")
    cls = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", path.stem))
    if not cls.isidentifier() or keyword.iskeyword(cls):
        raise InputError(
            f"A name must start with a letter and make a class's name, as my-learner does. '{text}' does not."
        )
    if path.stem in _TAKEN:
        raise InputError(f"A file called {path.name} would hide the module {path.stem}. Choose another name.")
    base = (chosen.adversary if adversary else chosen.learner).__name__
    starter = import_module(f"arena.starters.{re.sub('(?<!^)(?=[A-Z])', '_', base).lower()}")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(inspect.getsource(starter).replace("class Starter(", f"class {cls}("))
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}. Choose another name.") from None
    return path
