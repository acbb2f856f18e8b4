"""Copies of a learner that draws no coins, each carried one round further under every move."""

import io
import pickle
from collections.abc import Callable
from functools import cache
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from arena.compiler.fields import owner_of
from arena.compiler.native import kernel
from arena.compiler.plain import load_entries
from arena.errors import Foul
from arena.games import Game
from arena.players import Vector
from arena.referee.clock import LEARNER, ROUND, TURN, Clock
from arena.referee.coins import coin_state, holds_another_generator
from arena.referee.pairing import HashedSeed
from arena.referee.protocol import WRONG_VALUES
from arena.referee.seats import plain_hook
from arena.referee.table import buffers, explain
from arena.search.subject import Subject

_SHARED = (type, FunctionType, BuiltinFunctionType, ModuleType, np.dtype, np.random.Generator, Game)

Feedback = tuple[int, float, bytes]
"""What `observe` is given: an index, a real and a vector."""


class Uncopyable(Exception):
    """A pickle would not play as the learner does."""


class Copy(NamedTuple):
    """A learner that has just acted."""

    state: Any
    """Its pickle, or else all the feedback so far. Equal states behave alike."""
    play: Vector


class Branches(NamedTuple):
    """One round, by copy, move and action. If no draw matters, there is one action."""

    chances: Vector
    tallies: Vector
    given: Vector
    reals: Vector


class Copies:
    """Copies are pickles, or else each replays its whole past, which is slow but suits any learner."""

    def __init__(self, subject: Subject, clock: Clock, pickles: bool) -> None:
        self.subject, self._clock = subject, clock
        self.game, self.track = subject.game.game, subject.game.track
        self.sizes, self._calls = self.track.sizes(self.game), self.track.calls(subject.learner.cls)
        (self._given,), (self._play,) = buffers(subject.game, "learner")
        self._data = np.array(self.track.data(self.game), np.float64).ravel()
        self._draws = not self.track.watch.takes_vector
        self._shared: dict[int, Any] = {}
        self._pickles, self.steps = pickles, 0
        seed: Any = HashedSeed("copies")
        self._rng, self._holds_coins = np.random.Generator(np.random.SFC64(seed)), False
        self._untouched = coin_state(self._rng, with_globals=True)
        with clock.paused():
            self._settle = _settle_each(self.track.read_play, self.track.settle)
            load_entries(self._calls)

    def first(self) -> Copy:
        return self._saved(self._replayed(()), ())

    @property
    def draws_coins(self) -> bool:
        return self._holds_coins or coin_state(self._rng, with_globals=True) != self._untouched

    def is_faithful(self, copy: Copy, past: list[Feedback]) -> bool:
        """Whether a new learner that is given this feedback plays as the copy does."""
        self._replayed(tuple(past))
        return np.allclose(self._play, copy.play, 1e-9, 1e-12)

    def after(self, copy: Copy, feedback: Feedback, played: int) -> Copy:
        """The copy once it has been given the feedback of round `played`."""
        if not self._pickles:
            past = (*copy.state, feedback)
            return self._saved(self._replayed(past), past)
        unpickler: Any = _Unpickler(io.BytesIO(copy.state))
        unpickler.persistent_load = self._shared.__getitem__
        try:
            learner = unpickler.load()
        except Exception:
            raise Uncopyable from None
        return self._saved(self._advanced(learner, [feedback], played), ())

    def _replayed(self, past: tuple[Feedback, ...]) -> Any:
        subject, self._clock.progress[ROUND] = self.subject, 0
        learner = subject.learner.build(subject.game.seen_by(subject.learner.cls), subject.horizon, self._rng)
        self._holds_coins |= holds_another_generator(learner, self._rng)
        return self._advanced(learner, [None, *past], 0)

    def _advanced(self, learner: Any, feedbacks: list[Any], played: int) -> Any:
        act, observe = (plain_hook(learner, call, self._given, self._play) for call in self._calls)
        self._clock.start()
        self._clock.progress[TURN] = LEARNER
        for now, feedback in enumerate(feedbacks, played):
            if feedback:
                self._given[:] = np.frombuffer(feedback[2])
                observe(*feedback[:2])
            self._clock.progress[ROUND], self.steps = now + 1, self.steps + 1
            if fault := act(0, 0.0):
                raise Foul(explain(fault, self._play, self.track.explain_play))
        self._clock.stop()
        return learner

    def _saved(self, learner: Any, past: tuple[Feedback, ...]) -> Copy:
        if not self._pickles:
            return Copy(past, self._play.copy())
        pickler: Any = _Pickler(stream := io.BytesIO(), 4)  # Protocol 5 would make each array a view.
        pickler.persistent_id = self._share
        try:
            pickler.dump(learner)
        except Exception:
            raise Uncopyable from None
        return Copy(stream.getvalue(), self._play.copy())

    def _share(self, value: Any) -> int | None:
        """Code and the game's own arrays are not copied. A closure may hold state, and cannot be."""
        if isinstance(value, np.ndarray):
            if value.flags.writeable or not isinstance(owner_of(value).base, bytes):
                return None
        elif not isinstance(value, _SHARED):
            return None
        elif isinstance(value, FunctionType) and "<" in value.__qualname__:
            raise Uncopyable
        self._shared[id(value)] = value
        return id(value)

    def branch(self, plays: Vector, moves: Vector, die: float = 0.5) -> Branches:
        """What the referee would tally and reveal. `die` decides any signal that is drawn."""
        shape = (len(plays), len(moves), self.sizes.play if self._draws else 1)
        tallies, given = np.zeros((*shape, self.sizes.tally)), np.zeros((*shape, self.sizes.feedback))
        reals, dice = np.zeros(shape), np.full(self.track.dice, die)
        plays, moves = np.array(plays, order="C"), np.array(moves, order="C")
        if (at := self._settle(self._data, plays, moves, tallies, given, reals, dice)) >= 0:
            raise Foul(explain(WRONG_VALUES, plays[at], self.track.explain_play))
        chances = plays / plays.sum(axis=1, keepdims=True) if self._draws else np.ones((len(plays), 1))
        if self._calls[1].takes_vector and self.track.score == "regret":
            return Branches(np.ones((len(plays), 1)), tallies[:, :, :1], given[:, :, :1], reals[:, :, :1])
        return Branches(chances, tallies, given, reals)

    def feedback(self, branches: Branches, copy: int, move: int, action: int) -> Feedback:
        given = branches.given[copy, move, action]
        if self._calls[1].takes_vector:
            return 0, 0.0, given.tobytes()
        return action, float(branches.reals[copy, move, action]), bytes(given.nbytes)

    def scores(self, tallies: NDArray[np.float64]) -> Vector:
        flat = tallies.reshape(-1, self.sizes.tally)
        return self.track.scores(self.game, flat).curve.reshape(tallies.shape[:-1])


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A view stays a view of the same memory, where NumPy would make it an array apart."""
        if type(value) is not np.ndarray or (owner := owner_of(value)) is value:
            return NotImplemented
        offset = value.ctypes.data - owner.ctypes.data
        return _view, (owner, offset, value.shape, value.dtype, value.strides)


class _Unpickler(pickle.Unpickler):
    """Unlike its base, it can be given attributes."""


def _view(owner: Vector, offset: int, shape: tuple[int, ...], dtype: Any, strides: tuple[int, ...]) -> Vector:
    return np.ndarray(shape, dtype, owner.ravel("K"), offset, strides)


@cache
def _settle_each(read_play: Any, settle: Any) -> Callable[..., int]:
    def settle_each(
        data: Vector, plays: Vector, moves: Vector, tallies: Vector, given: Vector, reals: Vector,
        dice: Vector,
    ) -> int:  # fmt: skip
        """Returns the first illegal play, or −1."""
        for copy in range(len(plays)):
            legal, mass, drawn = read_play(data, plays[copy], 0.0)
            if not legal:
                return copy
            for move in range(len(moves)):
                for a in range(reals.shape[2]):
                    tally, shown, action = (
                        tallies[copy, move, a],
                        given[copy, move, a],
                        a if drawn >= 0 else -1,
                    )
                    reals[copy, move, a] = settle(
                        data, tally, plays[copy], mass, action, moves[move], shown, dice
                    )[1]
        return -1

    ranks = (1, 2, 2, 4, 4, 3, 1)
    entry: Any = kernel(
        settle_each, tuple(types.Array(types.float64, rank, "C") for rank in ranks)
    ).entry_point
    return entry
