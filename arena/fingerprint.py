"""Content hashes of code and of every value that it can reach.

They key both stored matches and machine code, and need no source file.
"""

import dis
import hashlib
import inspect
import io
import pickle
import random
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

MISSING = object()
_ATOMS = (type(None), type(...), bool, int, float, complex, str, bytes, np.generic)
_NEVER_WRAPPERS = (*_ATOMS, FunctionType, ModuleType, type, CodeType)
_CONTAINERS = (tuple, list, dict, set, frozenset, np.ndarray)
_OPENED = (FunctionType, type, ModuleType, dict, set, frozenset, np.ndarray)


def digest(*parts: object) -> str:
    """A short hash of values whose `repr` is their content."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


@dataclass(frozen=True)
class Usage:
    """The names that a code object uses, nested functions included."""

    dotted: tuple[tuple[str, ...], ...]
    """Global and closure names with the attributes taken from them, such as ("np", "exp")."""
    attributes: frozenset[str]
    assigned: frozenset[str]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@cache
def usage(code: CodeType) -> Usage:
    dotted: list[list[str]] = []
    attributes, assigned, in_chain = set(), set(), False
    for step in _instructions(code):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            attributes.add(step.argval)
            if in_chain:
                dotted[-1].append(step.argval)
            continue
        if step.opname == "STORE_ATTR":
            assigned.add(step.argval)
        in_chain = step.opname == "LOAD_GLOBAL" or (
            step.opname == "LOAD_DEREF" and step.argval in code.co_freevars
        )
        if in_chain:
            dotted.append([step.argval])
    chains = tuple(dict.fromkeys(map(tuple, dotted)))
    return Usage(chains, frozenset(attributes | assigned), frozenset(assigned))


def look_up(function: FunctionType, dotted: tuple[str, ...]) -> tuple[tuple[str, ...], Any]:
    """Follow a dotted name through modules and classes. Returns the part followed and its value."""
    name, free = dotted[0], function.__code__.co_freevars
    if name in free:
        try:
            value = (function.__closure__ or ())[free.index(name)].cell_contents
        except ValueError:
            value = MISSING
    else:
        value = function.__globals__.get(name, MISSING)
    depth = 1
    while depth < len(dotted) and isinstance(value, ModuleType | type):
        value, depth = getattr(value, dotted[depth], MISSING), depth + 1
    return dotted[:depth], value


def unwrapped(value: Any) -> Any:
    """The function behind a static or class method, a property, a cache or a Numba dispatcher."""
    if isinstance(value, _NEVER_WRAPPERS) or type(value) in _CONTAINERS:  # A subclass may be a cache.
        return value
    if isinstance(value, property):
        return value.fget
    if isinstance(value, cached_property):
        return value.func
    return value if inspect.getattr_static(value, "__wrapped__", None) is None else value.__wrapped__


def package_of(module: str) -> str:
    return module.partition(".")[0]


def is_library(module: str) -> bool:
    """Whether a module belongs to Python or to an installed distribution, and not to the user."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or module == "__main__":
        return package_of(module) in sys.stdlib_module_names
    return "site-packages" in file or "dist-packages" in file or file.startswith(_standard_library())


@cache
def _standard_library() -> str:
    return sysconfig.get_path("stdlib")


class Fingerprint:
    """Hashes values. It opens the code of the modules that `follows` accepts, and names the rest."""

    def __init__(self, follows: Callable[[str], bool]) -> None:
        self._follows = follows
        self._hash = hashlib.blake2b(digest_size=16)
        self._open: dict[int, tuple[int, Any]] = {}
        self.functions: list[FunctionType] = []
        self.modules: set[str] = set()
        """The followed modules that code was found in."""
        self.libraries: set[str] = set()
        """The other modules that it uses."""

    def hexdigest(self) -> str:
        return self._hash.hexdigest()

    def add(self, *values: Any) -> "Fingerprint":
        for value in values:
            self._add(unwrapped(value))
        return self

    def _write(self, *parts: object) -> None:
        self._hash.update(repr(parts).encode())

    def _add(self, value: Any) -> None:
        if isinstance(value, _ATOMS):
            self._write(value)
        elif value is MISSING:
            self._write("missing", None)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._write(value.dtype, value.shape)
            self._hash.update(value.tobytes())
        elif isinstance(value, tuple):
            self._write("tuple", len(value))
            self.add(*value, *([] if type(value) is tuple else [type(value)]))
        elif isinstance(value, set | frozenset):
            self._write(sorted(map(self._apart, value)))
        elif isinstance(value, CodeType):
            self._write(value.co_code, value.co_names, value.co_varnames, value.co_freevars)
            self._write(value.co_argcount, value.co_kwonlyargcount, value.co_exceptiontable)
            self.add(value.co_consts)
        elif id(value) in self._open:
            self._write("again", self._open[id(value)][0])
        else:
            self._open[id(value)] = len(self._open), value  # Held, so that no other takes its id.
            self._add_object(value)

    def _apart(self, item: Any) -> str:
        """A set's item is hashed on its own, since their order differs between processes."""
        apart = Fingerprint(self._follows)
        apart._open = dict(self._open)
        return apart.add(item).hexdigest()

    def _add_object(self, value: Any) -> None:
        """Values that can refer to themselves."""
        if type(value) is list:
            self.add("list", tuple(value))
        elif type(value) is dict:
            self.add("dict", tuple(value.items()))
        elif isinstance(value, ModuleType):
            own = not is_library(value.__name__) and package_of(value.__name__) != "arena"
            if own and self._enter(value.__name__):
                self._add_members(value)
            else:
                self._name(value.__name__)
        elif isinstance(value, FunctionType) and self._enter(value.__globals__.get("__name__", "")):
            self.functions.append(value)
            self.add(value.__code__, value.__defaults__, value.__kwdefaults__, vars(value))
            for dotted in usage(value.__code__).dotted:
                self._add_global(value, dotted)
        elif isinstance(value, type) and self._enter(value.__module__):
            self.add(value.__name__, value.__bases__)
            self._add_members(value)
        elif isinstance(value, FunctionType | type):
            self._write(value.__qualname__)
            if is_library(value.__module__ or ""):
                self._name(value.__module__)
            for cell in getattr(value, "__closure__", None) or ():  # A library's decorator may wrap our code.
                with suppress(ValueError):
                    self.add(cell.cell_contents if callable(cell.cell_contents) else None)
        elif isinstance(getattr(value, "__self__", None), random.Random | np.random.RandomState):
            # Their states change with each match.
            self._name(type(value.__self__).__module__, value.__name__)
        elif package_of(type(value).__module__) == "llvmlite":  # Its pickles hold whatever it has cached.
            self._write(str(value))
        else:
            self._add_pickled(value)

    def _add_members(self, holder: Any) -> None:
        for name, member in sorted(vars(holder).items()):
            if not name.startswith("__") or isinstance(member, FunctionType):
                self.add(name, member)

    def _add_pickled(self, value: Any) -> None:
        """Any other object is what pickle takes it apart into. Code inside it is opened as usual."""

        def opened(part: Any) -> str | None:
            if part is value or not isinstance(part, _OPENED):
                return None
            self.add(part)
            return ""

        stream = io.BytesIO()
        pickler: Any = type("Opener", (pickle.Pickler,), {"persistent_id": staticmethod(opened)})(stream)
        try:
            pickler.dump(value)
            self._hash.update(stream.getvalue())
        except Exception:  # Locks, open files and the like have no content, but what holds one may.
            self.add(
                type(value),
                getattr(value, "__dict__", None) if self._follows(type(value).__module__) else None,
            )

    def _name(self, module: str, *attributes: str) -> None:
        self.libraries.add(module)
        self._write(module, *attributes)

    def _add_global(self, function: FunctionType, dotted: tuple[str, ...]) -> None:
        root = look_up(function, dotted[:1])[1]
        if isinstance(root, ModuleType) and not self._enter(root.__name__):
            self._name(root.__name__)
        else:
            self.add(look_up(function, dotted)[1])

    def _enter(self, module: str) -> bool:
        if followed := self._follows(module):
            self.modules.add(module)
        return followed
