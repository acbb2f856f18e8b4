"""How often a board's 95% interval holds the true worst case, in simulations where that is known."""

import numpy as np

from arena.leaderboards.intervals import worst_case_interval
from arena.leaderboards.pilot import wanting_seeds
from arena.tournament.roundrobin import GROWTH


def normal(mean):
    return mean, lambda rng, n: rng.normal(mean, 1, n)


BLOWS_UP = 12.0, lambda rng, n: rng.normal(10, 1, n) + 100 * (rng.random(n) < 0.02)
POOLS = {
    "20 tied adversaries": [normal(10)] * 20,
    "One slightly worse than 19": [normal(10), *[normal(9.8)] * 19],
    "20 tied and exponential": [(10.0, lambda rng, n: rng.exponential(10, n))] * 20,
    "One of 20 blows up in 2% of runs": [BLOWS_UP, *[normal(10)] * 19],
}


def coverage(pool, seeds, max_seeds, n_horizons, trials):
    """Scores grow in proportion to the horizon. Seeds are added as a run adds them."""
    rng, covered, truth = np.random.default_rng(0), 0, max(mean for mean, _ in pool)
    horizons = 3 ** np.arange(n_horizons)
    for _ in range(trials):
        samples = {
            name: {horizon: draw(rng, seeds) * horizon / horizons[-1] for horizon in horizons}
            for name, (_, draw) in enumerate(pool)
        }
        while wanted := [
            name for name in wanting_seeds(samples) if len(samples[name][horizons[-1]]) < max_seeds
        ]:
            for name in wanted:
                known = samples[name][horizons[-1]]
                more = pool[name][1](rng, min(max_seeds, GROWTH * len(known)) - len(known))
                samples[name][horizons[-1]] = np.append(known, more)
        low, high = worst_case_interval([each[horizons[-1]] for each in samples.values()])
        covered += low <= truth <= high
    return covered / trials


if __name__ == "__main__":
    designs = {
        "32 seeds, no pilot": (32, 32, 1),
        "64 to 1,024": (64, 1024, 1),
        "32 to 512, four horizons": (32, 512, 4),
        "256 to 1,024": (256, 1024, 1),
    }
    print(f"| Pool | {' | '.join(designs)} |\n|---|{'---:|' * len(designs)}")
    for name, pool in POOLS.items():
        shares = [f"{coverage(pool, *design, 1000):.0%}" for design in designs.values()]
        print(f"| {name} | {' | '.join(shares)} |")
