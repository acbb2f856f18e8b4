"""Kills part of a run at a random moment, resumes it if it stopped, and compares it with a calm one.

Give the number of runs of each kind, by default 9, and then any kinds to keep to.
"""

import os
import random
import secrets
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, closing, nullcontext, suppress
from pathlib import Path

import psutil

import arena

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from nodes import cluster, marked, wait_until

SUITE = """
seeds = 24
max_seeds = 96
horizons = [100, 1000]
search = 60
games = ["bandit(n_actions=2)"]
learners = ["exp3", "thompson", "mine.py"]
adversaries = ["needle(c=1)", "threshold", "rehearsal"]
"""
VICTIMS = {
    "Ray's driver": "arena.tournament.cluster",
    "a playing process": "arena.tournament.worker",
    "a Ray worker": "ray::",
}
KINDS = ["Ctrl-C", "the command", *VICTIMS, "a node"]


def heed_ctrl_c():
    """A shell has its background jobs ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start(out, environment, *options):
    line = [sys.executable, "-m", "arena", "run", "suite.toml", "--out", out, *options]
    return subprocess.Popen(
        line,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heed_ctrl_c,
    )


def stored(out):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{out}/results.sqlite?mode=ro", uri=True)) as store,
    ):
        return store.execute("SELECT count(*) FROM matches").fetchone()[0]
    return 0


def prepare():
    """In the working directory. Returns the seconds of an undisturbed run, once compiled."""
    Path("suite.toml").write_text(SUITE)
    Path("mine.py").write_text(arena.new("bandit", "starter").read_text().replace("@arena.compiled", ""))
    for _ in range(2):
        shutil.rmtree("calm", ignore_errors=True)
        began = time.monotonic()
        with start("calm", os.environ) as run:
            assert run.wait() == 0, run.stderr.read()
    return time.monotonic() - began


def strike(kind, run, mark, nodes, rng):
    """Whether there was something to kill."""
    if kind == "a node":
        nodes.kill(rng.randrange(2))
    elif kind in VICTIMS:
        with suppress(psutil.Error, IndexError):
            rng.choice(
                [
                    one
                    for one in marked(mark)
                    if VICTIMS[kind] in " ".join(one.cmdline()) and "Agent" not in one.name()
                ]
            ).kill()
            return True
        return False
    else:
        run.send_signal(signal.SIGINT if kind == "Ctrl-C" else signal.SIGKILL)
    return True


def disturbed(kind, delay, rng, nodes=None):
    """Returns whether the run finished by itself, or None if it was over before the blow."""
    mark, out = secrets.token_hex(), "disturbed"
    environment = (nodes.environment if nodes else os.environ) | {"CHAOS_MARK": mark}
    options = ["--address", nodes.address] if nodes else []
    shutil.rmtree(out, ignore_errors=True)
    with start(out, environment, *options) as run:
        time.sleep(delay)
        kept, struck = stored(out), False
        while run.poll() is None and not (struck := strike(kind, run, mark, nodes, rng)):
            time.sleep(0.3)
        message = run.communicate(timeout=300)[1]
    wait_until(lambda: not marked(mark), 90)
    assert stored(out) >= kept or Path(out, "results.sqlite-journal").exists()
    assert kind == "Ctrl-C" or "Traceback" not in message, message
    assert not (run.returncode and kind in ("a playing process", "a Ray worker", "a node")), message
    if run.returncode:
        arena.run("suite.toml", out, workers=0, progress=False)
    assert Path(out, "site/leaderboard.json").read_bytes() == Path("calm/site/leaderboard.json").read_bytes()
    assert arena.load(out).matches.equals(arena.load("calm").matches)
    if nodes and struck:
        nodes.add()
    return run.returncode == 0 if struck else None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        seconds, rng = prepare(), random.Random(0)
        for kind in sys.argv[2:] or KINDS:
            finished = []
            with cluster(3) if kind == "a node" else nullcontext() as nodes:
                while len(finished) < int(sys.argv[1] if sys.argv[1:] else 9):
                    result = disturbed(kind, rng.uniform(0.05, 0.95) * seconds, rng, nodes)
                    finished += [result] * (result is not None)
            print(
                f"{kind}: {len(finished)} runs gave the same table, {sum(finished)} without a second run",
                flush=True,
            )
