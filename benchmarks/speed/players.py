"""Nanoseconds a round for each built-in, and in brackets the ratio to `uniform` against a cheap adversary."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import arena
from timing import heading, medians, row

ROUNDS, SEEDS = 4000, 8


def tracks() -> Iterator[tuple[str, str | None, dict[str, Any]]]:
    """With the adversary that learners meet, and the games by title."""
    rng = np.random.default_rng(0)

    def named(*specs: str) -> dict[str, Any]:
        return {f"`{spec}`": spec for spec in specs}

    for track in ("experts", "bandit"):
        yield track, "constant-gap", named(f"{track}(n_actions=4)", f"{track}(n_actions=300)")
    for track, option in (("linear", ", full_information=True"), ("linear-bandit", "")):
        games = (f"cube(dimension=3{option})", f"cube(dimension=10{option})", f"grid-paths(size=6{option})")
        yield track, "constant", named(*games)
    yield "partial-monitoring", "iid", named("apple-tasting", "label-efficient", "bernoulli-bandit(n_arms=5)")
    large = {"External regret, 30×30": arena.external_regret(rng.random((30, 30)))}
    yield "approachability", "iid", named("weather", "tracking", "pennies_band", "pennies_excluded") | large
    sets = arena.robust_approachability(rng.uniform(-1, 0.5, (10, 10, 4, 2)), arena.Orthant(2))
    yield "robust-approachability", "iid", named("farthest_point_trap") | {"10×10, sets of 4 points": sets}
    yield "partial-approachability", "iid", named("pay_to_look", "dark", "blurred_external")
    yield "self-play", None, named("kuhn-poker", "random-matrix(n_rows=300, n_columns=300)")


def nanoseconds(game: Any, learner: str, adversary: Any) -> float:
    seeds = SEEDS if adversary else 1
    return 1e9 * arena.play(game, learner, adversary, ROUNDS, seeds).seconds / (ROUNDS * seeds)


def cell(game: Any, entry: dict[str, Any], foil: str | None) -> str:
    pairing = (entry["name"], foil) if entry["role"] == "learner" else ("uniform", entry["name"])
    if entry["name"] == "replay":
        sized = arena.game(game)
        width = sized.dimension if isinstance(sized, arena.LinearGame) else sized.n_actions
        np.save("table.npy", np.random.default_rng(0).random((ROUNDS, width)) / width)
        pairing = "uniform", "replay(path='table.npy')"
    try:
        timers = partial(nanoseconds, game, *pairing), partial(nanoseconds, game, "uniform", foil)
        own, floor = medians(*timers, repeats=3)
    except arena.InputError:
        return "declines"
    return f"{own:,.0f} ({own / floor:,.1f})"


def main() -> None:
    for track, foil, games in tracks():
        heading(track, *games)
        for entry in arena.list(track):
            if entry["role"] in ("learner", "adversary"):
                row(f"{entry['role']} `{entry['name']}`", *(cell(one, entry, foil) for one in games.values()))
