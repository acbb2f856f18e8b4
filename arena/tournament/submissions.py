"""Submitted players: their archives in a results folder, and the entrants that those stand for."""

import ast
import inspect
import re
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena.attacks.documents import to_document, to_text
from arena.errors import InputError
from arena.fingerprint import digest, is_library
from arena.naming.catalogue import catalogue, tracks_of
from arena.naming.datafiles import DataFile, DataPath, map_leaves
from arena.naming.entrants import Entrant
from arena.naming.players import resolve_players
from arena.naming.specs import Spec
from arena.tournament.ledger import Ledger

ARCHIVES = "submissions"


class Submission(NamedTuple):
    """One entrant. The values of a grid share a `name`."""

    name: str
    label: str
    author: str
    role: str
    tracks: list[str]
    archive: str
    """Its folder under the results folder, or nothing for an installed player."""
    target: str
    settings: str
    """A literal dict, whose paths are relative to the archive."""
    files: list[str]
    token: str
    """Tells this act of submitting from any other, so that a merge knows what has since been replaced."""

    def verify(self, base: Path) -> None:
        try:
            files = {name: (base / name).read_bytes() for name in self.files}
        except OSError as error:
            raise InputError(f"Cannot read '{error.filename}': {error.strerror}.") from None
        if files and not self.archive.endswith(_content_name(files)):
            raise InputError(f"Its archive '{base}' has been edited.")

    def entrant(self, folder: Path) -> Entrant:
        settings, base = ast.literal_eval(self.settings), folder / self.archive
        try:
            self.verify(base)
            found = resolve_players(Spec(self.target, settings), self.role, base)
        except InputError as error:
            raise InputError(
                f"The submission {self.label} no longer loads. {error} Restore or withdraw it."
            ) from None
        entrant = next((one for one in found if tracks_of(one.cls) == self.tracks), found[0])
        if self.archive:
            located = map_leaves(
                settings, lambda _, one: f"{self.archive}/{one}" if _is_among(one, self.files) else one
            )
            arguments = ", ".join(f"{key}={value!r}" for key, value in located.items())
            entrant.spec = f"{self.archive}/{self.target}" + f"({arguments})" * bool(arguments)
        entrant.label, entrant.author = self.label, self.author
        return entrant


def _content_name(files: dict[str, bytes]) -> str:
    return digest(sorted(files.items()))[:10]


def _is_among(value: Any, files: list[str]) -> bool:
    return (
        isinstance(value, str) and value.startswith("data/") and any(name.startswith(value) for name in files)
    )


def with_submissions(ledger: Ledger, submissions: list[Submission], *earlier: Ledger | None) -> Ledger:
    """Whatever the `earlier` ledgers had and this lacks is remembered as retired."""
    tokens = {
        token
        for one in earlier
        if one
        for token in (*one.suite["retired"], *(s.token for s in submissions_in(one)))
    }
    retired = sorted(tokens - {one.token for one in submissions})
    return Ledger(
        ledger.rows,
        ledger.suite | {"submissions": [one._asdict() for one in submissions], "retired": retired},
    )


def submissions_in(ledger: Ledger | None) -> list[Submission]:
    return [Submission(**one) for one in ledger.suite["submissions"]] if ledger else []


def archive(entrant: Entrant, folder: Path, name: str, label: str, author: str) -> Submission:
    """Copy into `folder` all that the entrant needs. An archive is named by its content."""
    files: dict[str, bytes] = {}

    def stored(_: str, value: Any) -> Any:
        if isinstance(value, DataFile):
            files[place := f"data/{value.digest[:8]}/{value.path.name}"] = value.content
            return place
        if isinstance(value, DataPath):
            place = f"data/{len(files)}/{value.path.name}"
            inside = sorted(path for path in value.path.rglob("*") if path.is_file())
            files.update({f"{place}/{path.relative_to(value.path)}": path.read_bytes() for path in inside})
            return place
        return value

    settings = map_leaves(entrant.written_settings, stored)
    if attack := settings.pop("attack", None) if is_scripted(entrant) else None:
        target, files["attack.toml"] = "attack.toml", to_text(to_document(attack), ".toml").encode()
    else:
        target = _sources(entrant, files)
    with suppress(ValueError, SyntaxError):
        if ast.literal_eval(repr(settings)) == settings:
            slug = re.sub(r"\W+", "-", name, flags=re.ASCII).strip("-")[:40]
            place = f"{ARCHIVES}/{slug}-{_content_name(files)}" if files else ""
            for relative, content in files.items():
                (folder / place / relative).parent.mkdir(parents=True, exist_ok=True)
                (folder / place / relative).write_bytes(content)
            return Submission(
                name,
                label,
                author,
                entrant.role,
                tracks_of(entrant.cls),
                place,
                target,
                repr(settings),
                sorted(files),
                secrets.token_hex(8),
            )
    raise InputError(
        f"The settings of {entrant.label} must be literals or files, so that they can be archived."
    )


def is_scripted(entrant: Entrant) -> bool:
    return bool(entrant.cls.__module__ == "arena.attacks.players")


def _sources(entrant: Entrant, files: dict[str, bytes]) -> str:
    """Add its code to `files`, and return the target that names it among them."""
    cls, file = entrant.cls, entrant.file
    if file:
        places = {}
        for module, source in file.sources.items():
            parts = module.split(".")[: None if source.is_package else -1]
            places[module] = "/".join([*parts, source.path.name])
            files[places[module]] = source.text
        place, _, name = entrant.name.rpartition(":")
        return f"{places[file.module] if place.lower().endswith('.py') else place}:{name}"
    if cls in catalogue():
        return str(cls.name)
    module, name = cls.__module__, cls.__name__
    if is_library(module) and vars(sys.modules[module]).get(name) is cls:
        return f"{module}:{name}"
    text = "The source was not at hand."
    with suppress(OSError, TypeError):
        text = inspect.getsource(cls)
    comment = "".join(f"# {line}\n" for line in text.splitlines())
    code = f"import pickle\n\n{comment}Player = pickle.loads({entrant.pickled_class()!r})\n"
    files["passed_class.py"] = code.encode()
    return "passed_class.py:Player"


def copy_archives(submissions: list[Submission], source: Path, target: Path) -> None:
    for one in submissions:
        if any(
            ".." in Path(one.archive, name).parts or not Path(one.archive, name).is_relative_to(ARCHIVES)
            for name in one.files
        ):
            raise InputError(f"'{source}' names a file outside its {ARCHIVES} folder.")
        try:
            one.verify(source / one.archive)
            for name in one.files:
                (target / one.archive / name).parent.mkdir(parents=True, exist_ok=True)
                content, copy = (source / one.archive / name).read_bytes(), target / one.archive / name
                if not (copy.is_file() and copy.read_bytes() == content):
                    copy.write_bytes(content)
        except OSError as error:
            raise InputError(f"Cannot copy the archive of {one.label}: {error.strerror}.") from None
