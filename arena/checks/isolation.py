"""Examines a user's player in processes of its own, where a crash or a hang is only a finding."""

import pickle
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from arena.checks.examination import Examination, Finding
from arena.environment import one_thread
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame
from arena.players import is_built_in
from arena.referee.clock import Clock
from arena.referee.outcomes import DECLINED, OK, Outcome, sentence
from arena.referee.referee import Referee
from arena.tournament.job import Job
from arena.tournament.supervisor import Supervisor

GAMES_PER_TRACK, TIMEOUT = 2, 60.0


@dataclass(frozen=True)
class Checkup:
    entrant: Entrant
    games: list[NamedGame]
    horizon: int
    every_game: bool
    """Otherwise only the first few of each track that it does not decline."""
    only_moves: bool = False

    def examine(self, referee: Referee) -> tuple[list[Finding], list[Any]]:
        """With the results of its first matches."""
        # A second copy finds the games, so that the first is examined as it was loaded.
        games = (
            self.games
            if self.every_game
            else _accepted(self.entrant.reloaded(), self.games, self.horizon, referee)
        )
        examination = Examination(self.entrant, games, self.horizon, referee)
        return list(islice(examination.findings(), 1 if self.only_moves else None)), examination.first_results

    def outcomes(self, referee: Referee, seeds: Iterable[int]) -> Generator[Outcome, None, None]:
        for seed in seeds:
            yield Outcome(seed, details=pickle.dumps(self.examine(referee)))

    def findings(self) -> list[Finding]:
        if is_built_in(self.entrant.cls):
            with Clock(TIMEOUT) as clock, one_thread():
                return self.examine(Referee(clock))[0]
        job = Job(pickle.dumps({1: self, 2: replace(self, only_moves=True)}), TIMEOUT)
        with closing(Supervisor(job, hash_seed=1)) as first, closing(Supervisor(job, hash_seed=2)) as second:
            first.start([(1, [0])])
            second.start([(2, [0])])
            if (outcome := first.finish()).status != OK:
                return [Finding("moves", "failed", sentence("It", outcome.reason), outcome.traceback)]
            findings, results = pickle.loads(outcome.details)
            if (again := second.finish()).status == OK and pickle.loads(again.details)[1] == results:
                return list(findings)
        differs = "Another process gave other results. Use no hash of text, order of a set or process id."
        return [
            Finding("repeats", "failed", differs) if one[:2] == ("repeats", "passed") else one
            for one in findings
        ]


def _accepted(entrant: Entrant, games: list[NamedGame], horizon: int, referee: Referee) -> list[NamedGame]:
    """The first few of each track that it does not decline, or else one that it does."""

    def accepts(game: NamedGame) -> bool:
        built = referee.declared(game, entrant, horizon) if not game.track.seats else None
        return not (isinstance(built, Outcome) and built.status == DECLINED)

    by_track: dict[str, dict[str, NamedGame]] = {}
    for game in games:
        by_track.setdefault(game.track.name, {}).setdefault(game.key, game)
    chosen = [
        game for each in by_track.values() for game in islice(filter(accepts, each.values()), GAMES_PER_TRACK)
    ]
    return chosen or games[:1]
