"""A user's Python file with the local modules that it imports, frozen at the moment it is named."""

import ast
import importlib
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from arena.ambient import borrowed_settings
from arena.errors import InputError
from arena.fingerprint import package_of
from arena.naming.datafiles import read_bytes

_RELATIVE_IMPORT = re.compile(rb"^\s*from\s+\.[\w.]*\s+import\b", re.M)
_RESERVED = {"arena", *sys.stdlib_module_names}


class Source(NamedTuple):
    path: Path
    text: bytes

    @property
    def is_package(self) -> bool:
        return self.path.name == "__init__.py"


def _imported_names(source: Source, module: str) -> Iterator[str]:
    """Every module that the import statements could load, those inside functions included."""
    try:
        tree = ast.parse(source.text)
    except (SyntaxError, ValueError):
        return  # Importing it reports the error.
    package = module.split(".") if source.is_package else module.split(".")[:-1]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from (str(name.value) for name in node.args[:1] if isinstance(name, ast.Constant))
        elif isinstance(node, ast.ImportFrom):
            parts = package[: len(package) - node.level + 1] if node.level else []
            parts += [node.module] if node.module else []
            yield ".".join(parts)
            yield from (".".join([*parts, alias.name]) for alias in node.names)


def module_file(folder: Path, module: str) -> Path | None:
    stem = folder.joinpath(*module.split("."))
    candidates = (stem / "__init__.py", stem.parent / f"{stem.name}.py")
    local = module and package_of(module) not in _RESERVED
    return next((path for path in candidates if local and path.is_file()), None)


class UserFile:
    """Imports from its own copy of the sources, so that an edit during a run changes no result.

    Its modules are in `sys.modules` only while it is active, so two folders may use the same names.
    """

    def __init__(self, path: Path, folder: Path | None = None, module: str | None = None) -> None:
        stem = path.stem.replace(".", "_")
        if folder is None and _RELATIVE_IMPORT.search(read_bytes(path)):  # Its folder is a package.
            folder, module = path.parent.parent, f"{path.parent.name}.{stem}"
        self.folder = folder or path.parent
        self.module = module or (f"{stem}_" if stem in _RESERVED else stem)
        self.sources: dict[str, Source] = {}
        self._modules: dict[str, ModuleType] = {}
        self._search_path = [str(self.folder)]
        self._collect(self.module, path, self.folder)

    def _collect(self, module: str, path: Path, root: Path) -> None:
        self.sources[module] = Source(path, read_bytes(path) if path.is_file() else b"")
        if (parent := module.rpartition(".")[0]) and parent not in self.sources:
            self._collect(parent, root.joinpath(*parent.split("."), "__init__.py"), root)
        self._collect_imports(module, root)

    def _collect_imports(self, module: str, root: Path) -> None:
        for name in _imported_names(self.sources[module], module):
            if name not in self.sources and (found := module_file(root, name)):
                self._collect(name, found, root)

    @property
    def imported(self) -> set[str]:
        """The modules that it imports from elsewhere."""
        names = {name for module, source in self.sources.items() for name in _imported_names(source, module)}
        return {name for name in names if package_of(name) not in self.sources}

    def texts(self) -> list[bytes]:
        return [source.text for source in self.sources.values()]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_modules": {}, "_search_path": [str(self.folder)]}

    @contextmanager
    def active(self) -> Iterator[None]:
        if self in sys.meta_path:
            yield
            return
        displaced = {name: sys.modules.pop(name) for name in self.sources if name in sys.modules}
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        theirs = list(sys.path)
        sys.path += self._search_path
        try:
            yield
        finally:
            self._search_path += [entry for entry in sys.path if entry not in theirs + self._search_path]
            sys.path[:] = theirs
            sys.meta_path.remove(self)
            self._modules = {name: sys.modules.pop(name) for name in self.sources if name in sys.modules}
            sys.modules.update(displaced)

    def load(self) -> ModuleType:
        """Import the file, while active. Modules in folders that it adds to `sys.path` are local too."""
        known = set(sys.path)
        try:
            with borrowed_settings():
                loaded = importlib.import_module(self.module)
        except (Exception, SystemExit) as error:
            ours = {str(source.path) for source in self.sources.values()}
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in ours]
            where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
            name = self.sources[self.module].path.name
            raise InputError(f"Cannot import {name}: {type(error).__name__}: {error}{where}.") from None
        for entry in [entry for entry in sys.path if entry not in known and "-packages" not in str(entry)]:
            for module in list(self.sources):
                self._collect_imports(module, Path(entry).absolute())
        return loaded

    # The importer protocol.

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if (source := self.sources.get(name)) is None:
            return None
        loader: Any = self
        found = ModuleSpec(name, loader, origin=str(source.path))
        found.submodule_search_locations = [str(source.path.parent)] if source.is_package else None
        found.has_location = True
        return found

    def create_module(self, found: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path, text = self.sources[module.__name__]
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
