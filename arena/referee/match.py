"""One match: builds the players, and shows the adversary what its kind allows."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.compiler.program import Program
from arena.games import Game
from arena.naming.entrants import Entrant
from arena.players import Vector, is_built_in
from arena.referee.clock import ROLES, ROUND, TURN, Clock
from arena.referee.coins import OwnGlobals, coin_state, holds_another_generator, seed_globals
from arena.referee.loop import BLIND, FORECAST, PEEK, REPLAY, Port
from arena.referee.outcomes import OK, UNMET, Outcome
from arena.referee.pairing import Pairing
from arena.referee.seats import CompiledSeat, PlainSeat, plain_hook
from arena.referee.table import Table, Trace, buffers

TAPE_FLOATS = 2**20
"""A rehearsal runs at most this far ahead, so that memory does not grow with the horizon."""
FIRST_COIN_CHECK = 64

Guard = Callable[[], AbstractContextManager[None]]


class Match:
    """`program` gives the compiled form of an entrant."""

    def __init__(
        self, pairing: Pairing, seed: int, clock: Clock, program: Callable[[Pairing, Entrant], Program]
    ) -> None:
        self._pairing, self._seed, self._clock, self._program = pairing, seed, clock, program
        self._seats, self._checkpoints = ExitStack(), pairing.checkpoints
        self._tracing = False

    def play(self, rounds: int) -> Outcome:
        """Play the first `rounds` rounds. Whatever a player raises passes through."""
        game, (snapshots, seconds) = self._pairing.game, self._played(rounds)
        if snapshots is None:
            reason = "draws coins of its own, so an informed adversary cannot meet it"
            return Outcome(self._seed, UNMET, fault="learner", reason=reason)
        if rounds < self._pairing.horizon:
            return Outcome(self._seed, OK, seconds=seconds)
        curve, sampled, details = game.track.scores(game.game, snapshots)
        return Outcome(self._seed, OK, float(curve[-1]), sampled, curve.tobytes(), details.tobytes(), seconds)

    def trace(self, checkpoints: NDArray[np.int64]) -> Trace:
        """Record at each of these rounds a match that is known to finish."""
        self._checkpoints, self._tracing = checkpoints, True
        self._played(self._pairing.horizon)
        return self._last_table.trace

    def _seed_globals(self) -> None:
        pairing = self._pairing
        if not (is_built_in(pairing.learner.cls) and is_built_in(pairing.adversary.cls)):
            seed_globals(pairing.seed_sequence("globals", self._seed))

    def _played(self, rounds: int) -> tuple[Vector | None, float]:
        """The tally at each checkpoint, or None if the two cannot meet, and the seconds taken."""
        pairing = self._pairing
        self._seed_globals()
        with self._seats:
            self._adversary = self._enter(pairing.adversary, self._generator("adversary"))
            table: Table | None
            if pairing.adversary.cls.rehearses:
                table = self._rehearsed(rounds)
            elif pairing.takes_forecast:
                table = self._informed(rounds)
            else:
                table = self._table(self._generator("learner"))
                table.play(BLIND, 0, rounds)
            return table.trace.tallies if table else None, self._clock.stop()

    def _rehearsed(self, rounds: int) -> Table:
        private = self._table(self._generator("adversary's learner"), "adversary's referee")
        width = len(self._adversary.move)
        sight = FORECAST if self._pairing.adversary.cls.rehearses == "distribution" else PEEK
        tape = np.empty((min(rounds, TAPE_FLOATS // width), width))
        private.play(sight, 0, len(tape), tape)
        table = self._table(self._generator("learner"))
        for start in range(0, rounds, len(tape)):
            stop = min(rounds, start + len(tape))
            if start:
                private.play(sight, start, stop, tape)
            table.play(REPLAY, start, stop, tape)
        return table

    def _informed(self, rounds: int) -> Table | None:
        """None if the learner draws coins: its forecast would give its action away."""
        rng = self._generator("learner")
        with_globals = not is_built_in(self._pairing.learner.cls)
        untouched = coin_state(rng, with_globals)
        table = self._table(rng)
        for start, stop in ((0, min(rounds, FIRST_COIN_CHECK)), (FIRST_COIN_CHECK, rounds)):
            table.play(FORECAST, start, stop)
            if coin_state(rng, with_globals) != untouched or holds_another_generator(self._learner, rng):
                return None
        return table

    def _generator(self, role: str) -> np.random.Generator:
        return np.random.Generator(np.random.SFC64(self._pairing.seed_sequence(role, self._seed)))

    def _table(self, rng: np.random.Generator, referee: str = "referee") -> Table:
        pairing = self._pairing
        learner, coins = self._enter(pairing.learner, rng), self._generator(referee)
        self._last_table = Table(
            pairing.game, self._checkpoints, learner, self._adversary, coins, self._clock, self._tracing
        )
        return self._last_table

    def _enter(self, entrant: Entrant, rng: np.random.Generator) -> Port:
        game = self._pairing.game
        return self._seat(entrant, rng, game.seen_by(entrant.cls), *buffers(game, entrant.role))

    def _seat(
        self, entrant: Entrant, rng: np.random.Generator, view: Game, given: Vector, move: Vector
    ) -> Port:
        pairing = self._pairing
        self._clock.progress[ROUND], self._clock.progress[TURN] = 0, ROLES.index(entrant.role)
        guards = self._guards(entrant)
        player = _guarded(entrant.build, guards)(view, pairing.horizon, rng)
        if entrant.role == "learner":
            self._learner = player
        seat: CompiledSeat | PlainSeat
        if pairing.compiles(entrant):
            seat = CompiledSeat(self._program(pairing, entrant), player, given, move)
        else:
            hooks = (plain_hook(player, call, given, move) for call in pairing.game.track.calls(entrant.cls))
            seat = PlainSeat([_guarded(hook, guards) for hook in hooks], given, move)
        self._seats.callback(seat.close)
        return seat.port

    def _guards(self, entrant: Entrant) -> list[Guard]:
        """What keeps this player's Python code apart from its opponent's."""
        guards: list[Guard] = [entrant.active] if self._pairing.names_clash else []
        if entrant.role == "adversary" and not is_built_in(entrant.cls):
            seeds = self._pairing.seed_sequence("adversary's globals", self._seed)
            own = OwnGlobals(seeds, entrant.uses_python_random)
            guards.append(lambda: own)
        return guards


def _guarded(function: Callable[..., Any], guards: list[Guard]) -> Callable[..., Any]:
    if not guards:
        return function
    guard, inner = guards[0], _guarded(function, guards[1:])

    def guarded(*arguments: Any) -> Any:
        with guard():
            return inner(*arguments)

    return guarded
