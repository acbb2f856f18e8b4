"""An entrant: a player class with its settings, its label and its content key."""

import copy
import pickle
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from arena.errors import InputError
from arena.fingerprint import Fingerprint, digest, is_library, package_of
from arena.games import Game
from arena.naming.datafiles import DataPath, map_leaves, with_files
from arena.naming.settings import BEFORE_SETTINGS, defaults
from arena.naming.specs import format_spec
from arena.naming.userfiles import UserFile
from arena.parcels import wrap
from arena.players import compiled

# Defaults that are passed like settings, so that each match gets its own copy.
_PASSED_DEFAULTS = (list, dict, set, np.ndarray, DataPath)


class Entrant:
    """The `name` of a class from a `file` ends with a colon and the class's name there."""

    original: "Entrant | None" = None
    author = ""

    def __init__(
        self, cls: Any, name: str, settings: Mapping[str, Any], file: UserFile | None, folder: Path
    ) -> None:
        self.cls, self.name, self.role, self.file = cls, name, cls.role, file
        self.label = self.spec = format_spec(name, settings)
        self._written = set(settings)
        standard = with_files(defaults(cls.__init__, BEFORE_SETTINGS), folder)
        self._settings = {
            key: value for key, value in standard.items() if isinstance(value, _PASSED_DEFAULTS)
        }
        self._settings.update(settings)
        filled = sorted({**standard, **settings}.items())
        content = map_leaves(filled, lambda _, value: value.digest if isinstance(value, DataPath) else value)
        with self.active():
            settings_key = Fingerprint(lambda module: False).add(content).hexdigest()
            code = Fingerprint(self._follows).add(cls, content)
        self._user_modules = sorted(name for name in code.modules if package_of(name) != "arena")
        own = [] if file else self._user_modules  # A package's players travel by name.
        imported = [*code.libraries, *own, *(file.imported if file else ())]
        self.libraries = frozenset(filter(None, map(package_of, imported)))
        self.uses_python_random = "random" in code.libraries
        self.identity = digest(vars(cls).get("name", cls.__name__), settings_key)
        """Its name and settings without its source. Seeds come from this."""
        self.key = digest(code.hexdigest(), file.texts() if file else self._sources())

    def _follows(self, module: str) -> bool:
        if package_of(module) == "arena":
            return not module.startswith("arena.commands")
        return package_of(module) == package_of(self.cls.__module__) or not is_library(module)

    def _sources(self) -> list[list[bytes]]:
        """For a class that was passed in: the files that its code is in, and their local imports."""
        files = [getattr(sys.modules.get(name), "__file__", None) or "" for name in self._user_modules]
        return [UserFile(Path(file)).texts() for file in files if file.endswith(".py")]

    @property
    def is_users(self) -> bool:
        """Whether it has code that is not ours. Asking loads nothing."""
        return bool(self.file or self._user_modules)

    def active(self) -> AbstractContextManager[None]:
        """Lets the player's code import its siblings."""
        return self.file.active() if self.file else nullcontext()

    def clashes_with(self, other: "Entrant") -> bool:
        """Whether the two use one name for different modules, and so cannot be active together."""
        ours, theirs = (entrant.file.sources if entrant.file else {} for entrant in (self, other))
        return any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys())

    def retuned(self, settings: Mapping[str, Any]) -> "Entrant":
        """With other settings, but the same seeds and key. It is for comparing settings, and never stored."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _settings=settings, original=self)
        return twin

    def reloaded(self) -> "Entrant":
        """With its file imported anew. A class that was passed in stays as it is."""
        return pickle.loads(pickle.dumps(self)) if self.file else self

    def as_compiled(self) -> "Entrant":
        """As if its class were marked `compiled`."""
        twin, cls = (
            object.__new__(Entrant),
            compiled(type(self.cls.__name__, (self.cls,), {"__module__": self.cls.__module__})),
        )
        vars(twin).update(vars(self), cls=cls, key=digest(self.key, "compiled"))
        return twin

    def arguments(self) -> dict[str, Any]:
        """A fresh copy of its settings."""
        return dict(map_leaves(self._settings, _fresh))

    @property
    def written_settings(self) -> dict[str, Any]:
        """Those that it was given, and any default that names a file."""
        return {
            key: one
            for key, one in self._settings.items()
            if key in self._written or isinstance(one, DataPath)
        }

    def pickled_class(self) -> bytes:
        return wrap(self.cls, self._user_modules, self.label)

    def build(self, game: Game, horizon: int, rng: np.random.Generator) -> Any:
        return self.cls(game, horizon, rng, **self.arguments())

    @property
    def _data_path(self) -> Path | None:
        return next((value.path for value in self._settings.values() if isinstance(value, DataPath)), None)

    @property
    def data_name(self) -> str:
        """The name of the file that it reads, or else its label."""
        return self._data_path.name if self._data_path else self.label

    @property
    def folder(self) -> Path | None:
        """Where its own file lies, or else the file that it reads."""
        return self.file.folder if self.file else self._data_path and self._data_path.parent

    def __reduce__(self) -> tuple[Any, ...]:
        """A file travels as its sources, and any other class of the user's by value."""
        loaded = self.cls  # In a worker, this also brings its settings.
        cls = self.name.rpartition(":")[2] if self.file else loaded
        parcel = wrap((cls, self._settings), self._user_modules, self.label)
        plain = {
            name: value for name, value in vars(self).items() if name not in ("cls", "_settings", "_parcel")
        }
        return _Arrived, (parcel, plain)


class _Arrived(Entrant):
    """An entrant in a worker. It loads on first use, so a failure costs only its matches."""

    def __init__(self, parcel: bytes, plain: dict[str, Any]) -> None:
        self._parcel = parcel
        vars(self).update(plain)

    @cached_property
    def cls(self) -> Any:
        cls, self._settings = pickle.loads(self._parcel)
        try:
            with self.active():
                return getattr(self.file.load(), cls) if self.file else cls
        except InputError as error:
            raise ImportError(error) from None


def _fresh(_name: str, value: Any) -> Any:
    if isinstance(value, DataPath):
        return value.local_path()
    return value if isinstance(value, int | float | str | None) else copy.deepcopy(value)
