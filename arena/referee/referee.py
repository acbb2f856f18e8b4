"""Plays a pairing's matches against the clock, and turns whatever goes wrong into an outcome."""

from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.compiler.native import python_entry
from arena.compiler.plain import load_entries
from arena.compiler.program import Program
from arena.compiler.sfc import seeder
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame
from arena.players import Vector, is_built_in
from arena.referee.agreement import check_agreement
from arena.referee.blame import failure, format_frames, player_frames
from arena.referee.clock import ROLES, ROUND, TURN, Clock, Overtime, slower_role
from arena.referee.coins import Purse, borrowed_globals, seed_globals
from arena.referee.loop import compiled_loop
from arena.referee.match import Match
from arena.referee.mirror import compiled_mirror
from arena.referee.outcomes import FORFEIT, Outcome, timed_out
from arena.referee.pairing import Pairing
from arena.referee.selfplay import SelfPlayMatch
from arena.referee.table import Trace

RERUN_ROUNDS = 100_000
"""A compiled player that raises by this round is rerun as Python, for the traceback."""

Result = TypeVar("Result")


class Referee:
    """Keeps what outlives a match: each class's machine code, and the verdicts on users' classes."""

    def __init__(self, clock: Clock) -> None:
        self.clock, self._purse = clock, Purse()
        self._programs: dict[tuple[type, str], Program] = {}
        self._verdicts: dict[tuple[Entrant, str, int, bool], Outcome | None] = {}

    def play(
        self, pairing: Pairing, seeds: Iterable[int], reads_ahead: bool = True
    ) -> Generator[Outcome, None, None]:
        """Each seed's outcome. Unless it `reads_ahead`, it takes none before the last is consumed."""
        seeds, rerun = iter(seeds), pairing.compiling
        if (first := next(seeds, None)) is None:
            return
        with ExitStack() as stack:
            if pairing.learner.is_users or pairing.adversary.is_users:
                stack.enter_context(borrowed_globals())
            if refusal := self._refusal(pairing, first):
                yield from (refusal._replace(seed=seed) for seed in chain([first], seeds))
                return
            if not pairing.names_clash:  # After each class has loaded on its own.
                stack.enter_context(pairing.learner.active())
                stack.enter_context(pairing.adversary.active())
            seeds, size = chain([first], seeds), pairing.group_size if reads_ahead else 1
            while size > 1 and len(group := list(islice(seeds, size))):
                outcomes = self.judged(group[0], partial(self._set_up(pairing, group).play, pairing.horizon))
                if isinstance(outcomes, Outcome):  # Only a match on its own says whose fault that was.
                    seeds, size = chain(group, seeds), 1
                else:
                    yield from outcomes
            for seed in seeds:
                outcome = self._match(pairing, seed, pairing.horizon)
                if rerun and _lacks_traceback(outcome):
                    outcome, rerun = self._with_traceback(pairing, outcome), False
                yield outcome

    def trace(self, pairing: Pairing, seed: int, checkpoints: NDArray[np.int64]) -> Trace:
        """Play again a match that finished, and record it at each of these rounds."""
        with borrowed_globals(), pairing.learner.active(), pairing.adversary.active():
            return self._set_up(pairing, [seed]).trace(checkpoints)

    def declared(self, game: NamedGame, learner: Entrant, horizon: int) -> object:
        """The `bound` of a new learner, or the outcome of failing to build one."""

        def read() -> object:
            self.clock.progress[TURN], view = ROLES.index(learner.role), game.seen_by(learner.cls)
            player = learner.build(view, horizon, np.random.default_rng(0))
            return (
                getattr(player, "bound", None) if view is game.game else None
            )  # Else it is about another game.

        with borrowed_globals(), learner.active():
            return self.judged(0, read)

    def follow(self, pairing: Pairing, next_stop: Callable[[int, Vector], int]) -> float | Outcome:
        """Play seed 0 of a self-play pairing as `next_stop` directs. Returns the seconds, or a failure."""
        with borrowed_globals():
            if refusal := self._refusal(pairing, 0):
                return refusal
            with pairing.learner.active():
                match = SelfPlayMatch(pairing, [0], self.clock, self._program, self._purse)
                result = self.judged(0, partial(match.follow, next_stop))
                if isinstance(result, Outcome) and pairing.compiling and _lacks_traceback(result):
                    return self._with_traceback(pairing, result)
                return result

    def _set_up(self, pairing: Pairing, seeds: list[int]) -> Match:
        kind = SelfPlayMatch if pairing.game.track.seats else Match
        return kind(pairing, seeds, self.clock, self._program, self._purse)

    def _match(self, pairing: Pairing, seed: int, rounds: int) -> Outcome:
        match = self._set_up(pairing, [seed])
        return self.judged(seed, lambda: match.play(rounds)[0])

    def _refusal(self, pairing: Pairing, seed: int) -> Outcome | None:
        """The outcome that every match gets if a player cannot be loaded or safely compiled."""
        for entrant in (pairing.learner, pairing.adversary):
            key = (entrant.original or entrant, pairing.game.key, pairing.horizon, pairing.compiling)
            if key not in self._verdicts:
                self._verdicts[key] = self.judged(seed, partial(self._admit, pairing, entrant))
            if refusal := self._verdicts[key]:
                return refusal._replace(seed=seed)
        return None

    def _admit(self, pairing: Pairing, entrant: Entrant) -> None:
        self.clock.progress[TURN] = ROLES.index(entrant.role)
        with entrant.active():
            track, view = pairing.game.track, NamedGame(pairing.game.label, pairing.game.seen_by(entrant.cls))
            with self.clock.paused():  # Reading a large table, or analysing a game, is not part of a match.
                compiled_mirror() if track.seats else compiled_loop(track)
                seeder()
                if not (is_built_in(entrant.cls) and pairing.compiles(entrant)) or track.seats:
                    python_entry()
                    load_entries(track.calls(entrant.cls))
                track.prepare(pairing.game.game)
                if is_built_in(entrant.cls) and (not track.seats or view.track.sizes(view.game).play > 1):
                    entrant.build(view.game, pairing.horizon, np.random.default_rng(0))
            if not is_built_in(entrant.cls) and pairing.compiles(entrant):
                self._compare_modes(pairing, entrant)

    def disagreement(self, pairing: Pairing, entrant: Entrant) -> Outcome | None:
        """How a compiled class differs from its Python, even one that is built in and so trusted in play."""
        with borrowed_globals(), entrant.active():
            self.clock.progress[TURN] = ROLES.index(entrant.role)
            return self.judged(0, partial(self._compare_modes, pairing, entrant))

    def _compare_modes(self, pairing: Pairing, entrant: Entrant) -> None:
        view = NamedGame(pairing.game.label, pairing.game.seen_by(entrant.cls))
        seed_globals(pairing.seed_sequence("globals", 0))
        program = self._program(pairing, entrant)
        with self.clock.paused():
            compiled_loop(view.track)
            seeder()
            python_entry()
            for cls in (entrant.cls, *view.track.sparring.values()):
                load_entries(view.track.calls(cls))
        check_agreement(entrant, program, view, pairing.horizon, self.clock)

    def judged(self, seed: int, work: Callable[[], Result]) -> Result | Outcome:
        """Do the work against the clock, and charge any failure to the player whose turn it was."""
        progress = self.clock.progress
        progress[ROUND] = 0
        try:
            self.clock.start()
            try:
                return work()
            finally:
                self.clock.stop()
        except KeyboardInterrupt:
            raise
        except Overtime as late:
            return timed_out(
                seed, slower_role(progress), self.clock.limit, format_frames(player_frames(late))
            )
        except BaseException as error:
            return failure(seed, error, ROLES[progress[TURN]], int(progress[ROUND]))

    def _with_traceback(self, pairing: Pairing, outcome: Outcome) -> Outcome:
        if (rounds := int(self.clock.progress[ROUND])) > RERUN_ROUNDS:
            return outcome
        again = self._match(replace(pairing, compiling=False), outcome.seed, rounds)
        return outcome._replace(traceback=again.traceback) if again.status == FORFEIT else outcome

    def _program(self, pairing: Pairing, entrant: Entrant) -> Program:
        track = pairing.game.track
        if (key := (entrant.cls, track.name)) not in self._programs:
            with self.clock.paused():
                self._programs[key] = Program(entrant.cls, track.calls(entrant.cls), self.clock.paused)
        return self._programs[key]


def _lacks_traceback(outcome: Outcome) -> bool:
    return outcome.reason.startswith("raised in") and not outcome.traceback
