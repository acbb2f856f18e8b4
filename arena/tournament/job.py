"""What a worker needs in order to play any batch of one run."""

import secrets
import sys
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from arena.referee.outcomes import Outcome

if TYPE_CHECKING:
    from arena.referee.referee import Referee


class Errand(Protocol):
    """Work other than a pairing's matches, such as a search."""

    def outcomes(self, referee: "Referee", seeds: Iterable[int]) -> Generator[Outcome, None, None]: ...


@dataclass(frozen=True)
class Job:
    pairings: bytes
    """A pickled dict of pairings and errands, by id. Only the process that plays them opens it."""
    timeout: float
    memory: float = 4.0
    """In GB, for the process that plays."""
    home: str | None = None
    """The user's home folder, for workers of a Ray that was started with another."""
    run: str = ""
    """The jobs of one run share a worker process."""
    token: str = field(default_factory=secrets.token_hex)
    search_path: list[str] = field(default_factory=lambda: list(sys.path))
    libraries: frozenset[str] = frozenset()
    """The packages that its players import."""
    versions: dict[str, str] = field(default_factory=dict)
    """What another machine must have."""
