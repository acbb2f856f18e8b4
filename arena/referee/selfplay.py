"""One match of self-play."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.compiler.siblings import Apart
from arena.players import Vector
from arena.referee.loop import Port
from arena.referee.match import Match
from arena.referee.mirror import MirrorTable
from arena.referee.protocol import FINE, write_index
from arena.referee.seats import Hook, plain_port


class SelfPlayMatch(Match):
    def follow(self, next_stop: Callable[[int, Vector], int]) -> float:
        """Play to the iteration that `next_stop` names from the last one and the tally, until it stays.

        Returns the seconds that it took.
        """
        with self._begin():
            table, played = self._mirror(), 0
            while (stop := next_stop(played, table.tally)) > played:
                table.play_to(played := stop)
            return self._clock.stop()

    def _played(self, rounds: int) -> tuple[Vector | None, float]:
        stops, snapshots = iter(np.minimum(self._checkpoints, rounds).tolist()), []

        def next_stop(played: int, tally: Vector) -> int:
            snapshots.append(tally.copy())
            return next(stops, played)

        seconds = self.follow(next_stop)
        if len(self._seeds) > 1 and any(any(self._has_drawn(stream)) for stream in self._coins):
            raise Apart
        # Nothing is sampled, so a learner that draws no coins plays every seed as it did the first.
        return np.array([snapshots[1:]]).repeat(len(self._seeds), axis=0), seconds * len(self._seeds)

    def _watches(self, stream: str) -> bool:
        return len(self._seeds) > 1

    def _mirror(self) -> MirrorTable:
        game = self._pairing.game
        assert game.track.seats is not None
        row, column = map(self._side, game.track.seats(game.game), ("learner", "column learner"))
        return MirrorTable(game.game, row, column, self._clock)

    def _side(self, view: Any, stream: str) -> Port:
        given, move = np.zeros((2, 1, view.n_actions))
        if view.n_actions > 1:
            return self._seat(self._pairing.learner, stream, view, given, move)
        # With one action there is nothing to learn, and no experts learner expects that.
        hooks: list[Hook] = [lambda *_: write_index(0, move[0]), lambda *_: FINE]
        self._in_use.append(hooks)
        return plain_port(hooks, given, move)
