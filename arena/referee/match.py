"""Some matches of one pairing: builds the players, and shows the adversary what its kind allows."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.compiler.program import Program
from arena.compiler.siblings import Apart, Siblings
from arena.games import Game
from arena.naming.entrants import Entrant
from arena.players import Vector, is_built_in
from arena.referee.clock import ROLES, ROUND, TURN, Clock
from arena.referee.coins import OwnGlobals, Purse, coin_state, holds_another_generator, seed_globals
from arena.referee.loop import BLIND, FORECAST, PEEK, REPLAY, Port
from arena.referee.outcomes import OK, UNMET, Outcome, finished
from arena.referee.pairing import Pairing
from arena.referee.seats import compiled_port, plain_hook, plain_port
from arena.referee.table import Table, Trace, buffers

TAPE_FLOATS = 2**20
"""A rehearsal runs at most this far ahead, so that memory does not grow with the horizon."""
FIRST_COIN_CHECK = 64
Guard = Callable[[], AbstractContextManager[None]]


class Match:
    """`program` gives the compiled form of an entrant. Only compiled built-ins play several seeds at once."""

    def __init__(
        self,
        pairing: Pairing,
        seeds: Sequence[int],
        clock: Clock,
        program: Callable[[Pairing, Entrant], Program],
        purse: Purse,
    ) -> None:
        self._pairing, self._seeds, self._clock = pairing, seeds, clock
        self._program, self._purse = program, purse
        self._seats, self._checkpoints = ExitStack(), pairing.checkpoints
        self._tracing = False
        self._in_use: list[object] = []
        """What the loop reaches by address."""
        self._coins: dict[str, list[tuple[np.random.Generator, object]]] = {}
        """By stream, the generators whose use matters, each with its untouched state."""

    def play(self, rounds: int) -> list[Outcome]:
        """Play the first `rounds` rounds. Whatever a player raises passes through."""
        game, (snapshots, seconds) = self._pairing.game, self._played(rounds)
        if snapshots is None:
            reason = "draws coins of its own, so an informed adversary cannot meet it"
            return [Outcome(seed, UNMET, fault="learner", reason=reason) for seed in self._seeds]
        if rounds < self._pairing.horizon:
            return [Outcome(seed, OK, seconds=seconds) for seed in self._seeds]
        return finished(self._seeds, *game.track.scores(game.game, snapshots), seconds / len(snapshots))

    def trace(self, checkpoints: NDArray[np.int64]) -> Trace:
        """Record at each of these rounds a match that is known to finish."""
        self._checkpoints, self._tracing = checkpoints, True
        self._played(self._pairing.horizon)
        return self._last_table.trace

    def _begin(self) -> ExitStack:
        self._purse.refill()
        if not self._pairing.is_built_in:
            seed_globals(self._pairing.seed_sequence("globals", self._seeds[0]))
        self._seats.callback(self._in_use.clear)
        return self._seats

    def _played(self, rounds: int) -> tuple[Vector | None, float]:
        """Each match's tally at each checkpoint, or None if the two cannot meet, and the seconds taken."""
        pairing = self._pairing
        with self._begin():
            self._adversary = self._enter(pairing.adversary, "adversary")
            table: Table | None
            if pairing.adversary.cls.rehearses:
                table = self._rehearsed(rounds)
            elif pairing.takes_forecast:
                table = self._informed(rounds)
            else:
                table = self._table()
                table.play(BLIND, 0, rounds)
            return table.snapshots if table else None, self._clock.stop()

    def _rehearsed(self, rounds: int) -> Table:
        private = self._table("adversary's learner", "adversary's referee")
        count, width = self._adversary.move.shape
        sight = FORECAST if self._pairing.adversary.cls.rehearses == "distribution" else PEEK
        length = min(rounds, TAPE_FLOATS // (count * width))
        private.play(sight, 0, length, tape := np.empty((count, length, width)))
        table = self._table()
        for start in range(0, rounds, length):
            stop = min(rounds, start + length)
            if start:
                private.play(sight, start, stop, tape)
            table.play(REPLAY, start, stop, tape)
        return table

    def _informed(self, rounds: int) -> Table | None:
        """None if the learner draws coins: its forecast would give its action away."""
        table = self._table()
        for start, stop in ((0, min(rounds, FIRST_COIN_CHECK)), (FIRST_COIN_CHECK, rounds)):
            table.play(FORECAST, start, stop)
            drawn = self._has_drawn("learner")
            if all(drawn) or holds_another_generator(self._learner, self._coins["learner"][0][0]):
                return None
            if any(drawn):
                raise Apart
        return table

    def _has_drawn(self, stream: str) -> list[bool]:
        """In each match that has a generator of this stream."""
        with_globals = not is_built_in(self._pairing.learner.cls)
        return [coin_state(rng, with_globals) != untouched for rng, untouched in self._coins[stream]]

    def _generators(self, entrant: Entrant, stream: str, seeds: Sequence[int]) -> list[np.random.Generator]:
        pairing, is_ours = self._pairing, is_built_in(entrant.cls)
        if is_ours:
            made = self._purse.take(pairing.seed_words(stream, seeds))
        else:
            made = [np.random.Generator(np.random.SFC64(pairing.seed_sequence(stream, seeds[0])))]
        if self._watches(stream):
            self._coins.setdefault(stream, []).extend((rng, coin_state(rng, not is_ours)) for rng in made)
        return made

    def _watches(self, stream: str) -> bool:
        pairing = self._pairing
        return stream == "learner" and pairing.takes_forecast and not pairing.adversary.cls.rehearses

    def _table(self, stream: str = "learner", referee: str = "referee") -> Table:
        pairing = self._pairing
        learner, seeds = self._enter(pairing.learner, stream), pairing.seed_words(referee, self._seeds)
        self._last_table = Table(
            pairing.game, self._checkpoints, learner, self._adversary, seeds, self._clock, self._tracing
        )
        return self._last_table

    def _enter(self, entrant: Entrant, stream: str) -> Port:
        game = self._pairing.game
        given, move = buffers(game, entrant.role, len(self._seeds))
        return self._seat(entrant, stream, game.seen_by(entrant.cls), given, move)

    def _seat(self, entrant: Entrant, stream: str, view: Game, given: Vector, move: Vector) -> Port:
        pairing, guards = self._pairing, self._guards(entrant)
        self._clock.progress[ROUND], self._clock.progress[TURN] = 0, ROLES.index(entrant.role)
        (rng,) = self._generators(entrant, stream, self._seeds[:1])
        untouched = len(move) > 1 and coin_state(rng, False)
        player = _guarded(entrant.build, guards)(view, pairing.horizon, rng)
        if entrant.role == "learner":
            self._learner = player
        if not pairing.compiles(entrant):
            calls = pairing.game.track.calls(entrant.cls)
            hooks = [_guarded(plain_hook(player, call, given[0], move[0]), guards) for call in calls]
            self._in_use.append(hooks)
            return plain_port(hooks, given, move)
        first = self._program(pairing, entrant).bind(player, given[0], move[0])
        self._seats.callback(first.close)
        siblings = Siblings(first, given, move) if len(move) > 1 else None
        self._in_use.append(siblings)
        if siblings and coin_state(rng, False) != untouched:
            others = self._generators(entrant, stream, self._seeds[1:])
            build = partial(entrant.cls, view, pairing.horizon, **entrant.arguments())
            siblings.as_built(list(map(build, others)))
        elif siblings:  # Its `__init__` drew nothing, so it starts every match alike.
            siblings.as_copies(
                self._generators(entrant, stream, self._seeds[1:]) if siblings.draws_coins else ()
            )
        return compiled_port(first, siblings, given, move)

    def _guards(self, entrant: Entrant) -> list[Guard]:
        """What keeps this player's Python code apart from its opponent's."""
        guards: list[Guard] = [entrant.active] if self._pairing.names_clash else []
        if entrant.role == "adversary" and not is_built_in(entrant.cls):
            seeds = self._pairing.seed_sequence("adversary's globals", self._seeds[0])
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
