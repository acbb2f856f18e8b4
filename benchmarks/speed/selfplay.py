"""Iterations of RM+ a second in self-play on one core. The ratio is our slower mode over the fastest peer."""

import contextlib
import io
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

import arena
from peers import installed
from timing import heading, medians, row, seconds

# By size: our iterations, and the peers'.
ITERATIONS = {10: (2_000_000, 20_000), 100: (200_000, 10_000), 1000: (3000, 3000)}

Runner = Callable[[int], object]


def liteefg(payoff: arena.Vector) -> Runner:
    import LiteEFG
    import pyspiel
    from LiteEFG.baselines import CFRplus

    game = pyspiel.create_matrix_game(payoff.tolist(), (-payoff).tolist())
    with (
        mock.patch.dict(os.environ, HOME=str(Path.cwd())),  # It writes the game to the home folder.
        contextlib.redirect_stdout(io.StringIO()),
    ):
        environment, graph = LiteEFG.OpenSpielEnv(game), CFRplus.graph()
    environment.set_graph(graph)

    def run(iterations: int) -> None:
        for _ in range(iterations):
            graph.update_graph(environment)
            environment.update_strategy(graph.current_strategy())

    return run


def open_spiel(payoff: arena.Vector) -> Runner:
    from open_spiel.python.algorithms.regret_matching import regret_matching

    return lambda iterations: regret_matching([payoff, -payoff], iterations=iterations)


def noregret(payoff: arena.Vector) -> Runner:
    from noregret.regret_minimizers import RegretMatchingPlus

    def run(iterations: int) -> None:
        first, second = (RegretMatchingPlus(size, is_time_symmetric=True) for size in payoff.shape)
        for _ in range(iterations):
            x, y = first.next_strategy(), second.next_strategy()
            first.observe_utility(payoff @ y)
            second.observe_utility(-(x @ payoff))

    return run


def their_rate(make: Callable[[arena.Vector], Runner], payoff: arena.Vector, iterations: int) -> float:
    return iterations / seconds(make(payoff), iterations)


def our_rate(payoff: arena.Vector, iterations: int, alternate: bool) -> float:
    return iterations / arena.solve(payoff, "rm+", iterations, alternate).seconds


def main() -> None:
    heading("Size", "Simultaneous", "Alternating", "Fastest peer", "Its iterations a second", "Ratio")
    for size, (ours, theirs) in ITERATIONS.items():
        payoff = np.random.default_rng(size).uniform(-1, 1, (size, size))
        others = {
            "OpenSpiel": partial(their_rate, open_spiel, payoff, theirs),
            "noregret": partial(their_rate, noregret, payoff, theirs),
        }
        if size <= 100:  # A larger game tree takes minutes to write.
            others["LiteEFG"] = partial(their_rate, liteefg, payoff, 10 * theirs // size)
        others = installed(others)
        modes = [partial(our_rate, payoff, ours, alternate) for alternate in (False, True)]
        plain, alternating, *rates = medians(*modes, *others.values(), repeats=5)
        best, name = max(zip(rates, others, strict=True), default=(None, "none installed"))
        row(
            f"{size}×{size}",
            plain,
            alternating,
            name,
            *((best, min(plain, alternating) / best) if best else ("", "")),
        )
