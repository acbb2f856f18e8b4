"""Runs on Ray. Every Ray here is started with the product's loopback-only settings."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena
from helpers import DIAMOND, PLAIN_EXP3, PlainBandit, command, replay, run, write
from nodes import marked, wait_until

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

    class KillsItsWorker(_Calm):
        def misbehave(self):
            os.kill(os.getppid(), signal.SIGKILL)

    class Floods(_Calm):
        def misbehave(self):
            os.write(1, b"x" * 10**8)
            os.write(2, b"x" * 10**8)

    class Quits(arena.LossAdversary):
        def choose(self):
            os._exit(1)
"""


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
    assert set(board.query("status == 'ranked'").index) == {"exp3", "KilledOnce", "LosesItsWorker", "Floods"}
    assert "lost its worker again" in board.reason["KillsItsWorker"]
    assert "crashed its process in round 7 (exit status 0)" in board.reason["Exits"]
    assert "Segmentation fault" in board.reason["Segfaults"]
    assert all("time limit of 1.5 s" in board.reason[name] for name in ("Hangs", "HangsCompiled"))
    tracebacks = done.results.failures.query("seed == 0").set_index("learner").traceback
    assert "misbehave" in tracebacks["hostile.py:Hangs"]
    assert "misbehave" in tracebacks["hostile.py:Segfaults"]
    stored = [f"hostile.py:{name}" for name in board.index.drop(["exp3", "KillsItsWorker"])]
    assert run(workers=2, learners=stored, horizons=20, timeout=1.5).played == 0


def test_a_worker_that_dies_as_it_starts_does_not_hold_up_the_run():
    hook = """
        import os, sys

        if sys.orig_argv[1:] and sys.orig_argv[1].endswith("default_worker.py"):
            try:
                os.mkdir(os.environ["FIRST"])
                os._exit(1)
            except FileExistsError:
                pass
    """
    folder, first = Path(write("hook/sitecustomize.py", hook)).parent.absolute(), Path("first").absolute()
    options = ["--game", "bandit", "--learner", "exp3", "--adversary", "cover", "--seeds", 2, "--workers", 2]
    finished = command("run", *options, env=os.environ | {"PYTHONPATH": str(folder), "FIRST": str(first)})
    assert (finished.returncode, first.exists()) == (0, True)
    assert list(arena.load("results").matches.status) == ["ok", "ok"]


def test_a_learner_that_eats_memory_is_stopped_and_tried_again_under_a_larger_limit():
    write(
        "eats.py",
        PLAIN_EXP3.replace(
            "self.eta = eta",
            "self.eta = eta; self.hoard = b'x' * (horizon * 10**7); __import__('time').sleep(0.2)",
        ),
    )
    keys = {"workers": 1, "learners": ["eats.py", "exp3"], "horizons": 60, "seeds": 2}
    board = run(**keys, memory=0.6).results.leaderboard
    assert (list(board.status), "memory limit of 0.6 GB" in board.reason[1]) == (["ranked", "unranked"], True)
    assert run(**keys, memory=0.6).played == 0
    again = run(**keys)
    assert (again.played, again.failed) == (2, 0)


def test_an_adversarys_crash_is_not_charged_to_the_learner():
    done = run(workers=1, learners="exp3", adversaries=[write("hostile.py", HOSTILE), "cover"])
    assert done.results.leaderboard.status.item() == "provisional"


@pytest.mark.parametrize("address", ["127.0.0.1:1", "no-port"])
def test_an_unreachable_cluster_gets_a_message(address):
    with pytest.raises(arena.InputError, match="Cannot reach a Ray cluster"):
        arena.run(games="bandit", learners="exp3", adversaries="cover", address=address, progress=False)


@pytest.mark.skipif(not shutil.which("strace"), reason="Needs strace.")
def test_the_default_run_binds_and_connects_on_loopback_only():
    line = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-o",
        "trace",
        "-e",
        "trace=bind,connect",
        sys.executable,
        "-m",
        "arena",
    ]
    subprocess.run(
        [*line, "run", "--game", "bandit", "--learner", "exp3", "--adversary", "cover", "--seeds", "2"],
        check=True,
    )
    found = re.findall(r'(bind|connect)\(\d+, \{sa_family=AF_INET.*?"([^"]+)"', Path("trace").read_text())
    assert {call for call, _ in found} == {"bind", "connect"}
    assert {address for _, address in found} <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


ASK = "import ray, sys; print(len(ray._raylet.GcsClient(address=sys.argv[1]).get_all_node_info(timeout=3)))"


def test_the_private_ray_answers_only_to_its_token(tmp_path):
    write(
        "waits.py", PLAIN_EXP3.replace("self.eta = eta", "open('started', 'w'); __import__('time').sleep(50)")
    )
    line = [
        sys.executable,
        "-m",
        "arena",
        "run",
        "--game",
        "bandit",
        "--learner",
        "waits.py",
        "--adversary",
        "cover",
    ]
    with subprocess.Popen(line, env=os.environ | {"MARK": str(tmp_path)}) as driver:
        try:
            wait_until(Path("started").exists)
            (raylet,) = (one for one in marked(str(tmp_path)) if one.name() == "raylet")
            address = next(word for word in raylet.cmdline() if word.startswith("--gcs-address=")).partition(
                "="
            )[2]
            changes = [{}, {"RAY_AUTH_TOKEN": "0" * 64}, {"RAY_AUTH_MODE": "disabled"}]
            asked = [
                subprocess.run(
                    [sys.executable, "-c", ASK, address],
                    env=raylet.environ() | change,
                    capture_output=True,
                    text=True,
                )
                for change in changes
            ]
        finally:
            driver.kill()
    assert (asked[0].returncode, asked[0].stdout.split()[-1]) == (0, "1")
    assert all(one.returncode and "auth" in one.stderr.lower() for one in asked[1:])
    wait_until(lambda: not marked(str(tmp_path)), 60)
