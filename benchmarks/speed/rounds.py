"""Rounds a second on one core, fully refereed, against bare loops."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import arena
import peers
from timing import Timer, heading, medians, row, seconds

ROUNDS, SEEDS = 100_000, 32


class NumpyExp3(arena.BanditLearner):
    def __init__(self, game: arena.LossGame, horizon: int, rng: np.random.Generator) -> None:
        self.estimates, self.p = np.zeros(game.n_actions), np.zeros(game.n_actions)

    def act(self) -> arena.Vector:
        weights = np.exp(-0.002 * (self.estimates - self.estimates.min()))
        self.p = weights / weights.sum()
        return self.p

    def observe(self, action: int, loss: float) -> None:
        self.estimates[action] += loss / self.p[action]


@arena.compiled
class CompiledNumpyExp3(NumpyExp3):
    pass


def refereed(
    game: object, learner: object, adversary: object, rounds: int = ROUNDS, seeds: int = SEEDS
) -> Timer:
    """Each match's set-up and scoring count. Compilation and reading the table do not."""
    return lambda: rounds * seeds / arena.play(game, learner, adversary, rounds, seeds).seconds


def whole_call(learner: object, adversary: object, rounds: int, seeds: int) -> Timer:
    """All of `arena.play` counts, so no cost per match can hide."""
    return lambda: rounds * seeds / seconds(arena.play, "bandit", learner, adversary, rounds, seeds)


def whole_run(rounds: int, seeds: int) -> Timer:
    """Storing, ranking and the site count too. A run also plays `uniform`, as its baseline."""
    suite = {"games": "bandit", "learners": "exp3", "adversaries": "needle(c=2)", "horizons": [rounds]}
    run = partial(arena.run, suite, f"run-{rounds}", seeds=seeds, fresh=True, workers=0, progress=False)
    return lambda: rounds * 2 * seeds / seconds(run)


def unrefereed(losses: arena.Vector) -> float:
    """Only `act` and `observe` count: the actions are drawn in a rehearsal."""
    rng, moves = np.random.default_rng(0), []
    rehearsed, learner = (NumpyExp3(arena.game("bandit"), len(losses), rng) for _ in range(2))
    for round_losses in losses.tolist():
        action = int(rehearsed.act().cumsum()[:-1].searchsorted(rng.random()))
        moves.append((action, round_losses[action]))
        rehearsed.observe(*moves[-1])

    def loop() -> None:
        for action, loss in moves:
            learner.act()
            learner.observe(action, loss)

    return len(moves) / seconds(loop)


def comparisons() -> Iterator[tuple[str, Timer, dict[str, Timer]]]:
    tables = {k: np.random.default_rng(k).random((ROUNDS, k)) for k in (10, 100)}
    for k, table in tables.items():
        np.save(f"{k}.npy", table)
        others = {
            "pymab": partial(peers.pymab_exp3, table),
            "river": partial(peers.river_exp3, table),
            "SMPyBandits": partial(peers.smpybandits, "Exp3", table),
        }
        replay = f"replay(path='{k}.npy')"
        yield f"`exp3`, {k} arms", refereed("bandit", "exp3", replay), others
        yield "The same, a single seed", refereed("bandit", "exp3", replay, seeds=1), others

    table, replay = tables[10], "replay(path='10.npy')"
    for name, library, peer in (
        ("hedge", "noregret", partial(peers.noregret, "MultiplicativeWeightsUpdate", (0.01,))),
        ("rm+", "noregret", partial(peers.noregret, "RegretMatchingPlus", ())),
    ):
        yield f"`{name}`, 10 experts", refereed("experts", name, replay), {library: partial(peer, table)}
    tsallis = {"SMPyBandits": partial(peers.smpybandits, "TsallisInf", table)}
    yield "`tsallis-inf`, 10 arms", refereed("bandit", "tsallis-inf", replay, seeds=16), tsallis

    plain = refereed("bandit", NumpyExp3, replay, 20_000, 2)
    compiled = refereed("bandit", CompiledNumpyExp3, replay, seeds=8)
    yield "A NumPy-style Exp3, compiled", compiled, {"the same class, plain": plain}
    yield "The same class, plain", plain, {"its bare loop": partial(unrefereed, table[:20_000])}

    np.save("short.npy", table[:100])
    for label, learner, long, short, seeds in (
        ("`exp3` on a table", "exp3", replay, "replay(path='short.npy')", 128),
        ("`exp3` against `needle`", "exp3", "needle", "needle", 64),
        ("`exp3` against `constant-gap`", "exp3", "constant-gap", "constant-gap", 64),
        ("the compiled class on a table", CompiledNumpyExp3, replay, "replay(path='short.npy')", 16),
    ):
        longer = {"100,000 rounds": whole_call(learner, long, ROUNDS, seeds)}
        yield f"100 rounds, {label}", whole_call(learner, short, 100, 250 * seeds), longer
    longer = {"100,000 rounds": whole_run(ROUNDS, 1000)}
    yield "100 rounds, `arena.run` against `needle`", whole_run(100, 100_000), longer

    utility = np.random.default_rng(0).random((30, 30))
    for label, game, rounds in (
        ("`rps_internal`", arena.game("rps_internal"), 30_000),
        ("internal regret, 10×10", arena.internal_regret(utility[:10, :10]), 10_000),
        ("external regret, 30×30", arena.external_regret(utility), 10_000),
    ):
        others = {"pyblackwell": partial(peers.pyblackwell, game)}
        yield f"`blackwell`, {label}", refereed(game, "blackwell", "iid", rounds, 10), others


def main() -> None:
    heading("Work", "Rounds a second", "Against", "Its rounds a second", "Ratio")
    for label, ours, others in comparisons():
        others = peers.installed(others)
        rate, *rates = medians(ours, *others.values())
        best, name = max(zip(rates, others, strict=True), default=(None, "no peer installed"))
        row(label, rate, name, *((best, rate / best) if best else ("", "")))
