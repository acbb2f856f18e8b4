"""Runs on Ray. Every Ray here is started with the product's loopback-only settings."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena
from arena.tournament.cluster import quiet_environment
from helpers import DIAMOND, PLAIN_EXP3, PlainBandit, replay, run, write

HOSTILE = """
    import ctypes, os, pathlib, signal
    import arena

    class _Calm(arena.BanditLearner):
        round = 0

        def act(self):
            self.round += 1
            return 0

        def observe(self, action, loss):
            if self.round == 7:
                self.misbehave()

    class Exits(_Calm):
        def misbehave(self):
            os._exit(0)

    class Segfaults(_Calm):
        def misbehave(self):
            ctypes.string_at(0)

    class Hangs(_Calm):
        def misbehave(self):
            while True:
                print("flood")

    @arena.compiled
    class HangsCompiled(_Calm):
        def misbehave(self):
            while self.round > 0:
                pass

    class KilledOnce(_Calm):
        def misbehave(self):
            if not (mark := pathlib.Path(__file__).with_name("killed")).exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    class LosesItsWorker(_Calm):
        def misbehave(self):
            if not (mark := pathlib.Path(__file__).with_name("lost")).exists():
                mark.touch()
                os.kill(os.getppid(), signal.SIGKILL)

    class Quits(arena.LossAdversary):
        def choose(self):
            os._exit(1)
"""


def processes_marked(mark):
    """The live processes that inherited a variable with this value."""
    found = []
    for environ in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            found += [environ.parent.name] * (mark.encode() in environ.read_bytes())
    return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_rows_are_bit_identical_on_0_1_and_2_workers():
    write("study/rates.py", "RATE = 0.05")
    write("study/mine.py", "\n    import rates" + PLAIN_EXP3.replace("0.01", "rates.RATE"))
    favourite = 2

    class Closure(PlainBandit):
        def __init__(self, game, horizon, rng, *, weights):
            weights[favourite] += 1
            self.p, self.round = weights / weights.sum(), 0

    class Illegal(PlainBandit):
        def act(self):
            return [0.6, 0.6, 0]

    keys = {
        "learners": ["exp3", "thompson", "study/mine.py", arena.spec(Closure, weights=np.ones(3)), Illegal],
        "adversaries": [
            "needle",
            "rehearsal",
            "threshold",
            "informed-best-response",
            replay(np.eye(3).repeat(99, 0)),
        ],
        "horizons": [40, 200],
        "seeds": 12,
    }
    environment = dict(os.environ)
    here, *on_ray = (run(f"out{workers}", workers, **keys) for workers in (0, 1, 2))
    assert dict(os.environ) == environment
    assert set(here.results.leaderboard.query("status != 'ranked'").learner) == {"Illegal"}
    for other in on_ray:
        pd.testing.assert_frame_equal(here.results.matches, other.results.matches, check_exact=True)
        pd.testing.assert_frame_equal(here.results.curves, other.results.curves, check_exact=True)
        for ours, theirs in zip(here.paths, other.paths, strict=True):
            shows_time = ours.name == "speed.csv" or ours.match("games/*.html")
            assert shows_time or ours.read_bytes() == theirs.read_bytes()


def test_games_with_users_targets_and_sets_give_the_same_rows_on_ray():
    write("games/limits.py", "HIGHEST = 0.1")
    write(
        "games/shapes.py",
        "import limits\nclass Low:\n    def project(self, z): return z.clip(None, limits.HIGHEST)",
    )
    write("games/low.toml", 'track="approachability"\npayoff=[[1,-1],[-1,1]]\ntarget={type="shapes.py:Low"}')

    class Origin:
        def project(self, point):
            return 0 * point

    games = ["games/low.toml", arena.approachability(np.eye(2) - 0.5, Origin()), "two_experts_boxes"]
    write("games/diamond.py", DIAMOND)
    games += [write("games/own.toml", 'track="linear"\ndecisions={type="diamond.py:Diamond"}')]
    keys = {
        "games": games,
        "learners": ["blackwell", "lifted", "fpl"],
        "adversaries": ["slow-nature", "rehearsal"],
    }
    here, there = (run(f"out{workers}", workers, **keys).results for workers in (0, 2))
    assert set(there.matches.status) == {"ok"}
    pd.testing.assert_frame_equal(here.curves, there.curves, check_exact=True)


def test_a_learner_and_an_adversary_each_import_their_own_modules():
    player = """
        import arena, utils

        class Mine(arena.{}):
            def {}(self):
                import later
                return [utils.MOVE, later.MOVE]

            def observe(self, *feedback):
                pass
    """
    sides = {"a": ("BanditLearner", "act", 0.25, 0.75), "b": ("LossAdversary", "choose", 0, 1)}
    for folder, (base, method, first, second) in sides.items():
        write(f"{folder}/mine.py", player.format(base, method))
        write(f"{folder}/utils.py", f"MOVE = {first}")
        write(f"{folder}/later.py", f"MOVE = {second}")
    keys = {
        "games": "bandit(n_actions=2)",
        "learners": "a/mine.py",
        "adversaries": "b/mine.py",
        "horizons": 8,
    }
    for workers in (0, 1):
        assert list(run(f"out{workers}", workers, **keys).results.matches.value) == [6] * 4


def test_ray_is_not_started_when_nothing_is_left_to_play(monkeypatch):
    run(learners="exp3")
    monkeypatch.setattr("arena.tournament.cluster.Child", None)
    assert run(workers=2, learners="exp3").reused == 4


def test_a_crash_or_a_hang_costs_only_its_own_row():
    write("hostile.py", HOSTILE)
    done = run(workers=2, learners=["hostile.py", "exp3"], horizons=20, timeout=1.5)
    board = done.results.leaderboard.set_index("learner").rename(
        lambda name: name.removeprefix("hostile.py:")
    )
    assert set(board.query("status == 'ranked'").index) == {"exp3", "KilledOnce", "LosesItsWorker"}
    assert "crashed its process in round 7 (exit status 0)" in board.reason["Exits"]
    assert "Segmentation fault" in board.reason["Segfaults"]
    assert all("time limit of 1.5 s" in board.reason[name] for name in ("Hangs", "HangsCompiled"))
    tracebacks = done.results.failures.query("seed == 0").set_index("learner").traceback
    assert "misbehave" in tracebacks["hostile.py:Hangs"]
    assert "misbehave" in tracebacks["hostile.py:Segfaults"]
    assert run(workers=2, learners=["hostile.py", "exp3"], horizons=20, timeout=1.5).played == 0


def test_an_adversarys_crash_is_not_charged_to_the_learner():
    done = run(workers=1, learners="exp3", adversaries=[write("hostile.py", HOSTILE), "cover"])
    assert done.results.leaderboard.status.item() == "provisional"


@pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc.")
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_process_and_resumes_to_the_same_table(stop, tmp_path):
    write(
        "mine.py",
        PLAIN_EXP3.replace(
            "self.eta = eta", "self.eta = eta; import os, time; time.sleep(float(os.getenv('NAP', 0)))"
        ),
    )
    keys = [
        "--game",
        "bandit(n_actions=3)",
        "--learner",
        "mine.py",
        "--adversary",
        "needle(c=1)",
        "--horizon",
        "50",
    ]
    line = [sys.executable, "-m", "arena", "run", *keys, "--seeds", "200", "--out", "out"]

    def stored():
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect("file:out/results.sqlite?mode=ro", uri=True)) as store,
        ):
            return store.execute("SELECT count(*) FROM matches WHERE pairing = 1").fetchone()[0]

    with subprocess.Popen(line, env=os.environ | {"NAP": "0.1", "MARK": f"mark:{tmp_path}"}) as driver:
        try:
            wait_until(stored)
        finally:
            driver.send_signal(stop)
    wait_until(lambda: not processes_marked(f"mark:{tmp_path}"), 60)
    assert "have no result" in arena.load("out").leaderboard.reason.item()
    resumed, whole = (run(out, learners="mine.py", seeds=200) for out in ("out", "whole"))
    assert 0 < resumed.reused < 200
    pd.testing.assert_frame_equal(resumed.results.matches, whole.results.matches, check_exact=True)


OWN_RAY = """
    import json, os, shutil, subprocess, sys
    import ray
    import arena
    from arena.tournament import roundrobin

    context = ray.init(
        address="local", num_cpus=2, num_gpus=0, include_dashboard=False,
        object_store_memory=200_000_000, _temp_dir=os.environ["HOME"],
    )
    address = context.address_info["gcs_address"]
    line = ["arena", "run", "study/suite.toml", "--out", "at_address", "--address", address]
    subprocess.run([sys.executable, "-m", *line], check=True)

    class FromMain(arena.BanditLearner):
        def act(self):
            return 0

        def observe(self, action, loss):
            pass

    # The workers of a real cluster cannot see the driver's files.
    on_ray = roundrobin.play_on_ray
    roundrobin.play_on_ray = lambda *request: shutil.rmtree("study") or on_ray(*request)
    done = arena.run("study/suite.toml", "on_own", learners=["mine.py", FromMain])
    print(json.dumps([done.failed, ray.is_initialized()]))
    ray.shutdown()
"""


def test_a_cluster_at_an_address_and_the_callers_own_ray():
    write("study/rates.py", "RATE = 0.05")
    write("study/mine.py", "\n    import rates" + PLAIN_EXP3.replace("0.01", "rates.RATE"))
    write("study/data.csv", "a,b\n" + "0.2,0.7\n" * 30)
    write(
        "study/suite.toml",
        """games = ["bandit"]\nlearners = ["mine.py"]\nadversaries = ["replay(path='data.csv')"]""",
    )
    here = arena.run("study/suite.toml", "here", workers=0, progress=False).results.matches
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as home:
        environment = os.environ | quiet_environment(Path(home))
        line = [sys.executable, write("own.py", OWN_RAY)]
        finished = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=240)
    assert finished.returncode == 0, finished.stderr
    assert json.loads(finished.stdout.splitlines()[-1]) == [0, True]
    pd.testing.assert_frame_equal(arena.load("at_address").matches, here, check_exact=True)
    pd.testing.assert_frame_equal(arena.load("on_own").matches.head(len(here)), here, check_exact=True)


@pytest.mark.parametrize("address", ["127.0.0.1:1", "no-port"])
def test_an_unreachable_cluster_gets_a_message(address):
    with pytest.raises(arena.InputError, match="Cannot reach a Ray cluster"):
        arena.run(games="bandit", learners="exp3", adversaries="cover", address=address, progress=False)
