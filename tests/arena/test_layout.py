"""Imports run one way, and a wheel holds everything."""

import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import arena
from helpers import REPOSITORY

FOLDERS = ("arena", "learners", "adversaries", "leaderboards")


def uses(folder):
    """Each file, with each name under `arena` that it imports or takes as an attribute."""
    for path in (REPOSITORY / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "arena":
                names = [f"arena.{node.attr}"]
            yield from ((path, name.split(".")[1]) for name in names if name.startswith("arena."))


@pytest.mark.parametrize("folder", ["learners", "adversaries"])
def test_players_use_only_the_public_api(folder):
    assert {name for _, name in uses(folder)} <= {folder, *arena.__all__}


def test_leaderboards_import_nothing_else():
    assert {name for _, name in uses("leaderboards")} == {"leaderboards"}


def test_the_core_imports_no_player_and_only_commands_import_leaderboards():
    assert {(path.parent.name, name) for path, name in uses("arena") if name in FOLDERS} == {
        ("commands", "leaderboards"),
        ("shell", "leaderboards"),
    }


def test_a_wheel_holds_every_file_under_one_package_and_runs_anywhere(tmp_path):
    for folder in FOLDERS:
        shutil.copytree(
            REPOSITORY / folder, f"source/{folder}", ignore=shutil.ignore_patterns("__pycache__", "standings")
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / file, "source")
    files = [path.relative_to("source") for path in Path("source").glob("*/**/*") if path.is_file()]
    build = "from setuptools.build_meta import build_wheel; build_wheel('../dist')"
    subprocess.run([sys.executable, "-c", build], cwd="source", check=True, capture_output=True)
    with zipfile.ZipFile(next(Path("dist").iterdir())) as wheel:
        wheel.extractall("installed")
        packed = {name for name in wheel.namelist() if ".dist-info" not in name}
    assert packed == {str(path) if path.parts[0] == "arena" else f"arena/{path}" for path in files}
    script = "import arena; print(arena.__file__, arena.run(horizons=5, seeds=1, workers=0).failed)"
    finished = subprocess.run([sys.executable, "-c", script], cwd="installed", capture_output=True, text=True)
    assert finished.stdout.split() == [str(tmp_path / "installed/arena/__init__.py"), "0"], finished.stderr
