"""Runs in this process: identity, reuse, faults and the store."""

import json
import math
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.commands.suites import choose_suite
from arena.referee.outcomes import Outcome
from arena.tournament.schedule import Schedule, Work
from arena.tournament.suite import Suite
from arena.tracks import all_tracks
from helpers import PLAIN_EXP3, PlainBandit, replay, run, write


def counts(done):
    return done.played, done.reused, done.failed


def rows(done):
    return done.results.leaderboard.set_index("learner")


def test_a_rerun_plays_nothing_and_more_seeds_play_only_those():
    assert counts(run(learners="exp3")) == (4, 0, 0)
    site = {path: path.read_bytes() for path in Path("out/site").rglob("*.*")}
    assert counts(run(learners="exp3(eta=None)")) == counts(run(learners="exp3")) == (0, 4, 0)
    assert site == {path: path.read_bytes() for path in Path("out/site").rglob("*.*")}
    assert counts(run(learners="exp3", seeds=6)) == (2, 4, 0)
    assert counts(run(learners="exp3", seeds=3)) == (0, 3, 0)
    assert counts(run(learners="exp3", seed=1)) == (4, 0, 0)


def test_fresh_and_another_mode_replay_everything():
    keys = {"games": "bandit", "learners": "exp3", "adversaries": "cover", "horizons": 9, "seeds": 2}
    for options in ({}, {"fresh": True}, {"compile": False}):
        assert counts(arena.run(keys, workers=0, progress=False, **options)) == (2, 0, 0)


def test_an_edit_reruns_exactly_what_it_affects():
    source = PLAIN_EXP3.replace("self.eta = eta", "import rates; self.eta = eta * rates.SCALE")
    write("mine.py", source)
    write("rates.py", "SCALE = 1")
    table = np.random.default_rng(0).random((50, 3))

    def played(setting=""):
        return run(learners=["exp3", f"mine.py({setting})"], adversaries=["cover", replay(table)])

    first = played()
    assert first.played == 16
    assert played("eta=0.01").played == 0
    assert played("eta=0.02").played == 8
    write("mine.py", source + "    # A comment.\n")
    commented = played()
    assert commented.played == 8
    pd.testing.assert_frame_equal(commented.results.matches, first.results.matches)
    write("rates.py", "SCALE = 9")
    assert played().played == 8
    assert not arena.load("out").matches.equals(first.results.matches)
    table[0, 0] = 0
    assert played().played == 8
    write("unrelated.py", "x = 1")
    assert played().played == 0


def test_a_class_is_keyed_by_the_values_that_it_closes_over():
    def playing(action):
        class Fixed(PlainBandit):
            def act(self):
                return action

        return Fixed

    assert [run(learners=playing(action)).played for action in (0, 0, 1)] == [4, 0, 4]


def test_play_gives_the_matches_of_a_suite():
    results = run(learners="thompson", seed=5).results
    played = arena.play("bandit(n_actions=3)", "thompson", "needle(c=1)", 50, 4, seed=5)
    assert list(results.matches.value) == list(played.values)
    assert list(results.curves.query("round == 50").value) == list(played.values)
    np.testing.assert_array_equal(results.action_regrets.value, played.action_regrets.ravel())


def test_no_score_depends_on_the_other_entrants_or_their_order():
    pool = ["needle", "rehearsal", "best-response"]
    few = rows(run("few", learners=["exp3", "thompson"], adversaries=pool))
    many = rows(
        run("many", learners=["exp3(eta=grid(0.1, 0.11))", "thompson", "exp3"], adversaries=pool[::-1])
    )
    scores = ["worst", "low", "high", "adversary", "oblivious", "adaptive", "q95", "worst_run"]
    pd.testing.assert_frame_equal(few[scores], many.loc[few.index, scores], check_exact=True)


def test_the_baseline_stands_beside_a_board_that_does_not_list_it():
    unlisted, listed = run(learners="exp3"), run("other", learners=["exp3", "uniform"])
    assert set(unlisted.results.matches.learner) == {"exp3"}
    assert rows(unlisted).baseline["exp3"] == rows(listed).worst["uniform"]
    assert "Baseline: uniform scores" in Path("out/site/leaderboard.md").read_text()


class Raises(PlainBandit):
    def observe(self, action, loss):
        assert self.round < 7, "seven"


class Declines(PlainBandit):
    def __init__(self, game, horizon, rng):
        raise arena.Decline("three is too many")


class Slow(PlainBandit):
    def observe(self, action, loss):
        time.sleep(0.01)


class Faulty(arena.LossAdversary):
    def choose(self):
        return [2, 0, 0]


def test_a_learners_fault_unranks_it_and_the_rest_finish():
    done = run(learners=[Raises, Declines, "exp3"])
    board = rows(done)
    assert counts(done) == (12, 0, 4)
    assert board.status.to_dict() == {"exp3": "ranked", "Declines": "unranked", "Raises": "unranked"}
    assert "Raises raised in round 7" in board.reason["Raises"]
    assert board.reason["Declines"] == "Declines declined: three is too many."
    assert "assert self.round < 7" in done.results.failures.traceback[0]
    assert counts(run(learners=[Raises, Declines, "exp3"])) == (0, 12, 4)


def test_an_adversarys_fault_leaves_the_row_ranked_but_provisional():
    row = rows(run(learners="exp3", adversaries=[Faulty, "cover"])).loc["exp3"]
    assert (row["rank"], row.status, row.adversary) == (1, "provisional", "cover")
    assert "Faulty forfeited in round 1" in row.reason


def test_a_timeout_is_waited_out_once_and_retried_under_a_larger_limit():
    done = run(learners=Slow, timeout=0.1, seeds=3)
    assert list(done.results.matches.status) == ["timeout"] * 3
    assert list(done.results.matches.reason.str.contains("this seed too")) == [False, True, True]
    assert counts(run(learners=Slow, timeout=0.1, seeds=3)) == (0, 3, 3)
    assert counts(run(learners=Slow, timeout=60, seeds=3)) == (3, 0, 0)


class Busy:
    def __init__(self, game, horizon, rng, *, steps):
        self.steps, self.x, self.p = steps, 0.5, np.full(3, 1 / 3)
        self.played = 0

    def work(self):
        self.played += 1
        for _ in range(self.steps * (self.played > 2500)):  # Past the rounds in which modes are compared.
            self.x = math.sin(self.x)
        return self.p


@pytest.mark.parametrize("slow", ["learner", "adversary"])
@pytest.mark.parametrize("compiled", [(), ("learner",), ("adversary",), ("learner", "adversary")])
def test_a_timeout_is_charged_to_the_slow_side(slow, compiled):
    classes = {
        "learner": type(
            "L", (Busy, arena.BanditLearner), {"act": Busy.work, "observe": lambda self, a, b: None}
        ),
        "adversary": type("A", (Busy, arena.LossAdversary), {"choose": Busy.work}),
    }
    learner, adversary = (
        arena.spec(arena.compiled(cls) if role in compiled else cls, steps=20_000 * (role == slow))
        for role, cls in classes.items()
    )
    matches = run(
        learners=learner, adversaries=adversary, horizons=10**4, seeds=1, timeout=0.4
    ).results.matches
    assert (matches.status.item(), matches.fault.item()) == ("timeout", slow)


def test_a_data_file_that_changes_during_a_run_changes_no_result():
    table = replay(np.tile([0, 1, 1], (50, 1)))

    class Edits(PlainBandit):
        def act(self):
            np.save("table.npy", np.zeros((50, 3)))
            return 1

    assert list(run(learners=Edits, adversaries=table).results.matches.value) == [50] * 4


NOTEBOOK = """
import dataclasses, functools, typing, numpy as np
from arena.commands.suites import choose_suite
from arena.tournament.suite import Suite
from arena.tracks import all_tracks
from helpers import PlainBandit

def helper(): return {0}
def tagged(): pass
tagged.action = {1}

@dataclasses.dataclass
class Config:
    def action(self): return {2}

class Pair(typing.NamedTuple):
    def action(self): return {3}

@np.errstate(all="ignore")
def decorated(): return {4}

config, pair, bound = Config(), Pair(), functools.partial(helper)
config.extra = {5}

class Mine(PlainBandit):
    def act(self):
        return bound() + tagged.action + config.action() + pair.action() + decorated() + config.extra
"""


def test_any_edit_that_a_notebook_class_can_reach_reruns_it():
    def played(edit):
        scope = {"__name__": "__main__"}
        exec(NOTEBOOK.format(*(int(place == edit) for place in range(6))), scope)
        return run(learners=scope["Mine"]).played

    assert [played(edit) for edit in (None, None, *range(6))] == [4, 0] + [4] * 6


@pytest.mark.parametrize(
    ("reads", "setting", "path"),
    [
        ("__import__('sibling').ETA", "", "study/sibling.py"),
        ("0; import far; self.eta = far.ETA", "", "lib/far.py"),
        ("float(open(eta['files'][0]).read()[6:])", "eta={'files': ['data/eta.txt']}", "data/eta.txt"),
        ("float(open(eta['dir'] + '/eta.txt').read()[6:])", "eta={'dir': 'data'}", "data/eta.txt"),
    ],
)
def test_an_edit_to_anything_that_a_file_names_reruns_it(reads, setting, path):
    source = "\n    import sys; sys.path.insert(0, 'lib')" + PLAIN_EXP3.replace("= eta", f"= {reads}")
    write("study/mine.py", source)
    for eta in (0.1, 0.25):
        write(path, f"ETA = {eta}")
        first, again = (run(learners=[f"study/mine.py({setting})", f"exp3(eta={eta})"]) for _ in range(2))
        assert (first.played, again.played) == (8, 0)
        assert rows(first).worst.iloc[0] == pytest.approx(rows(first).worst.iloc[1])


def test_a_learner_may_be_called_like_the_baseline():
    board = rows(run(learners=type("uniform", (PlainBandit,), {"act": lambda self: 0})))
    assert board.baseline["uniform"] != board.worst["uniform"]


def test_a_missing_library_is_tried_again():
    write("mine.py", PLAIN_EXP3.replace("self.eta = eta", "import nowhere"))
    assert counts(run(learners="mine.py")) == counts(run(learners="mine.py")) == (4, 0, 4)


def test_informed_adversaries_stand_beside_the_rank():
    board = rows(run(learners=["exp3", "thompson"], adversaries=["cover", "informed-threshold(alpha=0.3)"]))
    assert list(board.adversary) == ["cover", "cover"]
    assert board.informed.notna().to_dict() == {"exp3": True, "thompson": False}
    assert len(arena.load("out").matches) == 12


def test_stored_size_does_not_grow_with_the_horizon():
    for horizon in (10**4, 10**7):
        run(str(horizon), learners="exp3", adversaries="constant-gap(gap=0.1)", horizons=horizon, seeds=1)
    short, long = (len(arena.load(str(horizon)).curves) for horizon in (10**4, 10**7))
    assert long <= short + 2 <= 34


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("horizon = [10]", "Did you mean 'horizons'"),
        ("", "has no keys"),
        ("seeds = 0", "seeds cannot be 0"),
        ("horizons = [1e12]", "horizons cannot be"),
        ("learners = []", "learners cannot be"),
        ("learners = [3]", "Name the learner"),
        ("seeds = 1000000", "The limits are"),
        ("search = 3", "search cannot be 3"),
        ("seeds = ", "Cannot read suite.toml"),
    ],
)
def test_a_bad_suite_is_refused_before_anything_is_written(text, words):
    with pytest.raises(arena.InputError, match=words):
        arena.run(write("suite.toml", text), "out")
    assert not Path("out").exists()


def test_a_suites_paths_are_relative_to_it():
    write("study/mine.py", PLAIN_EXP3)
    write("study/data.csv", "a,b\n0,1\n0.5,1\n")
    text = """\ufeffSeeds = 2\nlearners = ["all", "mine.py"]\nadversaries = "replay(path='data.csv')"\n"""
    board = arena.run(write("study/suite.toml", text), workers=0, progress=False).results.leaderboard
    assert set(board.game) == {"experts(n_actions=2) on data.csv", "bandit(n_actions=2) on data.csv"}
    assert {"mine.py:MyExp3", "exp3", "hedge"} < set(board.learner)
    assert json.loads(Path("results/suite.resolved.json").read_text())["versions"]["numpy"] == np.__version__


def test_a_store_of_format_1_opens_whole():
    Path("old").mkdir()
    with closing(sqlite3.connect("old/results.sqlite")) as connection:
        connection.executescript(Path(__file__).with_name("data").joinpath("store_format_1.sql").read_text())
    arena.publish("old")
    results = arena.load("old")
    assert results.leaderboard.set_index("learner").worst["ftl"] == 4.75
    assert (len(results.matches), len(results.failures), len(results.curves)) == (4, 2, 20)


@given(sizes=st.lists(st.integers(1, 40), min_size=1, max_size=6), random=st.randoms(use_true_random=True))
def test_the_schedule_ends_in_one_table_however_batches_come_back(sizes, random):
    schedule = Schedule([Work(pairing, list(range(size)), 10, "group") for pairing, size in enumerate(sizes)])
    truth = {
        (pairing, seed): random.choice(["ok"] * 19 + ["crash"])
        for pairing, size in enumerate(sizes)
        for seed in range(size)
    }
    running, played, stored = [], [], {}
    while True:
        while len(running) < 3 and (batch := schedule.next_batch()):
            running.append(batch)
        if not running:
            break
        batch = running.pop(random.randrange(len(running)))
        matches = [(pairing, seed) for pairing, seeds in batch for seed in seeds]
        played += (some := random.sample(matches, random.randint(1, len(matches))))
        results = [
            (match[0], Outcome(match[1], truth[match], seconds=random.random() / 20)) for match in some
        ]
        stored |= {(pairing, one.seed): one.status for pairing, one in schedule.record(batch, results)}
    assert len(played) == len(set(played))
    assert stored == {
        (pairing, seed): min(truth[pairing, one] for one in range(seed + 1)) for pairing, seed in truth
    }


def test_a_learner_that_hangs_is_waited_for_once_on_a_board():
    done = run(learners=[Slow, "exp3"], adversaries="needle", horizons=[20, 50], timeout=0.1, search=20)
    slow = done.results.matches.query("learner == 'Slow'")
    assert (len(slow), set(slow.status), rows(done).status["exp3"]) == (4, {"timeout"}, "ranked")
    assert (
        run(learners=[Slow, "exp3"], adversaries="needle", horizons=[20, 50], timeout=0.1, search=20).played
        == 0
    )


def test_a_run_that_stops_before_its_searches_ranks_no_one_without_them(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    run(learners="exp3")
    monkeypatch.setattr("arena.tournament.searches.Search.outcomes", stop)
    with pytest.raises(KeyboardInterrupt):
        run(learners="exp3", search=True)
    assert "have no result" in arena.load("out").leaderboard.reason.item()


def test_settings_that_one_learner_changes_for_the_whole_process_reach_no_other():
    meddling = "np.log = None; np.seterr(all='raise'); __import__('os').chdir('/')"
    meddling += "; __import__('warnings').simplefilter('error')"
    write(
        "meddler.py",
        PLAIN_EXP3.replace("self.eta = eta", f"self.eta = eta; {meddling}") + f"    {meddling}\n",
    )
    write(
        "mine.py",
        PLAIN_EXP3.replace("self.eta = eta", "self.eta = eta; np.log(np.zeros(1)); open('mine.py').close()"),
    )
    with pytest.warns(RuntimeWarning, match="divide by zero"):
        assert run(learners=["meddler.py", "mine.py"]).failed == 0


def test_peak_memory_does_not_grow_with_the_horizon():
    script = (
        "import arena, resource, sys; arena.play('bandit', 'exp3', 'rehearsal', 10 ** int(sys.argv[1]), 1); "
    )
    script += "print(resource.getrusage(0).ru_maxrss)"
    _, short, long = (int(subprocess.check_output([sys.executable, "-c", script, power])) for power in "447")
    assert long < 1.1 * short


def test_a_learner_cannot_change_its_games_arrays():
    class Edits(arena.ApproachabilityLearner):
        def __init__(self, game, horizon, rng):
            game.payoff[0] += 1

        act = observe = lambda self, *_: 0

    both = [
        run(str(workers), workers, games="weather", learners=[Edits, "blackwell"], adversaries="iid")
        for workers in (0, 1)
    ]
    assert "read-only" in rows(both[0]).reason["Edits"]
    pd.testing.assert_frame_equal(*map(rows, both))


VALUES = st.recursive(
    st.sampled_from(
        [
            0,
            1,
            -1,
            2.5,
            math.nan,
            10**30,
            True,
            None,
            "",
            "all",
            "exp3",
            "bandit",
            "x.py",
            "pennies",
            "orthant",
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["game", "type", "rates", "learners", "G"]), inner, max_size=2)
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from([*Suite.model_fields, "Seeds", "horizon"]), VALUES, max_size=2))
def test_any_suite_gives_a_plan_or_one_clear_error(keys):
    with suppress(arena.InputError):
        assert (
            choose_suite({"games": "bandit", "learners": "exp3", "adversaries": "cover"} | keys, {})
            .plan()
            .boards
        )


@settings(max_examples=300)
@given(
    st.sampled_from(list(all_tracks())),
    st.dictionaries(
        st.sampled_from(
            ["payoff", "target", "loss", "feedback", "decisions", "n_actions", "scoring", "name"]
        ),
        VALUES | st.just([[0, 1], [1, 0]]),
        max_size=3,
    ),
)
def test_any_game_file_gives_a_game_or_one_clear_error(track, keys):
    write("game.json", json.dumps({"track": track, **keys}))
    with suppress(arena.InputError):
        assert arena.game("game.json").track == track


def test_a_published_reason_names_no_folder():
    done = run(learners=write("mine.py", PLAIN_EXP3.replace("= eta", "= open(__file__ + '.missing')")))
    assert "'…/mine.py.missing'" in rows(done).reason.item()
    assert f"{Path.cwd()}/mine.py.missing" in done.results.failures.traceback[0]
