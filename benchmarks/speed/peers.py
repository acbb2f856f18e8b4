"""Other libraries' bare loops, in rounds a second. Each raises ImportError if its library is missing."""

import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.metadata import distribution
from typing import Any
from unittest import mock

import numpy as np

import arena
from timing import Timer, seconds


def installed(timers: dict[str, Timer]) -> dict[str, Timer]:
    """Those that run."""
    found = {}
    for name, timer in timers.items():
        with suppress(ImportError):
            timer()
            found[name] = timer
    return found


def bare(step: Callable[[Any], None], rows: list) -> float:
    def loop() -> None:
        for row in rows:
            step(row)

    return len(rows) / seconds(loop)


def pymab_exp3(losses: arena.Vector) -> float:
    from pymab.policies import EXP3Policy

    policy, rng = EXP3Policy(n_arms=losses.shape[1], gamma=0.02), np.random.default_rng(0)

    def step(rewards: list[float]) -> None:
        action = policy.select_action(rng=rng)
        policy.update(action=action, reward=rewards[action])

    return bare(step, (1 - losses[:20_000]).tolist())


def river_exp3(losses: arena.Vector) -> float:
    from river.bandit import Exp3

    policy, arms = Exp3(gamma=0.02, seed=0), list(range(losses.shape[1]))

    def step(rewards: list[float]) -> None:
        action = policy.pull(arms)
        policy.update(action, rewards[action])

    return bare(step, (1 - losses[:5000]).tolist())


def smpybandits(name: str, losses: arena.Vector) -> float:
    # Its package no longer imports with a current SciPy, but each policy's own module does.
    folder = str(distribution("SMPyBandits").locate_file("SMPyBandits/Policies"))
    with mock.patch.object(sys, "path", [folder, *sys.path]):
        policy = getattr(import_module(name), name)(losses.shape[1])
    policy.startGame()

    def step(rewards: list[float]) -> None:
        action = policy.choice()
        policy.getReward(action, rewards[action])

    with np.errstate(all="ignore"):
        return bare(step, (1 - losses[:1000]).tolist())


def noregret(name: str, arguments: tuple[float, ...], losses: arena.Vector) -> float:
    from noregret import regret_minimizers

    learner = getattr(regret_minimizers, name)(losses.shape[1], *arguments, is_time_symmetric=True)

    def step(utilities: arena.Vector) -> None:
        learner.next_strategy()
        learner.observe_utility(utilities)

    return bare(step, list(-losses[:10_000]))


def pyblackwell(game: arena.VectorGame) -> float:
    """In its quickest mode: no history, and no checks of its oracle."""
    from pyblackwell import BlackwellApproachability, MatrixGame, OrthantTarget

    solver = BlackwellApproachability(
        MatrixGame(game.payoff.copy()),
        OrthantTarget(ceiling=0.0, dim=game.dimension),
        summary_only=True,
        validate_oracle_result=False,
    )
    rng = np.random.default_rng(0)

    def step(outcome: int) -> None:
        action = np.searchsorted(solver.strategy().cumsum()[:-1], rng.random(), "right")
        solver.update(game.payoff[action, outcome], env_action=outcome)

    return bare(step, rng.integers(game.n_outcomes, size=300).tolist())
