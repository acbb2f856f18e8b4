"""The settings of a player or a game: its keyword parameters, checked."""

import inspect
import typing
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from arena.errors import InputError, suggestion

BEFORE_SETTINGS = 4
"""The parameters of a player's `__init__` that are not settings: self, game, horizon and rng."""
signature = lru_cache(maxsize=1024)(inspect.signature)


def parameters(function: Callable[..., Any], skip: int = 0) -> dict[str, inspect.Parameter]:
    """The parameters after the first `skip` that can be given by name."""
    found = list(signature(function).parameters.values())
    return {
        parameter.name: parameter
        for position, parameter in enumerate(found)
        if parameter.kind is parameter.KEYWORD_ONLY
        or (parameter.kind is parameter.POSITIONAL_OR_KEYWORD and position >= skip)
    }


def defaults(function: Callable[..., Any], skip: int = 0) -> dict[str, Any]:
    found = parameters(function, skip).items()
    return {name: parameter.default for name, parameter in found if parameter.default is not parameter.empty}


def needs_no_settings(function: Callable[..., Any], skip: int = 0) -> bool:
    return len(parameters(function, skip)) == len(defaults(function, skip))


def check_names(owner: str, function: Callable[..., Any], given: Mapping[str, Any], skip: int = 0) -> None:
    known = parameters(function, skip)
    takes_any = any(p.kind is p.VAR_KEYWORD for p in signature(function).parameters.values())
    for name in given:
        if name not in known and not takes_any:
            raise InputError(f"{owner} has no setting '{name}'. {suggestion(name, known)}")
    for name, parameter in known.items():
        if parameter.default is parameter.empty and name not in given:
            raise InputError(f"{owner} needs the setting '{name}', as in {owner}({name}=...).")


def check_values(owner: str, function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings converted to their annotated types, so that 1 and 1.0 name one entry."""
    import pydantic

    checked = dict(given)
    for name, value in given.items():
        if adapter := _adapter(function, name):
            try:
                checked[name] = adapter.validate_python(value)
            except pydantic.ValidationError as error:
                problems = " or ".join(dict.fromkeys(problem["msg"] for problem in error.errors()))
                raise InputError(f"{owner} cannot take {name}={value!r}. {problems}.") from None
    return checked


@cache
def _adapter(function: Callable[..., Any], name: str) -> Any:
    import pydantic

    hint = typing.get_type_hints(function, include_extras=True).get(name)
    config = pydantic.ConfigDict(arbitrary_types_allowed=True)
    return None if hint is None else pydantic.TypeAdapter(hint, config=config)
