import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.naming.catalogue import catalogue
from arena.naming.players import resolve_players
from arena.naming.specs import Spec, format_spec, parse
from arena.tracks import all_tracks
from helpers import PLAIN_EXP3, REFERENCE, command, run, write

literals = (
    st.none()
    | st.booleans()
    | st.integers(-(10**9), 10**9)
    | st.floats(-1e9, 1e9)
    | st.text("ab(),='\"\\é", max_size=20)
)


def labels(spec, role="learner", pooled=False):
    return [entrant.label for entrant in resolve_players(spec, role, Path.cwd(), pooled)]


@given(st.dictionaries(st.sampled_from(["eta", "path", "c"]), literals))
def test_a_formatted_spec_parses_back(given_settings):
    assert parse(format_spec("a (1)/mine.py:X", given_settings)) == Spec("a (1)/mine.py:X", given_settings)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"()[],='\":.-*1 \0", "exp3", "eta", "grid", "x.py"])).map("".join))
def test_any_text_gives_entrants_or_one_clear_error(text):
    with contextlib.suppress(arena.InputError):
        assert labels(text)


def test_grids_multiply_and_a_bare_adversary_brings_its_pool_to_a_suite():
    assert labels("exp3(eta=grid(0.1, 1))") == ["exp3(eta=0.1)", "exp3(eta=1.0)"]
    assert len(set(labels("threshold(alpha=grid(0.1, '3/T'), window=grid(1, 2, 3))", "adversary"))) == 6
    assert labels("Needle", "adversary") == ["needle"]
    assert labels("needle", "adversary", pooled=True) == ["needle(c=1.0)", "needle(c=2.0)", "needle(c=4.0)"]
    assert labels("needle(c=3)", "adversary", pooled=True) == ["needle(c=3.0)"]


@pytest.mark.parametrize(
    ("game", "learner", "adversary", "words"),
    [
        ("experts", "hegde", "needle", "Did you mean 'hedge'"),
        ("bandits", "exp3", "needle", "Did you mean 'bandit'"),
        ("bandit", "exp3(etta=1)", "needle", "Did you mean 'eta'"),
        ("bandit", "hedge", "needle", "hedge is for the experts and self-play tracks"),
        ("bandit", "needle", "exp3", "as adversary, not as learner"),
        ("bandit", "exp3(eta=-1)", "needle", "greater than 0"),
        ("bandit", "exp3(eta='fast')", "needle", "valid number"),
        ("bandit", "exp3(0.1)", "needle", "name each setting"),
        ("bandit", "exp3(eta=0.1", "needle", "Cannot read the spec"),
        ("bandit", "exp3(eta=open('made', 'w'))", "needle", "not a literal"),
        ("bandit", "exp3(eta=grid())", "needle", "0 entries"),
        ("bandit", "exp3(eta=grid(1, 2))", "needle", "one pairing"),
        ("bandit(n_actions=1)", "exp3", "needle", "greater than or equal to 2"),
        ("bandit(n_actions=10000000000)", "exp3", "needle", "less than or equal to 100000"),
        ("bandit", "exp3", "replay", "needs the setting 'path'"),
        ("bandit", "exp3", "replay(path='nowhere.csv')", "no file 'nowhere.csv'"),
        ("bandit", "nowhere.py", "needle", "no file 'nowhere.py'"),
        ("bandit", "nowhere.module:Class", "needle", "Cannot import nowhere.module"),
        ("bandit", "json:loads", "needle", "not a subclass"),
    ],
)
def test_bad_specs_name_their_cause(game, learner, adversary, words):
    with pytest.raises(arena.InputError, match=words):
        arena.play(game, learner, adversary, 10, 1)
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:", "Cannot import mine.py: SyntaxError"),
        ("\nimport nowhere", r"No module named 'nowhere' \(mine.py, line 2\)"),
        ("raise SystemExit(3)", "SystemExit"),
        ("x = 1", "defines no learner"),
        (PLAIN_EXP3.replace("observe", "obsreve"), "has no method observe"),
        (PLAIN_EXP3.replace("action, loss):", "loss):"), r"must define observe\(self, action, loss\)"),
        (PLAIN_EXP3.replace("horizon, rng, ", ""), r"must define __init__\(self, game, horizon, rng\)"),
    ],
)
def test_a_broken_file_names_its_cause(source, words):
    with pytest.raises(arena.InputError, match=words):
        labels(write("mine.py", source))


def test_a_file_brings_its_public_learners():
    write(
        "my files (2)/two.py", PLAIN_EXP3 + "\n    class Other(MyExp3): pass\n    class _Part(MyExp3): pass\n"
    )
    assert labels("my files (2)/two.py") == ["two.py:MyExp3", "two.py:Other"]
    assert labels("my files (2)/two.py:Other(eta=0.5)") == ["two.py:Other(eta=0.5)"]
    with pytest.raises(arena.InputError, match="Did you mean 'Other'"):
        labels("my files (2)/two.py:Othr")


def test_import_paths_name_local_and_installed_classes():
    write("pack/rates.py", "RATE = 0.01")
    write("pack/mine.py", "\n    from .rates import RATE" + PLAIN_EXP3.replace("0.01", "RATE"))
    specs = ("pack.mine:MyExp3", "pack/mine.py", "arena.learners.bandit.exp3:Exp3(eta=0.01)")
    local, file, installed = (arena.play("bandit", spec, "needle", 50, 2).values for spec in specs)
    assert local == pytest.approx(installed)
    assert file == pytest.approx(installed)


def test_two_folders_may_use_the_same_module_names():
    source = PLAIN_EXP3.replace("self.eta = eta", "import learners; self.eta = learners.RATE")
    for folder, rate in (("a", 0.01), ("b", 0.5)):
        write(f"{folder}/random.py", source)
        write(f"{folder}/learners.py", f"RATE = {rate}")
    board = run(learners=["a/random.py", "b/random.py", "exp3(eta=grid(0.01, 0.5))"]).results.leaderboard
    worst = board.set_index("learner").worst
    assert worst["random.py:MyExp3 in a"] == pytest.approx(worst["exp3(eta=0.01)"])
    assert worst["random.py:MyExp3 in b"] == pytest.approx(worst["exp3(eta=0.5)"])


@pytest.mark.parametrize(
    "game", [("g.toml", 'track = "bandit"\nn_actions = 3'), ("g.json", '{"track": "bandit", "n_actions": 3}')]
)
def test_a_game_file_is_the_game_that_it_describes(game):
    games = (write(*game), "bandit(n_actions=3)", arena.LossGame("bandit", 3))
    assert len({arena.play(one, "exp3", "needle", 50, 2).mean for one in games}) == 1


def test_an_installed_package_adds_players_and_a_broken_one_costs_only_its_own(tmp_path, monkeypatch):
    write("site/extra-1.dist-info/METADATA", "Name: extra\nVersion: 1\n")
    write("site/extra-1.dist-info/entry_points.txt", "[arena.players]\ngood = extra\nbad = missing\n")
    write("site/extra.py", PLAIN_EXP3 + "\n        name = 'extra-exp3'\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    played = command("play", "bandit", "extra-exp3", "needle", "--horizon", 5)
    assert played.returncode == 0
    assert "players of missing are left out" in played.stderr
    write("site/extra.py", PLAIN_EXP3 + "\n        name = 'exp3'\n")
    assert "both name a bandit learner 'exp3'" in command("list").stderr


def test_list_shows_the_whole_catalogue():
    games = {name for track in all_tracks().values() for name in track.games}
    players = {cls.name for cls in catalogue()}
    suites = {"quick", "lp-families", "papers", "standard", "standard-1"}
    assert {entry["name"] for entry in arena.list()} == {*games, *players, *suites}
    assert {*all_tracks(), *REFERENCE} <= games
    assert {entry["role"] for entry in arena.list("adversaries")} == {"adversary"}
    assert arena.list("hedge")[0]["settings"] == {"eta": "None", "optimistic": "False"}
