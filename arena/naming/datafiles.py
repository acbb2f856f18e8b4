"""The files and folders that specs name."""

import hashlib
import json
import os
import re
import tempfile
import tomllib
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.fingerprint import digest

MAX_FILE_BYTES, MAX_DOCUMENT_BYTES = 2**30, 2**26
MAX_FOLDER_ENTRIES = 10_000
_PATH_SETTING = re.compile(r"(.*_)?(path|file|filename|dir|directory|folder)s?")


def _find(name: str | os.PathLike[str], folder: Path, exists: Callable[[Path], bool]) -> Path | None:
    """A relative path is looked for in `folder`, which holds the suite, then in the working directory."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111  Path.expanduser raises on an unknown user.
    return next((place.absolute() for place in (folder / path, path) if exists(place)), None)


def find_file(name: str | os.PathLike[str], folder: Path) -> Path | None:
    return _find(name, folder, os.path.isfile)


def need_file(name: str | os.PathLike[str], folder: Path) -> Path:
    if path := find_file(name, folder):
        return path
    raise InputError(f"There is no file '{name}'.")


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > most:
            raise InputError(f"{path.name} is larger than the limit of {most >> 20:,} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None


def read_document(path: Path) -> dict[str, Any]:
    """A TOML or JSON file's top-level table."""
    try:
        text = read_bytes(path, MAX_DOCUMENT_BYTES).decode("utf-8-sig")
        document = json.loads(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {path.name}: {error}.") from None
    if not isinstance(document, dict):
        raise InputError(f"{path.name} must hold keys and values at its top level.")
    return {key.lower(): value for key, value in document.items()}


def version_of(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class DataPath:
    """A folder named by a setting. Its identity is the names, sizes and times of its files."""

    def __init__(self, path: Path) -> None:
        self.path, self.digest = path, self._identify(path)

    def _identify(self, path: Path) -> str:
        entries = sorted(islice(path.rglob("*"), MAX_FOLDER_ENTRIES + 1))
        if len(entries) > MAX_FOLDER_ENTRIES:
            raise InputError(f"'{path}' holds more than {MAX_FOLDER_ENTRIES:,} files. Name the ones needed.")
        return digest([(str(entry.relative_to(path)), version_of(entry)) for entry in entries])

    def __repr__(self) -> str:
        return repr(self.path.name)

    def local_path(self) -> str:
        return str(self.path)


class DataFile(DataPath):
    """A file named by a setting. Its content is its identity, and travels with it to workers."""

    _verified: object = "not yet"
    _copy: tempfile.TemporaryDirectory[str] | None = None

    def _identify(self, path: Path) -> str:
        self._verified, self.content = version_of(path), read_bytes(path)
        return hashlib.sha256(self.content).hexdigest()

    def local_path(self) -> str:
        """The original while this process sees it unchanged, and from then on a private copy."""
        if self._copy is None and (version := version_of(self.path)) != self._verified:
            self._verified = version
            if not (os.access(self.path, os.R_OK) and self.path.read_bytes() == self.content):
                self._copy = tempfile.TemporaryDirectory(prefix="arena-data-")
                Path(self._copy.name, self.path.name).write_bytes(self.content)
        return str(Path(self._copy.name, self.path.name) if self._copy else self.path)

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("path", "content", "digest")}


def map_leaves(value: Any, change: Callable[[str, Any], Any], name: str = "") -> Any:
    """Rebuild nested lists, tuples and dicts. `change` gets each other value, with its nearest key."""
    if type(value) is dict:
        return {key: map_leaves(item, change, str(key)) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map_leaves(item, change, name) for item in value)
    return change(name, value)


def with_files(settings: Mapping[str, Any], folder: Path, must_exist: bool = False) -> dict[str, Any]:
    """Replace each value that names a path: by its setting's name, its type, or a file's suffix."""

    def replaced(name: str, value: Any) -> Any:
        if not isinstance(value, str | os.PathLike) or not value:
            return value
        declared = isinstance(value, os.PathLike) or _PATH_SETTING.fullmatch(name)
        if (declared or Path(value).suffix) and (path := find_file(value, folder)):
            return DataFile(path)
        if declared and must_exist:
            raise InputError(f"There is no file '{value}'.")
        directory = declared and _find(value, folder, os.path.isdir)
        return DataPath(directory) if directory else value

    return dict(map_leaves(dict(settings), replaced))
