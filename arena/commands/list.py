"""`arena list`: the catalogue."""

import builtins
import inspect
from typing import Any

from arena.errors import InputError, suggestion
from arena.leaderboards.suites import named_suites
from arena.naming.catalogue import catalogue, tracks_of
from arena.naming.games import game_constructors
from arena.naming.settings import BEFORE_SETTINGS, parameters
from arena.players import kind_of
from arena.tracks import all_tracks

GROUPS = {"games": "game", "learners": "learner", "adversaries": "adversary", "suites": "suite"}


def list(which: str | None = None) -> builtins.list[dict[str, Any]]:
    """The games, learners, adversaries and suites. `which` picks one of those groups, a track or a name."""
    tracks = all_tracks().values()
    entries = [
        _entry(
            "game",
            name,
            [one.name for one in tracks if name in one.games],
            inspect.getdoc(make),
            _settings(make, 0),
        )
        for name, make in game_constructors().items()
    ]
    for cls in sorted(catalogue(), key=lambda cls: (cls.role != "learner", tracks_of(cls), cls.name)):
        entry = _entry(
            cls.role, cls.name, tracks_of(cls), inspect.getdoc(cls), _settings(cls.__init__, BEFORE_SETTINGS)
        )
        entries.append(entry | {"kind": kind_of(cls), "pool": cls.pool} if cls.role == "adversary" else entry)
    for name, path in named_suites().items():
        entries.append(_entry("suite", name, [], path.read_text().partition("\n")[0].lstrip("# "), {}))
    if which is None:
        return entries
    word = which.lower()
    role = GROUPS.get(word, word)
    if found := [entry for entry in entries if role in (entry["role"], entry["name"], *entry["tracks"])]:
        return found
    raise InputError(
        f"Nothing is called '{which}'. {suggestion(word, [*GROUPS, *(entry['name'] for entry in entries)])}"
    )


def _entry(role: str, name: str, tracks: Any, doc: str | None, settings: dict[str, str]) -> dict[str, Any]:
    text = doc or ""
    return {
        "role": role,
        "name": name,
        "tracks": tracks,
        "settings": settings,
        "summary": text.partition("\n")[0],
        "doc": text,
    }


def _settings(function: Any, skip: int) -> dict[str, str]:
    """Each setting with its default as a literal, or with '...' if it has none."""
    found = parameters(function, skip).items()
    return {name: "..." if one.default is one.empty else repr(one.default) for name, one in found}
