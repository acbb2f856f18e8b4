"""Turns a plain function, and the plain helpers that it calls, into Numba functions."""

import random
import sys
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import njit
from numba.core.compiler import CompileResult
from numba.core.extending import _Intrinsic
from numba.np.ufunc.dufunc import DUFunc

from arena.compiler.pipeline import LeanCompiler
from arena.compiler.vectors import COMPILED_FORMS
from arena.errors import Foul
from arena.fingerprint import MISSING, Fingerprint, look_up, package_of, unwrapped, usage
from arena.kernels import Kernel, call_python

INLINED = {"strict": False, "jit_options": {"forceinline": True}}
"""The options of an overload that only passes its arguments on."""
_KNOWN_TO_NUMBA = {"numba", "numpy", "scipy", *sys.stdlib_module_names}
_OUR_HELPERS: dict[object, Any] = {}
_GLOBAL_GENERATORS = (random.Random, np.random.RandomState)


def is_translated(module: str) -> bool:
    """Whether a module's functions are helpers to compile, and not ones that Numba implements."""
    return package_of(module) not in _KNOWN_TO_NUMBA


class Translator:
    """Works on copies, so that the originals stay plain and see later changes to their globals.

    `key` goes into each copy's symbol, so that cached code of two versions can share a process.
    `super_in` gives the compiled meaning of `super` in the methods of a class. Code that is `ours` is
    compiled the lean way, and its helpers once for the whole process.
    """

    def __init__(
        self, key: str, ours: bool, super_in: Callable[[type], Any] | None = None, **options: Any
    ) -> None:
        self._key, self._super_in = key, super_in
        self._options = {"error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True, **options}
        self._options |= {"pipeline_class": LeanCompiler} if ours else {}
        self._shares = ours
        self.dispatchers: dict[FunctionType, Any] = {}

    def entry(self, function: Any, arguments: tuple[Any, ...]) -> CompileResult:
        """Compile `function` now, for callers outside Numba."""
        dispatcher = self.translate(function, no_cpython_wrapper=False)
        dispatcher.compile(arguments)
        return dispatcher.overloads[arguments]

    def translate(self, function: Any, **options: Any) -> Any:
        if function in self.dispatchers:
            return self.dispatchers[function]
        is_shared = self._shares and not options and "." not in function.__qualname__
        content = is_shared and Fingerprint(is_translated).add(function, repr(self._options)).hexdigest()
        if content in _OUR_HELPERS:
            return _OUR_HELPERS[content]
        code = function.__code__
        scope: dict[str, Any] = {"__name__": __name__}
        cells = {name: CellType(None) for name in code.co_freevars}
        copy = FunctionType(code, scope, None, function.__defaults__, tuple(cells.values()))
        copy.__kwdefaults__ = function.__kwdefaults__
        copy.__qualname__ = f"{function.__name__}_{self._key}_{len(self.dispatchers)}"
        self.dispatchers[function] = njit(**{"no_cpython_wrapper": True, **self._options, **options})(copy)
        if self._super_in and "__class__" in cells:
            scope["super"] = self._super_in(look_up(function, ("__class__",))[1])
        for dotted in usage(code).dotted:
            self._provide(scope, *look_up(function, dotted))
        for name, cell in cells.items():
            cell.cell_contents = scope.get(name)
        if content:
            _OUR_HELPERS[content] = self.dispatchers[function]
        return self.dispatchers[function]

    def _provide(self, scope: dict[str, Any], dotted: tuple[str, ...], value: Any) -> None:
        """Make the dotted name mean the compiled form of `value`, through stand-in modules."""
        if value is MISSING:
            return
        if isinstance(getattr(value, "__self__", None), _GLOBAL_GENERATORS) or value is np.random.seed:
            raise Foul(
                f"calls {'.'.join(dotted)} in compiled code, where it would ignore the match's seed. "
                "Keep the `rng` that __init__ is handed, and draw from that"
            )
        if value is call_python:
            from arena.compiler.native import call_object

            value = call_object
        if isinstance(value, FunctionType):
            value = COMPILED_FORMS.get(value, value)
        plain = value if isinstance(value, _Intrinsic | DUFunc | Kernel) else unwrapped(value)
        if isinstance(plain, FunctionType) and is_translated(plain.__globals__.get("__name__", "")):
            counts = vars(plain).get("allocates", True)
            value = (self if counts else Translator(self._key, True, _nrt=False)).translate(plain)
        for name in dotted[:-1]:
            scope = vars(scope.setdefault(name, ModuleType(name)))
        scope.setdefault(dotted[-1], value)
