"""Numerical routines that are compiled once, and called from Python and from compiled players alike."""

import ctypes
import inspect
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Annotated, Any, Generic, TypeVar

import numpy as np

from arena.players import Vector

Matrix = Annotated[Vector, "two-dimensional"]
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: dict[Any, "Kernel[Any]"] = {}
"""By the plain function."""


def call_python(hook: int, address: int, length: float) -> int:
    """Call the Python object with this `id`. Compiled code can too, so a kernel can reach a user's set."""
    return int(ctypes.cast(hook, ctypes.py_object).value(address, length))


def vector_at(address: int, length: float) -> Vector:
    """In a hook of `call_python`, the kernel's own vector."""
    return np.ctypeslib.as_array((ctypes.c_double * int(length)).from_address(address))


def allocates_nothing(function: Function) -> Function:
    """For a kernel's helper. It and all that it calls count no references, which can take half their time."""
    vars(function)["allocates"] = False
    return function


class Kernel(Generic[Result]):
    """Decorates a function whose parameters are each a float, or a `Vector` or `Matrix` that it only reads.

    It runs without bounds checks, so it must check their shapes. Numba is imported on first use.
    """

    def __init__(self, function: Callable[..., Result]) -> None:
        update_wrapper(self, function)
        self.function = function
        parameters = inspect.signature(function).parameters
        self.ranks = {
            name: 2 if one.annotation is Matrix else int(one.annotation is not float)
            for name, one in parameters.items()
        }
        KERNELS[function] = self

    @cached_property
    def linked(self) -> Any:
        from arena.compiler.linking import Linked

        return Linked(self)

    def __call__(self, *arguments: Any) -> Result:
        arrays = [np.asarray(argument, np.float64, order="C") for argument in arguments]
        for array, (name, rank) in zip(arrays, self.ranks.items(), strict=True):
            if array.ndim != rank:
                raise ValueError(f"{name} must have {rank} axes, and its shape is {array.shape}")
        result: Result = self.linked.entry_point(*(array if array.ndim else float(array) for array in arrays))
        return result

    def __reduce__(self) -> str:
        return self.function.__name__
