"""The loop in which a learner meets an adversary, with a track's rules compiled into it.

It plays any number of matches of one pairing. A few at a time take each step in turn, so that the processor
works on one while another waits for a result. Every array has a row for each match.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from arena.compiler.native import call, handle_signals, kernel
from arena.compiler.sfc import uniform
from arena.players import Vector
from arena.referee.clock import ADVERSARY, LEARNER, ROUND, TURN
from arena.referee.protocol import FINE, WRONG_VALUES, Track, write_index
from arena.vectors import copy_into

# What the adversary is shown. REPLAY plays back the moves that were recorded on a tape.
BLIND, FORECAST, PEEK, REPLAY = range(4)
ABREAST = 16


class Port(NamedTuple):
    """How the loop reaches a player: each entry point with its blocks, and the two buffers."""

    moves: int
    observes: int
    moves_blocks: NDArray[np.int64]
    observes_blocks: NDArray[np.int64]
    given: Vector
    move: Vector


_WORD, _WORDS = types.int64, types.int64[::1]
_VECTOR, _TABLE, _STACK = (types.Array(types.float64, rank, "C") for rank in (1, 2, 3))
PORT = types.NamedTuple((_WORD, _WORD, _WORDS, _WORDS, _TABLE, _TABLE), Port)


class Sheet(NamedTuple):
    """The referee's own state. No player can reach it."""

    coins: NDArray[np.int64]
    """The addresses of its generators."""
    actions: NDArray[np.int64]
    reals: Vector
    """A play's total mass, and once it is settled, any real that the learner is owed."""
    tallies: Vector
    snapshots: Vector
    plays: Vector
    moves: Vector
    """In a match's row, these two have one for each checkpoint, or none."""
    # The matches share the rest.
    data: Vector
    dice: Vector
    checkpoints: NDArray[np.int64]
    progress: NDArray[np.int64]


_SHEET = types.NamedTuple(
    (_WORDS, _WORDS, _VECTOR, _TABLE, *[_STACK] * 3, _VECTOR, _VECTOR, _WORDS, _WORDS), Sheet
)


def compiled_loop(track: Track) -> Callable[..., int]:
    """It returns the first fault, or FINE."""
    return _specialised(track.read_play, track.settle, track.dice, track.watch.takes_vector)


def _show(play: Vector, action: int, given: Vector) -> None:
    """The action if there is one, and otherwise the play."""
    if action < 0:
        copy_into(given, play)
    else:
        write_index(action, given)


@cache
def _specialised(read_play: Any, settle: Any, dice: int, watches_points: bool) -> Callable[..., int]:
    def play_rounds(
        learner: Port, adversary: Port, sheet: Sheet, sight: int, tape: Vector, start: int, stop: int
    ) -> int:
        progress, actions, reals = sheet.progress, sheet.actions, sheet.reals
        for first in range(0, len(actions), ABREAST):
            # Unsigned indices spare a check for negative ones.
            matches, checkpoint = range(np.uint64(first), np.uint64(min(first + ABREAST, len(actions)))), 0
            while sheet.checkpoints[checkpoint] <= start:
                checkpoint += 1
            for t in range(start, stop):
                progress[ROUND], progress[TURN] = t + 1, LEARNER
                for m in matches:
                    fault = call(learner.moves, learner.moves_blocks[m], 0, 0.0)
                    if fault:
                        return fault
                for m in matches:
                    coin = uniform(sheet.coins[m])
                    legal, reals[m], actions[m] = read_play(sheet.data, learner.move[m], coin)
                    if not legal:
                        return WRONG_VALUES

                progress[TURN] = ADVERSARY
                if FORECAST <= sight <= PEEK:
                    for m in matches:
                        _show(learner.move[m], actions[m] if sight == PEEK else -1, adversary.given[m])
                if sight == REPLAY:
                    for m in matches:
                        copy_into(adversary.move[m], tape[m, t - start])
                else:
                    for m in matches:
                        fault = call(adversary.moves, adversary.moves_blocks[m], 0, 0.0)
                        if fault:
                            return fault
                    if len(tape):
                        for m in matches:
                            copy_into(tape[m, t - start], adversary.move[m])
                for m in matches:
                    for die in range(dice):
                        sheet.dice[die] = uniform(sheet.coins[m])
                    legal, reals[m] = settle(
                        sheet.data, sheet.tallies[m], learner.move[m], reals[m], actions[m],
                        adversary.move[m], learner.given[m], sheet.dice,
                    )  # fmt: skip
                    if not legal:
                        return WRONG_VALUES
                if adversary.observes and sight != REPLAY:
                    for m in matches:
                        if watches_points:
                            copy_into(adversary.given[m], learner.move[m])
                        call(adversary.observes, adversary.observes_blocks[m], actions[m], 0.0)

                progress[TURN] = LEARNER
                for m in matches:
                    call(learner.observes, learner.observes_blocks[m], actions[m], reals[m])
                if t + 1 == sheet.checkpoints[checkpoint]:
                    for m in matches:
                        copy_into(sheet.snapshots[m, checkpoint], sheet.tallies[m])
                        if sheet.plays.shape[1]:
                            copy_into(sheet.plays[m, checkpoint], learner.move[m])
                            copy_into(sheet.moves[m, checkpoint], adversary.move[m])
                    checkpoint += 1
                if t & 255 == 0:
                    handle_signals()
        return FINE

    loop: Any = kernel(play_rounds, (PORT, PORT, _SHEET, _WORD, _STACK, _WORD, _WORD)).entry_point
    return loop
