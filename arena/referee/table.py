"""One match in progress: two seated players, the score sheet, and the loop between them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.compiler.fields import generator_address
from arena.errors import Foul
from arena.naming.games import NamedGame
from arena.players import Vector
from arena.referee.clock import LEARNER, TURN, Clock
from arena.referee.loop import Port, Sheet, compiled_loop
from arena.referee.protocol import WRONG_INDEX, WRONG_LENGTH

NO_TAPE = np.empty((0, 0))


class Trace(NamedTuple):
    """A row for each checkpoint. The two sides' moves are kept only on request."""

    tallies: Vector
    plays: Vector
    moves: Vector


def buffers(game: NamedGame, role: str) -> tuple[Vector, Vector]:
    """The vector that a player is handed, and the one that its move is copied to."""
    sizes = game.track.sizes(game.game)
    given, move = (sizes.feedback, sizes.play) if role == "learner" else (sizes.play, sizes.move)
    return np.zeros(given), np.zeros(move)


class Table:
    def __init__(
        self,
        game: NamedGame,
        checkpoints: NDArray[np.int64],
        learner: Port,
        adversary: Port,
        coins: np.random.Generator,
        clock: Clock,
        tracing: bool = False,
    ) -> None:
        self._game, self._learner, self._adversary, self._coins = game, learner, adversary, coins
        self._loop = compiled_loop(game.track)
        sizes = game.track.sizes(game.game)
        self._sheet = Sheet(
            coins=generator_address(coins),
            data=np.array(game.track.data(game.game), np.float64).ravel(),
            scratch=np.zeros(sizes.play),
            dice=np.zeros(sizes.dice),
            tally=np.zeros(sizes.tally),
            checkpoints=checkpoints,
            snapshots=np.zeros((len(checkpoints), sizes.tally)),
            plays=np.zeros((len(checkpoints) * tracing, sizes.play)),
            moves=np.zeros((len(checkpoints) * tracing, sizes.move)),
            progress=clock.progress,
        )

    def play(self, sight: int, start: int, stop: int, tape: Vector = NO_TAPE) -> None:
        """Play the rounds from `start` to `stop`, counted from 0. An illegal move raises `Foul`."""
        if start < stop and (
            fault := self._loop(self._learner, self._adversary, self._sheet, sight, tape, start, stop)
        ):
            raise Foul(self._explain(fault))

    @property
    def trace(self) -> Trace:
        return Trace(self._sheet.snapshots, self._sheet.plays, self._sheet.moves)

    def _explain(self, fault: int) -> str:
        by_learner = self._sheet.progress[TURN] == LEARNER
        move = (self._learner if by_learner else self._adversary).move
        return explain(
            fault, move, self._game.track.explain_play if by_learner else self._game.track.explain_move
        )


def explain(fault: int, move: Vector, why_illegal: Callable[[Vector], str]) -> str:
    if fault == WRONG_INDEX:
        return f"played the index {move[0]:.0f}. Return an index from 0 to {len(move) - 1}"
    if fault == WRONG_LENGTH:
        return f"played a vector of length {move[0]:.0f}. Return one of length {len(move)}"
    shown = ", ".join(f"{value:.8g}" for value in move[:10]) + (", ..." if len(move) > 10 else "")
    return f"played [{shown}]: {why_illegal(move)}"
