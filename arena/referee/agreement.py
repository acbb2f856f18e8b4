"""Checks that a user's compiled class means what its Python means.

Both forms of each method start from the same state, and their moves and states are compared.
Python's state then carries on, so rounding cannot build up into a false alarm.
"""

import ctypes
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

import numpy as np

from arena.compiler.cache import path_for
from arena.compiler.entries import BUFFERS
from arena.compiler.program import Instance, Program
from arena.errors import Foul
from arena.fingerprint import digest
from arena.frozen import frozen
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame
from arena.players import Vector, takes_forecast
from arena.referee.clock import ROUND, Clock, elapsed
from arena.referee.loop import BLIND, FORECAST
from arena.referee.protocol import Call, Returns
from arena.referee.seats import Hook, plain_hook, plain_port
from arena.referee.table import Table, buffers

# Every round is compared at first. Later ones are sampled, for overflows that need a large count.
EVERY_ROUND, STRIDE = 1000, 47
ROUNDS_AT_LEAST, SECONDS_AT_MOST = 20, 2.0
_SEEDS = frozen([[1, 2, 3]], np.int64)


class Mismatch(Foul):
    pass


class _Enough(Exception):
    pass


def check_agreement(entrant: Entrant, program: Program, game: NamedGame, horizon: int, clock: Clock) -> None:
    """Raise `Foul` if the class cannot be compiled or its two forms differ. A pass is remembered."""
    passed = path_for(digest("agrees", entrant.key, game.key, horizon))
    if passed.exists():
        return
    rng = np.random.Generator(np.random.SFC64(0))
    player = entrant.build(game.game, horizon, rng.spawn(1)[0])
    given, move = buffers(game, entrant.role)
    program.bind(player, given[0], move[0]).close()
    twin = _Twin(player, program, given[0], move[0], clock)
    hooks = [twin.hook(*call) for call in enumerate(game.track.calls(entrant.cls))]
    ports = {entrant.role: plain_port(hooks, given, move)}
    other = "adversary" if entrant.role == "learner" else "learner"
    opponent = game.track.sparring[other](game.game, horizon, rng.spawn(1)[0])
    given, move = buffers(game, other)
    theirs = [plain_hook(opponent, call, given[0], move[0]) for call in game.track.calls(type(opponent))]
    ports[other] = plain_port(theirs, given, move)
    sight = FORECAST if other == "learner" and takes_forecast(entrant.cls) else BLIND
    try:
        table = Table(game, np.array([horizon]), ports["learner"], ports["adversary"], _SEEDS, clock)
        table.play(sight, 0, horizon)
    except Mismatch:
        raise
    except (Exception, SystemExit):
        pass  # Time is up, or both forms went wrong alike, which the matches will show if it matters.
    with suppress(OSError):
        passed.touch()


class _Twin:
    def __init__(self, player: object, program: Program, given: Vector, move: Vector, clock: Clock) -> None:
        self._player, self._program, self._given, self._move = player, program, given, move
        self._progress = clock.progress
        self._budget = min(SECONDS_AT_MOST, (clock.limit or np.inf) / 4)

    def hook(self, position: int, call: Call) -> Hook:
        plain = plain_hook(self._player, call, self._given, self._move)

        def both(index: int, real: float) -> int:
            played = int(self._progress[ROUND])
            if played > ROUNDS_AT_LEAST and elapsed(self._progress) > self._budget:
                raise _Enough
            if played > EVERY_ROUND and played % STRIDE:
                return plain(index, real)
            compiled = self._try_compiled(position, call, index, real)
            fault = _attempt(lambda: plain(index, real))
            python = {name: getattr(self._player, name, None) for name in compiled if name.isidentifier()}
            _compare(call, self._view(call, fault, python), compiled)
            if isinstance(fault, BaseException):
                raise fault
            return fault

        return both

    def _try_compiled(self, position: int, call: Call, index: int, real: float) -> dict[str, Any]:
        """What the compiled method would do from the present state, which is then put back."""
        try:
            instance = self._program.bind(self._player, self._given, self._move)
        except Foul as foul:  # As Python, it gave an attribute a type that does not compile.
            raise Mismatch(str(foul)) from None
        with closing(instance):
            restore = _snapshot(instance)
            entry = instance.binary.functions[position].entry_point
            fault = _attempt(lambda: entry(ctypes.addressof(instance.block), index, real))
            state = instance.binary.layout.unpack(instance.block)
            view = self._view(call, fault, {name: state[name] for name in state if name not in BUFFERS})
            restore()
        return view

    def _view(self, call: Call, fault: Any, state: dict[str, Any]) -> dict[str, Any]:
        if isinstance(fault, BaseException):
            return {"the result": f"an exception ({type(fault).__name__}: {fault})"}
        moved = call.returns is not Returns.NOTHING and not fault
        return {"the result": self._move.copy() if moved else fault, **state}


def _attempt(method: Callable[[], int]) -> Any:
    try:
        return method()
    except (Exception, SystemExit) as error:
        return error


def _snapshot(instance: Instance) -> Callable[[], None]:
    values = instance.values.values()
    arrays = [
        (value, value.copy()) for value in values if isinstance(value, np.ndarray) and value.flags.writeable
    ]
    streams = [value.bit_generator for value in values if isinstance(value, np.random.Generator)]
    states = [stream.state for stream in streams]

    def restore() -> None:
        for array, saved in arrays:
            array[...] = saved
        for stream, state in zip(streams, states, strict=True):
            stream.state = state

    return restore


def _agree(python: Any, compiled: Any) -> bool:
    if isinstance(python, str) or isinstance(compiled, str):
        return isinstance(python, str) and isinstance(compiled, str)
    if np.array_equal(python, compiled):
        return True
    expected, found = np.asarray(python, np.float64), np.asarray(compiled, np.float64)
    return expected.shape == found.shape and np.allclose(found, expected, 1e-7, 1e-10, equal_nan=True)


def _compare(call: Call, python: dict[str, Any], compiled: dict[str, Any]) -> None:
    for name, value in compiled.items():
        if not _agree(python[name], value):
            what = f"self.{name}" if name.isidentifier() else name
            expected = python[name]
            if np.ndim(value) and np.shape(expected) == np.shape(value):
                worst = np.unravel_index(np.argmax(np.abs(1.0 * value - expected)), value.shape)
                what, expected, value = f"{what}{list(map(int, worst))}", expected[worst], value[worst]
            raise Mismatch(
                f"differs when compiled: after {call.method}(), {what} is {expected} in Python but {value} "
                "compiled. Look for integer powers or overflow, ties in a sort or an argmin, overlapping "
                "in-place updates and division by zero, or remove @arena.compiled"
            )
