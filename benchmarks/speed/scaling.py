"""One long `arena run` on one worker and on two. Ray and the store are all but play and publishing."""

import arena
from commands import shell_seconds
from timing import heading, row

RUN = "run --game 'bandit(n_actions=10)' --horizon 50000"
SEEDS = 160


def main() -> None:
    shell_seconds(f"{RUN} --seeds 1 --out compiled")
    heading("Workers", "Matches", "Seconds", "Speed-up", "Playing", "Publishing", "Ray and the store")
    walls = []
    for workers in (1, 2):
        walls.append(wall := shell_seconds(f"{RUN} --seeds {SEEDS} --workers {workers} --out {workers}"))
        matches, publishing = arena.load(str(workers)).outcomes, shell_seconds(f"publish {workers}")
        playing = float(matches.seconds.sum()) / workers
        shares = (f"{part / wall:.1%}" for part in (playing, publishing, wall - playing - publishing))
        row(workers, f"{len(matches):,}", wall, walls[0] / wall, *shares)
