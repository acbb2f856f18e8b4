"""The loop in which a learner meets an adversary, with a track's rules compiled into it."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from arena.compiler.native import call, handle_signals, kernel, uniform
from arena.players import Vector
from arena.referee.clock import ADVERSARY, LEARNER, ROUND, TURN
from arena.referee.protocol import FINE, WRONG_VALUES, Track, copy_into, write_index

# What the adversary is shown. REPLAY plays back the moves that were recorded on a tape.
BLIND, FORECAST, PEEK, REPLAY = range(4)


class Port(NamedTuple):
    """How the loop reaches a player: each entry point with its block, and the two buffers."""

    moves: int
    moves_block: int
    observes: int
    observes_block: int
    given: Vector
    move: Vector


PORT = types.NamedTuple((types.int64,) * 4 + (types.float64[::1],) * 2, Port)


class Sheet(NamedTuple):
    """The referee's own state in one match. No player can reach it."""

    coins: int
    data: Vector
    scratch: Vector
    dice: Vector
    tally: Vector
    checkpoints: NDArray[np.int64]
    snapshots: Vector
    plays: Vector
    moves: Vector
    """These two have a row for each checkpoint, or none."""
    progress: NDArray[np.int64]


def compiled_loop(track: Track) -> Callable[..., int]:
    """It returns the first fault, or FINE."""
    return _specialised(track.read_play, track.settle, track.watch.takes_vector)


@cache
def _specialised(read_play: Any, settle: Any, watches_points: bool) -> Callable[..., int]:
    def play_rounds(
        learner: Port, adversary: Port, sheet: Sheet, sight: int, tape: Vector, start: int, stop: int
    ) -> int:
        play, move, progress = learner.move, adversary.move, sheet.progress
        checkpoint = 0
        while sheet.checkpoints[checkpoint] <= start:
            checkpoint += 1
        for t in range(start, stop):
            progress[ROUND], progress[TURN] = t + 1, LEARNER
            fault = call(learner.moves, learner.moves_block, 0, 0.0)
            if fault:
                return fault
            legal, mass, action = read_play(sheet.data, play, sheet.scratch, uniform(sheet.coins))
            if not legal:
                return WRONG_VALUES

            progress[TURN] = ADVERSARY
            if sight == FORECAST or (sight == PEEK and action < 0):
                copy_into(adversary.given, play)
            elif sight == PEEK:
                write_index(action, adversary.given)
            if sight == REPLAY:
                copy_into(move, tape[t - start])
            else:
                fault = call(adversary.moves, adversary.moves_block, 0, 0.0)
                if fault:
                    return fault
            if len(tape) and sight != REPLAY:
                copy_into(tape[t - start], move)
            for die in range(len(sheet.dice)):
                sheet.dice[die] = uniform(sheet.coins)
            legal, real = settle(sheet.data, sheet.tally, play, mass, action, move, learner.given, sheet.dice)
            if not legal:
                return WRONG_VALUES
            if adversary.observes and sight != REPLAY:
                if watches_points:
                    copy_into(adversary.given, play)
                call(adversary.observes, adversary.observes_block, action, 0.0)

            progress[TURN] = LEARNER
            call(learner.observes, learner.observes_block, action, real)
            if t + 1 == sheet.checkpoints[checkpoint]:
                copy_into(sheet.snapshots[checkpoint], sheet.tally)
                if len(sheet.plays):
                    copy_into(sheet.plays[checkpoint], play)
                    copy_into(sheet.moves[checkpoint], move)
                checkpoint += 1
            if t & 255 == 0:
                handle_signals()
        return FINE

    word, words, vector, table = types.int64, types.int64[::1], types.float64[::1], types.float64[:, ::1]
    sheet = types.NamedTuple((word, vector, vector, vector, vector, words, table, table, table, words), Sheet)
    loop: Any = kernel(play_rounds, (PORT, PORT, sheet, word, table, word, word)).entry_point
    return loop
