"""The names of submissions, and which earlier ones a new one replaces."""

from pathlib import Path

from arena.errors import InputError
from arena.naming.catalogue import catalogue
from arena.naming.entrants import Entrant
from arena.naming.specs import format_spec
from arena.tournament.ledger import SIDES, Ledger
from arena.tournament.searches import LABEL
from arena.tournament.submissions import Submission, archive, submissions_in

LONGEST_NAME = 100


def named_and_archived(
    entrants: list[Entrant], staging: Path, name: str | None, author: str
) -> list[Submission]:
    if name is not None:
        if not (name := " ".join(name.split())) or len(name) > LONGEST_NAME or not name.isprintable():
            raise InputError(f"A name needs 1 to {LONGEST_NAME} printable characters.")
        if len(classes := list(dict.fromkeys(one.name for one in entrants))) > 1:
            raise InputError(f"One name is for one class, so choose one of {', '.join(classes)}.")
    if len(author) > LONGEST_NAME or not author.isprintable():
        raise InputError(f"An author needs at most {LONGEST_NAME} printable characters.")
    if len({one.role for one in entrants}) > 1:
        raise InputError("Submit learners and adversaries apart, by naming a class as in mine.py:MyClass.")
    submissions = []
    for one in entrants:
        if one.role == "adversary" and one.cls.data_shape(**one.arguments()):
            raise InputError(f"{one.label} replays data, which gets a board of its own. List it in a suite.")
        siblings = [other.written_settings for other in entrants if other.cls is one.cls]
        varied = {
            key: item
            for key, item in one.written_settings.items()
            if any(repr(s[key]) != repr(item) for s in siblings)
        }
        label = format_spec(name, varied) if name else one.label
        _check_free(one, label)
        submissions.append(archive(one, staging, name or (one.name if one.folder else label), label, author))
    return submissions


def _check_free(entrant: Entrant, label: str) -> None:
    """A board would show the label as that of a built-in, or of the search."""
    name = label.casefold().partition("(")[0]
    others = {cls.name.casefold() for cls in catalogue() if cls.role == entrant.role} - {
        entrant.name.casefold()
    }
    if name in others or (entrant.role == "adversary" and name.partition("-")[0] in (LABEL, "self")):
        raise InputError(f"The name {label} is kept for a built-in {entrant.role}. Choose another --name.")


def make_room(previous: Ledger | None, new: list[Submission]) -> tuple[list[Submission], list[str]]:
    """The submissions that stay, and the labels that the new one replaces."""
    names, role, author = {one.name.casefold() for one in new}, new[0].role, new[0].author
    earlier = submissions_in(previous)
    replaced = [one for one in earlier if one.name.casefold() in names]
    for one in replaced:
        if one.role != role or (one.author and one.author.casefold() != author.casefold()):
            whose = f"by {one.author}" if one.role == role else f"as {one.role}"
            raise InputError(
                f"{one.name} was submitted {whose}. Choose another --name, give the same --author "
                "to replace it, or withdraw it."
            )
    labels = [one.label for one in replaced]
    boards = previous.boards.values() if previous else ()
    taken = {
        label.casefold(): (label, known) for board in boards for label, known in board[SIDES[role]].items()
    }
    for one in new:
        label, known = taken.get(one.label.casefold(), ("", None))
        if known and label not in labels:
            # A file that the suite lists under the same label is the same entry.
            if (
                known["installed"]
                or not one.label.startswith(one.target)
                or label in (o.label for o in earlier)
            ):
                raise InputError(f"This folder's boards already have {label}. Choose another --name.")
            labels.append(label)
    return [one for one in earlier if one not in replaced], labels
