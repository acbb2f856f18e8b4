"""A folder's roster: submitting, withdrawing, merging, and surviving an upgrade."""

import json
import os
import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.checks.isolation import Checkup
from arena.commands import suites
from arena.tournament.ledger import Ledger
from arena.tournament.store import open_store
from helpers import PLAIN_EXP3, PlainBandit, command, run, write

SCORES = ["worst", "low", "high", "adversary", "q95"]
MINE = "mine.py:MyExp3"
EXAMINED = {}


@pytest.fixture(autouse=True)
def short_checks_and_no_figures(monkeypatch):
    """Other files test both. Here the same code is checked only once on the same games."""
    examine = Checkup.findings

    def findings(checkup):
        key = (checkup.entrant.key, *(game.key for game in checkup.games))
        if key not in EXAMINED:
            EXAMINED[key] = examine(checkup)
        return EXAMINED[key]

    monkeypatch.setattr(Checkup, "findings", findings)
    monkeypatch.setattr("arena.commands.check.HORIZON", 40)
    monkeypatch.setattr("arena.leaderboards.gallery.figures", lambda *_: {})


def start(out="out", **keys):
    write("mine.py", PLAIN_EXP3)
    return run(
        out,
        **{"learners": ["exp3", "ucb1"], "adversaries": ["needle(c=1)", "best-response(window=1)"], **keys},
    )


def submit(player="mine.py", out="out", **options):
    return arena.submit(player, out, workers=0, progress=False, **options)


def board(out="out"):
    return arena.load(out).leaderboard.set_index("learner")


def test_it_plays_only_its_own_matches_and_moves_no_other_score():
    start(search=60)
    before, done = board(), submit(author="Ada")
    (row,) = done.rows
    assert (done.played, done.reused) == ((arena.load("out").matches.learner == MINE).sum(), 32)
    pd.testing.assert_frame_equal(board().loc[before.index, SCORES], before[SCORES], check_exact=True)
    order = list(board().index)
    near = [row[side] and row[side]["learner"] for side in ("above", "below")]
    assert near == [[None, *order, None][order.index(MINE) + step] for step in (0, 2)]
    assert (row["author"], row["of"], row["leader"]["adversaries"]) == ("Ada", 3, 2)
    whole = run(
        "whole",
        learners=["exp3", "ucb1", "mine.py"],
        adversaries=["needle(c=1)", "best-response(window=1)"],
        search=60,
    )
    pd.testing.assert_frame_equal(whole.results.leaderboard.set_index("learner")[SCORES], board()[SCORES])


def test_later_runs_keep_it_from_its_archive_with_its_siblings_and_data():
    start()
    write("study/rates.py", "def read(path): return float(open(path).read())")
    write("study/eta.txt", "0.3")
    write("study/mine.py", "\n    import rates" + PLAIN_EXP3.replace("= eta", "= rates.read(eta)"))
    submit("study/mine.py(eta='study/eta.txt')", name="Mine")
    score = board().worst["Mine"]
    shutil.rmtree("study")
    with chdir("out"):
        spec = arena.load(".").boards[0].about["learners"]["Mine"]["spec"]
        assert arena.play(
            "bandit(n_actions=3)", spec, board(".").adversary["Mine"], 50, 4
        ).mean == pytest.approx(score)
    shutil.move("out", "moved")
    assert arena.run(out="moved", workers=0, progress=False).played == 0
    assert arena.run(out="moved", fresh=True, workers=0, progress=False).played == 24
    assert board("moved").worst["Mine"] == score
    assert set(run("moved", learners="exp3(eta=0.3)").results.matches.learner) == {"exp3(eta=0.3)", "Mine"}


def test_resubmission_replaces_and_withdrawal_restores():
    start()
    before = board()
    submit(author="Ada")
    assert submit(author="ada").played == 0
    write("mine.py", PLAIN_EXP3.replace("0.01", "0.5"))
    done = submit(author="Ada")
    assert (done.played, done.replaced, len(board())) == (8, [MINE], 3)
    assert len(list(Path("out/submissions").iterdir())) == 2
    assert arena.withdraw("mine.py", "out") == [MINE]
    pd.testing.assert_frame_equal(board(), before)
    assert MINE not in set(start().results.matches.learner)


def test_a_grid_is_one_submission_with_a_row_for_each_value():
    start()
    assert submit("mine.py(eta=grid(0.1, 0.2))", name="G").labels == ["G(eta=0.1)", "G(eta=0.2)"]
    assert submit("mine.py(eta=grid(0.2, 0.4))", name="G").played == 8
    assert set(board().index) == {"exp3", "ucb1", "G(eta=0.2)", "G(eta=0.4)"}
    assert len(arena.withdraw("g(eta=0.2)", "out")) == 2


def test_a_class_from_a_notebook_is_archived_by_value():
    start()
    scope = {"__name__": "__main__", "Base": PlainBandit}
    exec("ARM = 1\nclass Cell(Base):\n    def act(self): return ARM", scope)
    score = submit(scope["Cell"]).rows[0]["worst"]
    printed = json.loads(
        command(
            "run",
            "--out",
            "out",
            "--workers",
            0,
            "--fresh",
            "--json",
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1] / "support")},
        ).stdout
    )
    assert score in [row["worst"] for row in printed["rows"] if row["learner"] == "Cell"]


def test_an_adversary_meets_every_learner_and_later_submissions():
    start()
    submit()
    before = board()
    done = submit("constant-gap(gap=1)", name="Gap")
    assert done.played == 12
    assert {row["learner"] for row in done.rows} == set(board().query("adversary == 'Gap'").index) != set()
    assert submit("exp3-ix").played == 12
    arena.withdraw("Gap", "out")
    pd.testing.assert_frame_equal(board().loc[before.index, SCORES], before[SCORES])


def test_an_attack_file_can_be_submitted():
    start()
    write(
        "a.toml",
        'attack_format = 1\nplays = "losses"\nhorizon = 9\nphases = [{steps = [{move = [0, 1, 1]}]}]',
    )
    assert submit("a.toml").played == 8
    assert submit("best-response(window=5)").played == 8  # Other tracks have one of this name too.


def test_a_submission_that_is_stopped_leaves_the_boards_as_they_were(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    before = start().results.leaderboard
    monkeypatch.setattr("arena.tournament.store.Store.add", stop)
    with pytest.raises(KeyboardInterrupt):
        submit("cover")
    pd.testing.assert_frame_equal(arena.load("out").leaderboard, before)


@pytest.mark.parametrize(
    ("change", "cause"), [(Path.unlink, "Cannot read"), (lambda path: path.write_text(""), "been edited")]
)
def test_a_lost_or_edited_archive_is_refused(change, cause):
    start()
    submit()
    change(next(Path("out/submissions").glob("*/mine.py")))
    for use in (start, lambda: arena.merge("out", "other")):
        with pytest.raises(arena.InputError, match=cause):
            use()


def test_a_copy_brings_back_resubmissions_and_adversaries_but_nothing_withdrawn():
    start()
    submit("exp3-ix", name="A", author="Ada")
    submit("exp3-p", name="B")
    shutil.copytree("out", "copy")
    arena.withdraw("B", "out")
    submit("thompson", "copy", name="A", author="Ada")
    submit("cover", "copy")
    arena.merge("copy", "out")
    arena.withdraw("B", "copy")
    pd.testing.assert_frame_equal(board(), board("copy"))
    assert start().played == 0
    submit("exp3-p")
    submit("comb", "copy")
    with pytest.raises(arena.InputError, match="comb has not met every learner"):
        arena.merge("copy", "out")


@pytest.mark.parametrize(
    ("player", "options", "error", "cause"),
    [
        ("mine.py", {"name": "EXP3"}, arena.InputError, "kept for a built-in"),
        ("exp3", {}, arena.InputError, "already have exp3"),
        ("cover", {"name": "searched-adaptive"}, arena.InputError, "kept for a built-in"),
        ("mine.py", {"name": "uniform"}, arena.InputError, "kept for a built-in"),
        ("mine.py", {"name": "Taken", "author": "Bob"}, arena.InputError, "submitted by Ada"),
        ("mine.py", {"name": " "}, arena.InputError, "printable"),
        ("hedge", {}, arena.InputError, "fits no game"),
        ("bad.py", {}, arena.Forfeit, "Nothing was submitted"),
        (arena.spec("mine.py", eta=object()), {}, arena.InputError, "must be literals"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(player, options, error, cause):
    start()
    submit("exp3-ix", name="Taken", author="Ada")
    write("bad.py", PLAIN_EXP3.replace("return self.p", "return 2 * self.p"))
    before = {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}
    with pytest.raises(error, match=cause):
        submit(player, **options)
    assert {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()} == before


def test_an_edit_to_another_learner_stays_off_the_board_but_one_to_the_pool_is_refused():
    arena.new("bandit", "pool", adversary=True)
    write("other.py", PLAIN_EXP3.replace("0.01", "0.3"))
    start(learners=["other.py", PlainBandit], adversaries="pool.py")
    before = board()
    Path("other.py").unlink()
    assert submit().played == 4
    pd.testing.assert_frame_equal(board().loc[before.index, SCORES], before[SCORES])
    write("pool.py", Path("pool.py").read_text() + "# An edit.\n")
    with pytest.raises(arena.InputError, match=r"pool\.py:Pool has changed"):
        submit("exp3")


def test_a_new_folder_gets_the_standard_suite_of_each_track_that_is_submitted(monkeypatch):
    games = 'games = ["bandit(n_actions=2)", "experts(n_actions=2)", "kuhn-poker"]'
    small = write(
        "standard-1.toml",
        f'seeds = 2\nhorizons = 20\n{games}\nlearners = ["exp3", "hedge"]\nadversaries = ["cover", "iid"]',
    )
    monkeypatch.setattr(suites, "named_suites", lambda: {"standard": Path(small).absolute()})
    assert submit(write("mine.py", PLAIN_EXP3)).played == 4
    done = submit("rm")
    assert (done.played, done.reused, set(board().track)) == (4, 4, {"bandit", "experts"})
    assert arena.run(out="out", workers=0, progress=False).played == 0
    assert set(board().index) == {"exp3", MINE, "hedge", "rm"}


def rewrite(change):
    """Make the folder look as if an earlier release had played it."""
    with open_store(Path("out"), writable=True) as store:
        ledger = store.ledger()
        store.set_ledger(change(ledger) or Ledger(ledger.rows, ledger.suite))


def test_an_upgrade_that_changes_a_player_is_refused_until_it_is_accepted():
    start()
    rewrite(lambda ledger: ledger.suite["boards"][0]["adversaries"]["needle(c=1.0)"].update(key="old"))
    for use in (start, submit):
        with pytest.raises(arena.InputError, match=r"needle\(c=1.0\) has changed.*--upgrade"):
            use()
    arena.publish("out")
    arena.run(out="out", upgrade=True, workers=0, progress=False)
    assert submit().played == 8


def test_players_that_an_upgrade_adds_stay_off_the_board():
    start(adversaries="threshold")
    rewrite(lambda ledger: ledger.without("adversary", ["threshold(alpha=0.5)"]))
    assert submit().played == 8
    done = start(adversaries="threshold")
    assert done.results.matches.adversary.nunique() == 2
    assert "threshold(alpha=0.5) is new" in done.results.suite["notes"][0]
    assert (
        arena.run(out="out", upgrade=True, workers=0, progress=False).results.matches.adversary.nunique() == 3
    )


def test_a_merge_equals_submitting_to_one_folder():
    for out in ("out", "theirs", "both"):
        start(out)
    for player, outs in (("mine.py", ("theirs", "both")), ("exp3-ix", ("out", "both"))):
        for out in outs:
            submit(player, out)
    assert arena.merge("theirs", "out").learners == [MINE]
    shutil.rmtree("theirs")
    pd.testing.assert_frame_equal(board(), board("both"))
    assert start().played == 0
    assert (arena.merge("both", "out").added, arena.merge("both", "empty").added > 0) == (0, True)
    pd.testing.assert_frame_equal(board("empty"), board())


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"seed": 1}, "root seeds"),
        ({"horizons": 9}, "horizons"),
        ({"adversaries": "cover"}, "adversaries"),
        ({"games": "bandit"}, "games"),
    ],
)
def test_a_merge_of_another_suite_is_refused(keys, cause):
    start()
    start("theirs", **keys)
    before = Path("out/results.sqlite").read_bytes()
    with pytest.raises(arena.InputError, match=cause):
        arena.merge("theirs", "out")
    assert Path("out/results.sqlite").read_bytes() == before


def test_the_commands_print_the_contracts_fields():
    start()
    printed = json.loads(command("submit", "mine.py", "--out", "out", "--workers", 0, "--json").stdout)
    assert (printed["played"], printed["reused"], printed["rows"][0]["learner"]) == (8, 16, MINE)
    shown = command("submit", "exp3-ix", "--out", "out", "--workers", 0).stdout
    assert all(words in shown for words in ("rank", "of 4", "Score:", "paired by seed"))
    assert command("withdraw", "exp3-xi", "--out", "out").stderr.endswith("Did you mean 'exp3-ix'?\n")
