"""A cluster of three nodes on loopback, and runs that are killed."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import arena
import chaos
from helpers import PLAIN_EXP3, REPOSITORY, command, write
from nodes import cluster, wait_until

NOTEBOOK = """
    import os, shutil, sys, time
    import arena
    from arena.tournament.cluster import Cluster

    NAP = 0.02

    class Cell(arena.BanditLearner):
        def __init__(self, game, horizon, rng):
            self.arm = int(rng.integers(2))
            if node := os.getenv("NODE"):
                open(os.path.join(os.environ["SEEN"], node), "w").close()
            time.sleep(NAP)

        def act(self):
            return self.arm

        def observe(self, action, loss):
            pass

    def run(out, **options):
        return arena.run("study/suite.toml", out, learners=["mine.py", Cell], progress=False, **options)

    NAP, nap = 0, NAP
    run("here", workers=0)
    NAP = nap

    # The workers of a real cluster cannot see the driver's files.
    play = Cluster.play
    Cluster.play = lambda *request: shutil.rmtree("study", ignore_errors=True) or play(*request)
    if sys.argv[2] == "own":
        import ray

        ray.init(address=sys.argv[1])
        run("there")
        assert ray.is_initialized()
    else:
        run("there", address=sys.argv[1])
"""


@pytest.fixture(scope="module")
def nodes():
    with cluster(1) as served:
        yield served


@pytest.mark.parametrize("way", ["address", "own"])
def test_files_and_classes_reach_three_nodes_and_killing_one_changes_nothing(nodes, way):
    write("study/rates.py", "RATE = 0.05")
    write("study/mine.py", "\n    import rates" + PLAIN_EXP3.replace("0.01", "rates.RATE"))
    write("study/data.csv", "a,b\n" + "0.2,0.7\n" * 30)
    write("study/suite.toml", """seeds = 400\ngames = "bandit"\nadversaries = "replay(path='data.csv')" """)
    (seen := Path("seen").absolute()).mkdir()
    for name in ("second", "third"):
        nodes.add(NODE=name, SEEN=str(seen))
    with subprocess.Popen(
        [sys.executable, write("notebook.py", NOTEBOOK), nodes.address, way], env=nodes.environment
    ) as run:
        wait_until(lambda: len(list(seen.iterdir())) == 2 or run.poll() is not None)
        nodes.kill()
        assert run.poll() is None
    nodes.kill()
    assert run.returncode == 0
    here, there = arena.load("here"), arena.load("there")
    assert set(there.matches.status) == {"ok"}
    pd.testing.assert_frame_equal(there.curves, here.curves, check_exact=True)
    assert Path("there/site/leaderboard.json").read_bytes() == Path("here/site/leaderboard.json").read_bytes()


@pytest.mark.parametrize("difference", ["code", "library"])
def test_workers_with_other_code_or_libraries_are_refused(nodes, difference):
    """Here it is the driver that differs."""
    if difference == "code":
        for folder in ("arena", "learners", "adversaries", "leaderboards"):
            shutil.copytree(REPOSITORY / folder, Path("other/arena", "" if folder == "arena" else folder))
        write("other/arena/learners/weights.py", (REPOSITORY / "learners/weights.py").read_text() + "\n")
    else:
        write("other/helper.py", "")
        write("other/helper-2.0.dist-info/METADATA", "Name: helper\nVersion: 2.0\n")
        write("other/helper-2.0.dist-info/top_level.txt", "helper")
    write("mine.py", ("\n    import helper" if difference == "library" else "") + PLAIN_EXP3)
    options = ["--game", "bandit", "--learner", "mine.py", "--adversary", "cover", "--address", nodes.address]
    finished = command("run", *options, env=nodes.environment | {"PYTHONPATH": str(Path("other").absolute())})
    assert finished.returncode == 2
    assert ("regret-arena's code" if difference == "code" else "helper missing, not 2.0") in finished.stderr
    assert arena.load("results").matches.empty


def test_a_run_that_is_killed_at_a_random_moment_ends_in_the_same_table():
    seconds, rng = chaos.prepare(), random.Random(1)
    finished = {}
    for kind in ("Ctrl-C", "the command", "a Ray worker"):
        delay = rng.uniform(0.2, 0.5) * seconds
        while finished.get(kind) is None:  # The blow may come too late, if the machine has become quieter.
            finished[kind], delay = chaos.disturbed(kind, delay, rng), delay / 2
    assert finished == {"Ctrl-C": False, "the command": False, "a Ray worker": True}
    assert len(json.loads(Path("disturbed/site/leaderboard.json").read_text())) == 3
