"""The players that have names: the built-ins and those of installed packages, found the same way."""

import pkgutil
import warnings
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any

from arena.errors import InputError, suggestion
from arena.naming.settings import BEFORE_SETTINGS, needs_no_settings
from arena.players import Adversary, Learner
from arena.tracks import all_tracks

ENTRY_POINT_GROUP = "arena.players"


def is_player(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Learner | Adversary)


def players_in(module: ModuleType) -> dict[str, Any]:
    """The player classes that a module itself defines, each by the first name that it has there."""
    names: dict[Any, str] = {}
    for name, value in vars(module).items():
        if is_player(value) and value.__module__ == module.__name__:
            names.setdefault(value, name)
    return {name: cls for cls, name in names.items()}


def _named_players(package: ModuleType) -> list[Any]:
    inner = pkgutil.walk_packages(getattr(package, "__path__", []), f"{package.__name__}.")
    modules = [package, *(import_module(module.name) for module in inner)]
    return [cls for module in modules for cls in players_in(module).values() if "name" in vars(cls)]


@cache
def catalogue() -> tuple[Any, ...]:
    """Every class with a `name` of its own. Two may share a name only if they share no track."""
    players = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.value):
        try:
            players += _named_players(entry.load())
        except Exception as error:
            warnings.warn(f"The players of {entry.value} are left out: {error!r}", stacklevel=2)
    players = list(dict.fromkeys(players))
    seen: dict[tuple[str, str, str], Any] = {}
    for cls in players:
        for track in tracks_of(cls):
            if (first := seen.setdefault((track, cls.role, cls.name.lower()), cls)) is not cls:
                raise InputError(
                    f"{first.__module__} and {cls.__module__} both name a {track} {cls.role} "
                    f"'{cls.name}'. Rename or uninstall one."
                )
    return tuple(players)


def every_player(role: str) -> list[Any]:
    """Those that need no settings."""
    of_role = (cls for cls in catalogue() if cls.role == role)
    return [cls for cls in of_role if needs_no_settings(cls.__init__, BEFORE_SETTINGS)]


def tracks_of(cls: type) -> list[str]:
    return [track.name for track in all_tracks().values() if track.admits(cls)]


def tracks_open_to(cls: Any) -> list[str]:
    """Its own, and those that adapt it, unless they have a learner of their own by its name."""
    namesakes = named(cls.name, cls.role) if cls in catalogue() else []
    guest = (one for one in all_tracks().values() if one.adapts(cls) and not any(map(one.admits, namesakes)))
    return tracks_of(cls) + [track.name for track in guest]


def named(name: str, role: str) -> list[Any]:
    """The classes of this role with this name, on whichever tracks."""
    same_name = [cls for cls in catalogue() if cls.name.lower() == name.lower()]
    if found := [cls for cls in same_name if cls.role == role]:
        return found
    if same_name:
        raise InputError(f"'{name}' is in the catalogue as {same_name[0].role}, not as {role}.")
    known = [cls.name for cls in catalogue() if cls.role == role]
    raise InputError(f"There is no {role} '{name}'. {suggestion(name, known)}")
