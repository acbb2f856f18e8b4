"""How strong the search is. Name a part: flawed, exact, built-ins, exp3 or luck. By default, all run."""

import sys
import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from unittest import mock

import pandas as pd

import arena
import flawed
from arena.naming.catalogue import catalogue, tracks_of
from arena.search.findings import search

FLAWED = Path(flawed.__file__)
GAMES = {
    "experts": ["experts(n_actions=4)"],
    "bandit": ["bandit(n_actions=4)"],
    "linear": ["cube(full_information=True)"],
    "linear-bandit": ["cube"],
    "partial-monitoring": ["apple-tasting"],
    "approachability": ["two_experts", "weather", "pennies_band", "tracking"],
    "robust-approachability": ["farthest_point_trap"],
    "partial-approachability": ["pay_to_look"],
}
SHORT = [
    ("experts(n_actions=2)", "hedge", 40),
    ("experts(n_actions=2)", "adahedge", 12),
    ("experts(n_actions=3)", "rm+", 6),
    ("experts(n_actions=4)", "hedge", 8),
    ("experts(n_actions=4)", "squint", 4),
    ("bandit(n_actions=2)", "exp3", 7),
    ("bandit(n_actions=3)", "exp3-ix", 5),
    ("bandit(n_actions=3)", "ucb1", 10),
    ("apple-tasting", "feed-exp3", 8),
    ("two_experts", "blackwell", 8),
    ("rps_regret(scoring='mixed')", "blackwell", 5),
    ("cube(dimension=2, full_information=True)", "ogd", 8),
]


def on_flawed(names):
    print("| Learner | Worked-out attack | Pool | Search | Share | Found |\n|---|---|---|---|---|---|")
    for name in names or flawed.ATTACKS:
        game = GAMES["experts" if issubclass(getattr(flawed, name), arena.ExpertsLearner) else "bandit"][0]
        known = arena.play(game, f"{FLAWED}:{name}", f"{FLAWED}:Attack(on='{name}')", 3000, 16).mean
        found = arena.stress(game, f"{FLAWED}:{name}", 3000, 20)
        figures = f"{known:.0f} | {found.pool['mean']:.0f} | {found.mean:.0f} | {found.mean / known:.0%}"
        print(f"| {name} | {figures} | {found.adversary} |", flush=True)


def against_exact(games):
    """The search with its own backward induction turned off, and then as users run it."""
    print("| Game | Learner | T | Exact | Share without induction | Share |\n|---|---|---|---|---|---|")
    for game, learner, horizon in (row for row in SHORT if not games or row[0] in games):
        exact = arena.stress(game, learner, horizon, exact=True).mean
        with mock.patch("arena.commands.stress.search", partial(search, induction=False)):
            unaided = arena.stress(game, learner, horizon, 5).mean
        found = arena.stress(game, learner, horizon, 5).mean
        shares = f"{unaided / exact:.1%} | {found / exact:.1%}"
        print(f"| {game} | {learner} | {horizon} | {exact:.4g} | {shares} |", flush=True)


def on_built_ins(names):
    print("| Track | Learner | Pool | Search | Kind | Bound |\n|---|---|---|---|---|---|")
    for track, games in GAMES.items():
        for cls in catalogue():
            if cls.role == "learner" and track in tracks_of(cls) and (not names or track in names):
                print(f"| {track} | `{cls.name}` | {_built_in(cls, games)} |", flush=True)


def _built_in(cls, games):
    """On the first of the games that it does not decline."""
    for game in games:
        try:
            found = arena.stress(game, cls, 3000, 3, workers=1)
        except arena.InputError:
            continue
        bound = (
            found.bound and f"{found.bound['value']:.4g}, {found.bound['notion']}, {found.bound['status']}"
        )
        where = "" if game == games[0] else f" on `{game}`"
        error = f" ± {found.stderr:.2g}" if found.stderr else ""
        return f"{found.pool['mean']:.4g}{where} | {found.mean:.4g}{error} | {found.kind} | {bound or 'none'}"
    return "declines"


def on_exp3(_):
    for arms, learner in product((2, 10), ("exp3", "exp3-ix")):
        found = arena.stress(
            f"bandit(n_actions={arms})", learner, 10**5, without=["threshold", "informed-threshold"]
        )
        for kind, one in found.kinds.items():
            print(
                f"{learner}, {arms} arms, {kind}: {one['mean']:.0f} ± {one['stderr']:.0f}. {one['adversary']}"
            )


def luck(_):
    """The `standard` suite's search, from other root seeds."""
    keys = {"games": "bandit(n_actions=10)", "learners": ["tsallis-inf", "log-barrier"], "horizons": 5000}
    with tempfile.TemporaryDirectory() as out:
        runs = (
            arena.run(keys, out, seeds=32, search=1200, seed=seed, workers=0, progress=False)
            for seed in range(36)
        )
        scores = pd.concat(one.results.leaderboard for one in runs)
    print(scores.groupby("learner").worst.agg(["min", "median", "max"]).round())


PARTS = {
    "flawed": on_flawed,
    "exact": against_exact,
    "built-ins": on_built_ins,
    "exp3": on_exp3,
    "luck": luck,
}

if __name__ == "__main__":
    for part in sys.argv[1:2] or PARTS:
        PARTS[part](sys.argv[2:])
