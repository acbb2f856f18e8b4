"""Matches in progress: two seated players, the score sheet, and the loop between them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.compiler.fields import row_addresses
from arena.compiler.sfc import STATE_WORDS, seeder
from arena.errors import Foul
from arena.naming.games import NamedGame
from arena.players import Vector
from arena.referee.clock import LEARNER, TURN, Clock
from arena.referee.loop import Port, Sheet, compiled_loop
from arena.referee.protocol import WRONG_INDEX, WRONG_LENGTH

NO_TAPE = np.empty((0, 0, 0))


class Trace(NamedTuple):
    """A row for each checkpoint. The two sides' moves are kept only on request."""

    tallies: Vector
    plays: Vector
    moves: Vector


def buffers(game: NamedGame, role: str, matches: int = 1) -> tuple[Vector, Vector]:
    """For each match, the vector that a player is handed, and the one that its move is copied to."""
    sizes = game.track.sizes(game.game)
    given, move = (sizes.feedback, sizes.play) if role == "learner" else (sizes.play, sizes.move)
    return np.zeros((matches, given)), np.zeros((matches, move))


class Table:
    """`seeds` has the words that seed the referee's generator in each match."""

    def __init__(
        self,
        game: NamedGame,
        checkpoints: NDArray[np.int64],
        learner: Port,
        adversary: Port,
        seeds: NDArray[np.int64],
        clock: Clock,
        tracing: bool = False,
    ) -> None:
        self._game, self._learner, self._adversary = game, learner, adversary
        self._loop, count = compiled_loop(game.track), len(seeds)
        sizes, self._coins = game.track.sizes(game.game), np.empty((count, STATE_WORDS), np.int64)
        self.snapshots = np.zeros((count, len(checkpoints), sizes.tally))
        self._sheet = Sheet(
            coins=row_addresses(self._coins),
            actions=np.zeros(count, np.int64),
            reals=np.zeros(count),
            tallies=np.zeros((count, sizes.tally)),
            snapshots=self.snapshots,
            plays=np.zeros((count, len(checkpoints) * tracing, sizes.play)),
            moves=np.zeros((count, len(checkpoints) * tracing, sizes.move)),
            data=np.array(game.track.data(game.game), np.float64).ravel(),
            dice=np.zeros(game.track.dice),
            checkpoints=checkpoints,
            progress=clock.progress,
        )
        seeder()(self._sheet.coins, seeds)

    def play(self, sight: int, start: int, stop: int, tape: Vector = NO_TAPE) -> None:
        """Play the rounds from `start` to `stop`, counted from 0. An illegal move raises `Foul`."""
        if start < stop and (
            fault := self._loop(self._learner, self._adversary, self._sheet, sight, tape, start, stop)
        ):
            raise Foul(self._explain(fault))

    @property
    def trace(self) -> Trace:
        """Of the first match."""
        return Trace(self.snapshots[0], self._sheet.plays[0], self._sheet.moves[0])

    def _explain(self, fault: int) -> str:
        """It is right for a single match, and matches that fail together are played again apart."""
        track = self._game.track
        if self._sheet.progress[TURN] == LEARNER:
            return explain(fault, self._learner.move[0], track.explain_play)
        return explain(fault, self._adversary.move[0], track.explain_move)


def explain(fault: int, move: Vector, why_illegal: Callable[[Vector], str]) -> str:
    if fault == WRONG_INDEX:
        return f"played the index {move[0]:.0f}. Return an index from 0 to {len(move) - 1}"
    if fault == WRONG_LENGTH:
        return f"played a vector of length {move[0]:.0f}. Return one of length {len(move)}"
    shown = ", ".join(f"{value:.8g}" for value in move[:10]) + (", ..." if len(move) > 10 else "")
    return f"played [{shown}]: {why_illegal(move)}"
