"""One long `arena run` on one worker and on two. Outside matches are Ray, the store and the site."""

import arena
from commands import shell_seconds
from timing import heading, row

RUN = "run --game 'bandit(n_actions=10)' --horizon 50000"
SEEDS = 160


def main() -> None:
    shell_seconds(f"{RUN} --seeds 1 --out compiled")
    heading("Workers", "Matches", "Seconds", "Speed-up", "Seconds in matches", "Share outside them")
    walls = []
    for workers in (1, 2):
        walls.append(shell_seconds(f"{RUN} --seeds {SEEDS} --workers {workers} --out {workers}"))
        matches = arena.load(str(workers)).outcomes
        playing = float(matches.seconds.sum())
        outside = 1 - playing / (workers * walls[-1])
        row(workers, f"{len(matches):,}", walls[-1], walls[0] / walls[-1], playing, f"{outside:.1%}")
