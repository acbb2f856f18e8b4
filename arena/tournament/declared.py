"""Asks a learner for its declared bounds, in a worker, since that runs its code."""

import json
from collections.abc import Generator, Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from arena.fingerprint import digest
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame
from arena.players import Bound
from arena.referee.outcomes import Outcome

if TYPE_CHECKING:
    from arena.referee.referee import Referee


@dataclass(frozen=True)
class Declaration:
    game: NamedGame
    learner: Entrant
    horizons: tuple[int, ...]

    @cached_property
    def key(self) -> str:
        return digest("bounds", self.game.key, self.learner.key, self.horizons)

    def outcomes(self, referee: "Referee", seeds: Iterable[int]) -> Generator[Outcome, None, None]:
        """Its `details` are the bounds by horizon, as JSON."""
        for seed in seeds:
            bounds = {}
            for horizon in self.horizons:
                found = referee.declared(self.game, self.learner, horizon)
                if isinstance(found, Outcome):
                    break
                if isinstance(found, Bound) and found.is_finite:
                    bounds[horizon] = asdict(found)
            failed = isinstance(found, Outcome) and found.time_limit is not None
            yield found._replace(seed=seed) if failed else Outcome(seed, details=json.dumps(bounds).encode())  # type: ignore[attr-defined]
