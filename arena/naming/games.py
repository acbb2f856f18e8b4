"""From a game's spec, or its file, to the game."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from arena.errors import InputError, suggestion
from arena.fingerprint import Fingerprint
from arena.games import Game, LossGame
from arena.naming.datafiles import find_file, need_file, read_document
from arena.naming.settings import (
    check_names,
    check_values,
    defaults,
    needs_no_settings,
    parameters,
)
from arena.naming.specs import Spec, format_spec, parse
from arena.referee.protocol import Track
from arena.tables import read_payoffs
from arena.tracks import all_tracks

_TABLES, _READING = {"payoff", "utility", "loss", "points"}, ("key", "header", "index")
"""The settings that may name a table's file, and those that say how to read it."""
_FILE = re.compile(r"(.+\.[a-zA-Z]{2,4})(:\w+)?")


@dataclass(frozen=True)
class NamedGame:
    label: str
    game: Game
    spec: str = ""
    """How to name it on a command line, from the folder that holds its files."""

    @cached_property
    def key(self) -> str:
        return _key(self.game)

    @property
    def track(self) -> Track:
        return all_tracks()[self.game.track]

    def seen_by(self, cls: type) -> Game:
        """What a player of a class that fits is handed."""
        return self.track.view(self.game, cls) or self.game

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (self.label, self.game, self.spec, self.key)


_ARRIVED: WeakValueDictionary[str, Game] = WeakValueDictionary()


def _arrived(label: str, game: Game, spec: str, key: str) -> NamedGame:
    """A worker keeps a game that it already has, with all that it has worked out about it."""
    named = NamedGame(label, _ARRIVED.setdefault(key, game), spec)
    vars(named)["key"] = key
    return named


def _key(game: Game) -> str:
    return Fingerprint(lambda module: False).add(asdict(game)).hexdigest()


def game_constructors() -> dict[str, Callable[..., Game]]:
    return {name: make for track in all_tracks().values() for name, make in track.games.items()}


def every_game(with_self_play: bool) -> list[str]:
    tracks = (track for track in all_tracks().values() if with_self_play or not track.seats)
    return list(
        {name: None for track in tracks for name, make in track.games.items() if needs_no_settings(make)}
    )


def resolve_games(item: Any, folder: Path, implied: Mapping[str, int] | None = None) -> list[NamedGame]:
    """One game for each grid value. `implied` gives settings that the spec leaves out."""
    spec, label, folders = parse(item), None, [folder]
    if isinstance(spec.target, LossGame):  # Its constructor checks it.
        spec = Spec(spec.target.track, {"n_actions": spec.target.n_actions, **spec.settings})
    elif isinstance(spec.target, Game):
        return [_passed(spec.target, spec.settings)]
    elif not isinstance(spec.target, str):
        raise InputError(f"Name the game by a spec, such as 'bandit(n_actions=10)', not by {spec.target!r}.")
    elif spec.target.lower().endswith((".toml", ".json")):
        path = need_file(spec.target, folder)
        document, label = read_document(path), path.name
        if "track" not in document:
            raise InputError(f"The game file {label} has no key 'track'. {suggestion('', all_tracks())}")
        document = {key: value for key, value in document.items() if value is not None}  # JSON's null.
        spec, own = Spec(str(document.pop("track")), {**document, **spec.settings}), spec.settings
        folders.insert(0, path.parent)
    elif track := _track_that_reads(spec.target):
        label, own = Path(spec.target).name, spec.settings
        spec = Spec(track.name, {"payoff": spec.target, **spec.settings})
    name, make = _constructor(spec.target)
    fitting = {key: value for key, value in (implied or {}).items() if key in parameters(make)}
    games = []
    for given in spec.expand():
        title = given.pop("name", None)
        reading = {
            key: given.pop(key) for key in _READING if key in given and parameters(make).keys() & _TABLES
        }
        try:
            check_names(name, make, given)
            settings = check_values(name, make, {**defaults(make), **fitting, **given})
            game = make(**{key: _located(folders, reading, key, value) for key, value in settings.items()})
        except InputError as error:
            raise InputError(f"{label}: {error}") if label and label not in str(error) else error from None
        shown = {key: settings[key] for key in own if key in settings} if label else _notable(settings, make)
        written = _label(label or name, shown | reading, game)
        whole = ", ".join(f"{key}={value!r}" for key, value in (shown | reading).items())
        spec_text = written if written.endswith((")", label or name)) else f"{label or name}({whole})"
        games.append(NamedGame(str(title or written), game, spec_text))
    return games


def resolve_game(item: Any, folder: Path) -> NamedGame:
    first, *others = resolve_games(item, folder)
    if others:
        raise InputError("Name one game, without a grid.")
    return first


def _track_that_reads(name: str) -> Track | None:
    return next((track for track in all_tracks().values() if name.lower().endswith(track.suffixes)), None)


def _constructor(written: str) -> tuple[str, Callable[..., Game]]:
    constructors = game_constructors()
    for name, make in constructors.items():
        if name.replace("_", "-") == written.strip().lower().replace("_", "-"):
            return name, make
    raise InputError(f"There is no game '{written}'. {suggestion(written, constructors)}")


def _passed(game: Game, settings: Mapping[str, Any]) -> NamedGame:
    if others := set(settings) - {"name"}:
        raise InputError(
            f"A game object takes only a name. Give {', '.join(sorted(others))} to its constructor."
        )
    return NamedGame(str(settings.get("name") or f"{game.track} {_key(game)[:6]}"), game)


def _located(folders: list[Path], reading: Mapping[str, Any], name: str, value: Any) -> Any:
    """Text that names a file, as in `utility.csv` or `shapes.py:Ellipse`, as its table or its whole path."""
    if isinstance(value, dict):
        return {key: _located(folders, {}, key, item) for key, item in value.items()}
    if not isinstance(value, str | Path) or not (named := _FILE.fullmatch(str(value))):
        return value
    path = next((found for folder in folders if (found := find_file(named[1], folder))), None)
    path = path or need_file(named[1], folders[0])
    if reading and path.suffix.lower() == ".nfg":
        raise InputError(f"{path.name} is no table, so it takes no setting '{next(iter(reading))}'.")
    return read_payoffs(path, **reading) if reading and name in _TABLES else f"{path}{named[2] or ''}"


def _notable(settings: Mapping[str, Any], make: Callable[..., Game]) -> dict[str, Any]:
    """Numbers, and whatever else is not at its default."""
    standard = defaults(make)
    return {
        key: value
        for key, value in settings.items()
        if type(value) in (int, float) or key not in standard or value != standard[key]
    }


def _label(name: str, settings: Mapping[str, Any], game: Game) -> str:
    """Tables of numbers are too long for a label, so the start of the game's key stands for them."""
    brief = {
        key: Path(value).name if isinstance(value, str | Path) else value
        for key, value in settings.items()
        if isinstance(value, int | float | str | Path) or (isinstance(value, tuple) and len(value) <= 6)
    }
    return format_spec(name, brief) + f" {_key(game)[:6]}" * (len(brief) < len(settings))
