"""From a player's spec to its entrants."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from arena.attacks.documents import FORMAT_KEY, PYTHON_NAME, from_document
from arena.attacks.players import class_for
from arena.attacks.script import Attack
from arena.errors import InputError, suggestion
from arena.naming.catalogue import catalogue, is_player, named, players_in, tracks_of
from arena.naming.datafiles import find_file, need_file, read_document, with_files
from arena.naming.entrants import Entrant
from arena.naming.settings import BEFORE_SETTINGS, check_names, check_values
from arena.naming.specs import Grid, Spec, parse
from arena.naming.userfiles import UserFile, module_file
from arena.players import CostAdversary, LossAdversary, OutcomeAdversary
from arena.tracks import all_tracks

_MOVES = {"learner": "act", "adversary": "choose"}
_ADVERSARIES = {"losses": LossAdversary, "outcomes": OutcomeAdversary, "costs": CostAdversary}
TABLE_SUFFIXES = (".csv", ".npy", ".npz")


def resolve_players(item: Any, role: str, folder: Path, pooled: bool = False) -> list[Entrant]:
    """One entrant for each class and grid value. If `pooled`, a bare adversary brings its pool."""
    spec = parse(item)
    if role == "adversary" and (attack := _attack_named(spec, folder)):
        return attack_entrants(*attack)
    classes, file = _classes(spec.target, role, folder)
    entrants = []
    for name, cls in classes:
        _check_contract(name, cls, role)
        pool = getattr(cls, "pool", {}) if pooled and role == "adversary" and not spec.settings else {}
        grids = {setting: Grid(tuple(values)) for setting, values in pool.items()}
        for settings in Spec(name, grids or spec.settings).expand():
            check_names(name, cls.__init__, settings, BEFORE_SETTINGS)
            if catalogued := cls in catalogue():
                settings = check_values(name, cls.__init__, settings)
            entrants.append(Entrant(cls, name, with_files(settings, folder, catalogued), file, folder))
    return entrants


def roles_of(item: Any, folder: Path) -> list[str]:
    """Those of the players that a spec names. If it names none, "learner", for the message that follows."""
    spec, roles = parse(item), []
    for role in _MOVES:
        with suppress(InputError):
            if role == "adversary" and _attack_named(spec, folder):
                return [role]
            roles += [role] * any(
                is_player(cls) and cls.role == role for _, cls in _classes(spec.target, role, folder)[0]
            )
    return roles or ["adversary" if str(spec.target).lower().endswith((".toml", ".json")) else "learner"]


def attack_entrants(attack: Attack, label: str) -> list[Entrant]:
    """One, unless it names adversaries that share a name across tracks."""
    if attack.spec:
        spec, base = parse(attack.spec), _ADVERSARIES[attack.plays]
        classes = [cls for cls in named(spec.target, "adversary") if issubclass(cls, base)]
        if not classes:
            raise InputError(f"{label}: {spec.target} does not play {attack.plays}.")
        return [
            one for cls in classes for one in resolve_players(Spec(cls, spec.settings), "adversary", Path())
        ]
    entrant = Entrant(class_for(attack), label, {"attack": attack}, None, Path())
    entrant.label = entrant.spec = label
    return [entrant]


def _attack_named(spec: Spec, folder: Path) -> tuple[Attack, str] | None:
    """An attack with its label, if the spec is its document or file. A catalogued name comes first."""
    target: Any = spec.target
    document: Any = None
    if isinstance(target, Mapping):
        target, document = "the attack", target
    elif not isinstance(target, str) or target.lower().endswith(TABLE_SUFFIXES):
        return None
    elif target.lower().endswith(".py"):
        file = UserFile(need_file(target, folder))
        if any(FORMAT_KEY.encode() in text for text in file.texts()[:1]):
            with file.active():
                document = getattr(file.load(), PYTHON_NAME, None)
    elif target.lower().endswith((".toml", ".json")) or (
        find_file(target, folder) and not any(cls.name.lower() == target.lower() for cls in catalogue())
    ):
        document = read_document(need_file(target, folder))
    if not isinstance(document, Mapping):
        return None
    if spec.settings:
        raise InputError(f"{Path(target).name} takes no settings. Edit it instead.")
    return from_document(document, Path(target).name), Path(target).name


def _classes(target: Any, role: str, folder: Path) -> tuple[list[tuple[str, Any]], UserFile | None]:
    if isinstance(target, type):
        return [(vars(target).get("name", target.__name__), target)], None
    if not isinstance(target, str):
        raise InputError(f"Name the {role} by a spec or pass its class, not an object of {type(target)}.")
    place, _, wanted = target.rpartition(":")
    if not wanted.isidentifier() or not place:
        place, wanted = target, ""
    if place.lower().endswith(".py"):
        path = need_file(place, folder)
        return _from_file(UserFile(path), path.name, wanted, role)
    if place.lower().endswith(TABLE_SUFFIXES):
        raise InputError(f"To play a table, name the adversary replay(path={place!r}).")
    if not wanted:
        return [(cls.name, cls) for cls in named(target, role)], None
    for root in (folder, Path.cwd()):
        if local := module_file(root, place):
            return _from_file(UserFile(local.absolute(), root.absolute(), place), place, wanted, role)
    try:
        module = import_module(place)
    except Exception as error:
        raise InputError(f"Cannot import {place}: {type(error).__name__}: {error}.") from None
    return [(target, _attribute(module, place, wanted))], None


def _from_file(file: UserFile, shown: str, wanted: str, role: str) -> tuple[list[tuple[str, Any]], UserFile]:
    with file.active():
        module = file.load()
    if wanted:
        return [(f"{shown}:{wanted}", _attribute(module, shown, wanted))], file
    found = {name: cls for name, cls in players_in(module).items() if cls.role == role}
    # Private classes, and unfinished ones that others extend, are only parts of a player.
    parts = {base for cls in found.values() for base in cls.__mro__[1:] if _missing_method(base, role)}
    public = {name: cls for name, cls in found.items() if not name.startswith("_") and cls not in parts}
    if not public:
        raise InputError(f"{shown} defines no {role}. Define a subclass of {_bases(role)}.")
    return [(f"{shown}:{name}", cls) for name, cls in public.items()], file


def _attribute(module: Any, shown: str, name: str) -> Any:
    if not hasattr(module, name):
        known = [key for key, value in vars(module).items() if is_player(value)]
        raise InputError(f"{shown} has no class '{name}'. {suggestion(name, known)}")
    return getattr(module, name)


def _bases(role: str) -> str:
    return " or ".join(sorted({f"arena.{getattr(track, role).__name__}" for track in all_tracks().values()}))


def _missing_method(cls: type, role: str) -> str | None:
    needed = (_MOVES[role], "observe") if role == "learner" else (_MOVES[role],)
    return next((name for name in needed if not callable(getattr(cls, name, None))), None)


def _check_contract(name: str, cls: Any, role: str) -> None:
    if not is_player(cls) or cls.role != role or not tracks_of(cls):
        raise InputError(f"{name} cannot play as the {role}: it is not a subclass of {_bases(role)}.")
    if missing := _missing_method(cls, role):
        raise InputError(f"{name} has no method {missing}(), which every {role} needs.")
    expected: dict[str, tuple[str, ...]] = {"__init__": ("game", "horizon", "rng")}
    for track in tracks_of(cls):
        expected |= {call.method: call.parameters for call in all_tracks()[track].calls(cls)}
    for method, names in expected.items():
        function = inspect.getattr_static(cls, method)
        try:
            if inspect.isfunction(function):
                inspect.signature(function).bind_partial("self", *names)
                if method != "__init__":
                    inspect.signature(function).bind("self", *names)
        except TypeError:
            raise InputError(f"{name} must define {method}({', '.join(('self', *names))}).") from None
