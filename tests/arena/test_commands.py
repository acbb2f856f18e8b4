import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from helpers import PLAIN_EXP3, command, write

SMALL = [
    "--game",
    "bandit(n_actions=3)",
    "--adversary",
    "cover",
    "--horizon",
    30,
    "--seeds",
    4,
    "--workers",
    0,
]


def test_run_and_publish_print_json_even_if_a_player_prints():
    write("mine.py", PLAIN_EXP3 + "            print('chatter')\n    print('at import')\n")
    finished = command("run", *SMALL, "--learner", "mine.py", "--json")
    summary = json.loads(finished.stdout)
    assert (summary["played"], summary["reused"], summary["failed"]) == (4, 0, 0)
    assert "Playing" in finished.stderr
    assert summary["rows"] == json.loads(Path("results/site/leaderboard.json").read_text())
    shutil.rmtree("results/site")
    paths = json.loads(command("publish", "results", "--json").stdout)["paths"]
    assert paths == summary["paths"]
    assert all(Path(path).stat().st_size for path in paths)


@pytest.mark.parametrize("columns", ["80", "200"])
def test_the_terminal_table_shows_every_column_whole(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", columns)
    monkeypatch.setenv("FORCE_COLOR", "1")
    write("[red]x.py", PLAIN_EXP3)
    shown = command(
        "run", *SMALL, "--learner", "[red]x.py", "--learner", "exp3", "--adversary", "comb"
    ).stdout
    assert all(text in shown for text in ("[red]x.py:MyExp3", "Caused by", "Informed", "Worst run"))
    assert "…" not in shown


def test_play_prints_what_the_function_returns():
    printed = json.loads(
        command(
            "play", "bandit", "exp3", "needle", "--horizon", 99, "--seeds", 5, "--seed", 2, "--json"
        ).stdout
    )
    played = arena.play("bandit", "exp3", "needle", horizon=99, seeds=5, seed=2)
    assert (printed["mean"], printed["stderr"], printed["values"]) == (
        played.mean,
        played.stderr,
        list(played.values),
    )
    assert printed["seconds"] > 0
    assert "no interval" in command("play", "bandit", "exp3", "needle", "--seeds", 1).stdout


def test_a_failed_match_exits_with_1():
    write("mine.py", PLAIN_EXP3.replace("return self.p", "return 2 * self.p"))
    finished = command("play", "bandit", "mine.py", "needle")
    assert finished.returncode == 1
    assert "mine.py:MyExp3 forfeited in round 1" in finished.stderr


@pytest.mark.parametrize(
    "line",
    [
        "run quik",
        "run missing.toml",
        "run --workers -1",
        "publish nowhere",
        "list hegde",
        "play bandit exp3 needle --horizon 0",
    ],
)
def test_bad_input_exits_with_2_and_one_line(line):
    finished = command(*line.split())
    assert (finished.returncode, finished.stdout, len(finished.stderr.splitlines())) == (2, "", 1)


def test_list_shows_names_and_a_players_bound():
    assert all(
        entry["name"] in command("list").stdout for entry in arena.list("hedge") + arena.list("needle")
    )
    assert "Bound:" in command("list", "exp3").stdout
    assert json.loads(command("list", "bandit", "--json").stdout) == json.loads(
        json.dumps(arena.list("bandit"))
    )


def test_listing_loads_no_heavy_library():
    script = "import sys, arena.commands.cli; arena.list(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "arena.learners" in loaded
    assert not {"numba", "pandas", "ray", "scipy", "seaborn"} & set(loaded)


def test_a_first_run_leaves_the_callers_environment_alone():
    script = """
        import os
        before = dict(os.environ)
        import arena
        arena.run(games="bandit", learners="exp3", adversaries="cover", horizons=5, workers=0)
        assert dict(os.environ) == before
    """
    assert subprocess.run([sys.executable, write("script.py", script)]).returncode == 0


@pytest.mark.parametrize(
    ("line", "needed"), [("--help", []), ("list", []), ("play bandit exp3 needle --horizon 5", ["numba"])]
)
def test_a_command_imports_no_large_library_that_it_does_not_need(line, needed):
    log = command(*line.split(), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert sorted(imported & {"numba", "pandas", "ray", "matplotlib", "scipy.optimize"}) == needed


def test_a_checking_process_starts_without_scipys_large_modules():
    script = "import sys, arena.tournament.worker, arena.checks.isolation; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy.optimize", "scipy.special", "scipy.fft", "pandas"} & set(imported)
