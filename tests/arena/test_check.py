"""`arena new` and `arena check`."""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

import arena
from arena.naming.catalogue import catalogue, tracks_of
from arena.tracks import all_tracks
from helpers import PLAIN_EXP3, REPOSITORY, PlainBandit, PlainExperts, command, replay, write


def statuses(report):
    (findings,) = report.findings.values()
    return {one.check: one.status for one in findings}


@pytest.mark.parametrize("cls", catalogue(), ids=lambda cls: f"{cls.name}-{tracks_of(cls)[0]}")
def test_every_built_in_passes(cls):
    player = cls
    if cls.name == "replay":
        replay(np.full((70, 3), 0.25))
        player = arena.spec(cls, path="table.npy")
    assert arena.check(player, horizon=60)


@pytest.mark.parametrize(
    ("track", "adversary"),
    [
        *((track, False) for track in all_tracks()),
        ("bandit", True),
        ("linear", True),
        ("Partial_Monitoring", True),
    ],
)
def test_every_starter_passes(track, adversary):
    path = arena.new(track, "my-first_try", adversary=adversary)
    assert "class MyFirstTry(" in path.read_text()
    report = arena.check(path, horizon=60)
    assert report
    assert statuses(report)["compiled"] == "passed"


@pytest.mark.parametrize(
    ("track", "name", "cause"),
    [
        ("bandits", "x", "Did you mean 'bandit'"),
        ("bandit", "2nd", "start with a letter"),
        ("bandit", "random", "hide"),
        ("bandit", "mine.py", "File exists"),
    ],
)
def test_new_refuses_and_replaces_nothing(track, name, cause):
    write("mine.py", "kept")
    with pytest.raises(arena.InputError, match=cause):
        arena.new(track, name)
    assert os.listdir() == ["mine.py"]  # noqa: PTH208


class FailsWhenShort(PlainBandit):
    def __init__(self, game, horizon, rng):
        super().__init__(game, horizon, rng)
        self.rate = 1 / (horizon - 1)


class Unseeded(PlainBandit):
    def act(self):
        return time.perf_counter_ns() // 7 % 2


class Hoarder(PlainBandit):
    seen = []

    def observe(self, action, loss):
        self.seen.append(loss)


class Boastful(PlainExperts):
    bound = arena.Bound(10.0)


@arena.compiled
class Overflows(PlainBandit):
    def act(self):
        self.round += 1
        return int(2**-self.round > 0)


class Exits(PlainBandit):
    def act(self):
        os._exit(0)


class Hashes(PlainBandit):
    def act(self):
        self.round += 1
        return hash(f"round {self.round}") % 2


class Memo:
    seen = []


class HoardsElsewhere(PlainBandit):
    def observe(self, action, loss):
        [Memo.seen.append(loss) for _ in range(1)]


class TooLarge(arena.LossAdversary):
    def choose(self):
        return [2.0, 0.0]


@pytest.mark.parametrize(
    ("player", "check", "words"),
    [
        (FailsWhenShort, "moves", "horizon of 1, it raised before round 1"),
        (Unseeded, "repeats", "Draw only from rng"),
        (Hoarder, "state", "Hoarder.seen"),
        (HoardsElsewhere, "state", "Memo.seen"),
        (Exits, "moves", "crashed its process"),
        (Hashes, "repeats", "Another process"),
        (Boastful, "bound", "Broken"),
        (Overflows, "moves", "differs when compiled"),
        (TooLarge, "moves", "Keep every loss"),
    ],
)
def test_each_fault_fails_its_own_check(player, check, words):
    report = arena.check(player, horizon=60)
    assert not report
    assert [name for name, status in statuses(report).items() if status == "failed"] == [check]
    assert words in repr(report)


@pytest.mark.parametrize(("key", "status"), [("game.n_actions", "note"), ("0", "failed")])
def test_a_cache_passes_only_if_it_changes_no_result(key, status):
    source = PLAIN_EXP3.replace("self.eta = eta", f"self.eta = RATES.setdefault({key}, 1 / game.n_actions)")
    assert statuses(arena.check(write("mine.py", source + "    RATES = {}\n"), horizon=60))["state"] == status


def test_it_says_whether_compiling_would_work():
    assert "would work" in str(arena.check(write("mine.py", PLAIN_EXP3), horizon=60))
    listy = write(
        "other.py", PLAIN_EXP3.replace("np.zeros(game.n_actions)", "np.zeros(game.n_actions, np.float32)")
    )
    report = arena.check(listy, horizon=60)
    assert (report.passed, "self.estimates" in str(report)) == (True, True)


def test_the_command_exits_with_1_on_a_failure():
    finished = command(
        "check", write("mine.py", PLAIN_EXP3.replace("return self.p", "return 2 * self.p")), "--json"
    )
    printed = json.loads(finished.stdout)
    assert (finished.returncode, printed["passed"], printed["findings"][0]["check"]) == (1, False, "moves")


def test_the_river_wrapper_passes_and_learns():
    wrapper = REPOSITORY / "examples/river_policy.py"
    assert arena.check(wrapper, horizon=60)
    assert (
        arena.play(
            "bandit(n_actions=2)", f"{wrapper}(policy='UCB', delta=1)", "constant-gap(gap=1)", 500, 2
        ).mean
        < 30
    )


def test_an_installed_package_adds_its_players():
    shutil.copytree(REPOSITORY / "examples/plugin", "plugin")
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-index",
        "--target",
        "site",
        "./plugin",
    ]
    subprocess.run(install, check=True, capture_output=True)
    finished = command("check", "prod(eta=0.1)", "--horizon", 60, env=os.environ | {"PYTHONPATH": "site"})
    assert finished.returncode == 0, finished.stdout + finished.stderr
