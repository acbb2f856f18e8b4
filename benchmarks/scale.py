"""The time of a tournament, and the peak memory of `arena run` with Ray's driver, as it grows."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

LEARNERS, ADVERSARIES = "exp3(eta=grid({}))", "constant-gap(gap=grid({}))"


def measure(learners, seeds):
    values = [", ".join(str(i / 100) for i in range(1, count + 1)) for count in (learners, 20)]
    with tempfile.TemporaryDirectory() as out:
        line = [
            sys.executable,
            "-m",
            "arena",
            "run",
            "--game",
            "bandit(n_actions=4)",
            "--horizon",
            "100",
            "--out",
            out,
        ]
        line += [
            "--learner",
            LEARNERS.format(values[0]),
            "--adversary",
            ADVERSARIES.format(values[1]),
            "--seeds",
            str(seeds),
        ]
        began, peak = time.monotonic(), 0
        with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(one.memory_info().rss for one in (run, *run.children())))
                time.sleep(0.05)
        assert run.returncode == 0
        size = Path(out, "results.sqlite").stat().st_size
    costs = f"{time.monotonic() - began:.0f} | {peak / 1e6:.0f} | {size / 1e6:.0f}"
    print(f"| {learners * 20 * seeds:,} | {learners} | {costs} |", flush=True)


if __name__ == "__main__":
    print("| Matches | Learners | Seconds | Peak MB | Store, MB |\n|---:|---:|---:|---:|---:|")
    for learners, seeds in ((10, 500), (100, 500), (10, 5000)):
        measure(learners, seeds)
