"""The data that a player's code keeps outside its instances."""

import types
from typing import Any

from arena.fingerprint import Fingerprint, is_library, package_of
from arena.naming.entrants import Entrant

_CODE = (type, types.ModuleType, types.FunctionType, property, staticmethod, classmethod)


def shared_state(entrant: Entrant) -> dict[str, str]:
    """A hash of each class attribute, global, closed-over variable and default that it can reach, by name."""

    def is_own(module: str) -> bool:
        return package_of(module) == package_of(entrant.cls.__module__) or not (
            is_library(module) or package_of(module) == "arena"
        )

    with entrant.active():
        functions = Fingerprint(is_own).add(entrant.cls).functions
        found: dict[str, Any] = {}
        for function in functions:
            found |= _reached_by(function)
        holders, seen = [*entrant.cls.__mro__, *functions, *found.values()], set()
        while holders:
            holder = holders.pop()
            if (
                isinstance(holder, type | types.FunctionType)
                and is_own(holder.__module__ or "")
                and holder not in seen
            ):
                seen.add(holder)
                members = {name: one for name, one in vars(holder).items() if not name.startswith("__")}
                found |= {f"{holder.__name__}.{name}": one for name, one in members.items()}
                holders += members.values()
        data = {name: value for name, value in found.items() if not isinstance(value, _CODE)}
        return {name: Fingerprint(is_own).add(value).hexdigest() for name, value in data.items()}


def _reached_by(function: types.FunctionType) -> dict[str, Any]:
    code, scope = function.__code__, function.__globals__
    names = _names_in(code)
    found = {name: scope[name] for name in names if name in scope}
    for module in [value for value in found.values() if isinstance(value, types.ModuleType)]:
        if not is_library(module.__name__) and package_of(module.__name__) != "arena":
            found |= {
                f"{module.__name__}.{name}": vars(module)[name] for name in names if name in vars(module)
            }
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        found[name] = getattr(cell, "cell_contents", None)
    found[f"a default of {function.__name__}"] = (function.__defaults__, function.__kwdefaults__)
    return found


def _names_in(code: types.CodeType) -> set[str]:
    """Those of its comprehensions and inner functions too."""
    inner = (_names_in(one) for one in code.co_consts if isinstance(one, types.CodeType))
    return set(code.co_names).union(*inner)
