"""Folders and stores that cannot be used get one message, and lose nothing."""

import ctypes
import os
import resource
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

import arena
from helpers import command, run, write

STORE = Path("out/results.sqlite")
SMALL = [
    "--game",
    "bandit(n_actions=3)",
    "--adversary",
    "needle(c=1)",
    "--horizon",
    50,
    "--workers",
    0,
    "--out",
    "out",
]
USES = [
    lambda: run(learners="ucb1"),
    lambda: arena.publish("out"),
    lambda: arena.submit("ucb1", "out", workers=0),
    lambda: arena.merge("out", "other"),
]


def contents():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("PRAGMA user_version = 99", "format version 99"),
        ("PRAGMA application_id = 1", "not a regret-arena"),
        ("UPDATE matches SET value = value + 1e-9 WHERE seed = 2", "damaged: a match fails its checksum"),
        ("DELETE FROM roster WHERE position = 2", "damaged: its list of boards"),
    ],
)
def test_a_newer_foreign_or_altered_store_is_refused_and_left_alone(statement, words):
    run(learners="exp3")
    with closing(sqlite3.connect(STORE, isolation_level=None)) as connection:
        connection.execute(statement)
    before = contents()
    for use in USES:
        with pytest.raises(arena.InputError, match=words):
            use()
    assert contents() == before


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    done = run(tmp_path_factory.mktemp("sound"), learners=["exp3", "ucb1"], seeds=30)
    return (
        (done.results.folder / "results.sqlite").read_bytes(),
        done.results.leaderboard,
        done.results.curves,
    )


@given(where=st.integers(0, 999), junk=st.binary(min_size=1, max_size=64), cut=st.booleans())
def test_any_damage_gives_one_message_or_changes_no_figure(sound, where, junk, cut):
    stored, board, curves = sound
    at = where * len(stored) // 1000
    STORE.parent.mkdir(exist_ok=True)
    STORE.write_bytes(damaged := stored[:at] if cut else stored[:at] + junk + stored[at + len(junk) :])
    try:
        results = arena.load("out")
    except arena.InputError as error:
        assert "\n" not in str(error)
    else:
        assert results.leaderboard.equals(board)
        assert results.curves.equals(curves)
    assert STORE.read_bytes() == damaged


def test_a_file_or_a_busy_folder_is_refused():
    with pytest.raises(arena.InputError, match="Cannot write"):
        run(write("file", ""), learners="exp3")
    run(learners="exp3")
    before = contents()
    with FileLock("out/.lock"):
        for use in (*USES[:3], lambda: arena.withdraw("x", "out")):
            with pytest.raises(arena.InputError, match="Another run"):
                use()
    assert {path: content for path, content in contents().items() if path.name != ".lock"} == {
        path: content for path, content in before.items() if path.name != ".lock"
    }
    with pytest.raises(arena.InputError, match="no results"):
        arena.load("nowhere")


def assert_one_message(finished, words):
    assert (finished.returncode, "Traceback" in finished.stderr) == (2, False), finished.stderr
    assert words in finished.stderr.splitlines()[-1]


def no_file_beyond(size):
    """Writes then fail as they do on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_full_disk_keeps_the_finished_matches_and_the_old_site():
    board = run(learners="exp3").results.leaderboard
    site = {path: content for path, content in contents().items() if "site" in path.parts}
    assert_one_message(command("publish", "out", preexec_fn=no_file_beyond(7000)), "Cannot write")
    limit = no_file_beyond(STORE.stat().st_size + 20_000)
    assert_one_message(
        command("run", *SMALL, "--learner", "exp3", "--seeds", 5000, preexec_fn=limit), "last saved"
    )
    assert {path: content for path, content in contents().items() if "site" in path.parts} == site
    again = run(learners="exp3")
    assert (again.played, again.results.leaderboard.equals(board)) == (0, True)


def heed_permissions():
    """Even as root, by dropping CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(24, 1)


def test_a_read_only_folder_is_refused_but_can_be_read():
    run(learners="exp3")
    before, paths = contents(), [Path("out"), *Path("out").rglob("*")]
    for path in paths:
        path.chmod(0o555)
    try:
        for line in (["run", *SMALL, "--learner", "ucb1"], ["publish", "out"]):
            assert_one_message(command(*line, preexec_fn=heed_permissions), "Permission denied")
        assert command("export", "out", preexec_fn=heed_permissions).returncode == 0
    finally:
        for path in paths:
            path.chmod(0o755)
    assert contents() == before
