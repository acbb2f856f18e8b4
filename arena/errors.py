"""The exceptions that users meet, and helpers for wording them."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A spec, suite, file or folder that cannot be used. Commands exit with status 2."""


class Decline(Exception):
    """Raised by a player's `__init__` for a game that it does not cover."""


class Forfeit(Exception):
    """The match that `play` was asked for failed. The command exits with status 1."""

    def __init__(self, reason: str, traceback: str = "") -> None:
        super().__init__(reason)
        if traceback:
            self.add_note(traceback)


class Interrupted(RuntimeError):
    """The workers were lost. Finished matches are kept, and the command exits with status 1."""


class Foul(Exception):
    """A player broke the contract. The message continues a sentence that starts with its name."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them all."""
    choices = sorted(set(known))
    if nearest := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none."
