"""The manual's examples run, its links lead somewhere, and what is generated is current."""

import re
import shlex
import shutil

import pytest

import arena
from arena.commands.cli import app
from arena.commands.suites import choose_suite
from arena.fingerprint import digest
from helpers import PLAIN_EXP3, REPOSITORY, command, run, write

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
SHORTER = {
    "run": ["--seeds", "2", "--horizon", "12", "--workers", "0"],
    "play": ["--seeds", "2", "--horizon", "12"],
    "submit": ["--workers", "0"],
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


@pytest.mark.parametrize(
    "name", ["README.md", "docs/submit.md", "docs/stress.md", "docs/publish.md", "docs/linear.md"]
)
def test_a_pages_commands_and_python_run(name, capsys):
    page = REPOSITORY / name
    for folder in ("examples", "benchmarks"):
        shutil.copytree(REPOSITORY / folder, folder)
    run("board", learners="exp3")  # So that a submission does not bring the whole standard suite.
    lines = [
        shlex.split(line, comments=True)[1:]
        for line in "".join(blocks(page, "sh")).splitlines()
        if line.startswith("arena ")
    ]
    assert len(lines) >= 2
    for line in lines:
        words = [*line, *SHORTER.get(line[0], ())]
        if "--seconds" in line:
            words[line.index("--seconds") : line.index("--seconds") + 2] = ["--rounds", "3e5"]
            words += ["--horizon", "1000", "--workers", "1"]
        if "benchmarks/flawed.py:Pruning" in line and line[0] == "stress":
            with pytest.raises(arena.Forfeit, match="broke its declared bound"):
                app(words, standalone_mode=False)
        else:
            assert not app(words, standalone_mode=False)
        assert "nranked" not in capsys.readouterr().out
    names = {"__name__": "page"}
    code = (
        "\n".join(blocks(page, "python"))
        .replace("100_000", "100")
        .replace('out="study"', 'out="study", seeds=2, horizons=9, workers=0')
    )
    exec(code, names)
    for test in (value for key, value in names.items() if key.startswith("test_")):
        test()
    for learner in (value for key, value in names.items() if key == "MyExp3"):
        assert arena.play("bandit", learner, "constant-gap(gap=1)", 2000, 2).mean < 400


@pytest.mark.parametrize("name", ["approachability.md", "self-play.md", "partial-monitoring.md"])
def test_a_tracks_python_runs(name):
    names = {"__name__": "page"}
    exec("\n".join(blocks(REPOSITORY / "docs" / name, "python")), names)
    assert "arena" in names


def test_the_manuals_suite_runs():
    write("mine.py", PLAIN_EXP3)
    suite = write("suite.toml", blocks(REPOSITORY / "docs/running.md", "toml")[0])
    done = arena.run(suite, seeds=2, horizons=9, workers=0, progress=False)
    assert (done.failed, len(done.results.theory)) == (0, 1)


@pytest.mark.parametrize(
    "page", [*PAGES, REPOSITORY / "leaderboards/standings/README.md"], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([^)\s]+)\)", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_catalogue_is_that_of_the_docstrings():
    assert command("list", "--markdown").stdout == (REPOSITORY / "docs/catalogue.md").read_text()


def test_the_standard_suite_is_frozen_and_covers_every_track():
    plan = choose_suite("standard-1", {}).plan()
    boards = [
        (one.title, one.horizons, [p.label for p in one.learners + one.adversaries]) for one in plan.boards
    ]
    assert len({board.game.track.name for board in plan.boards}) == 9
    assert digest(boards, plan.suite.written()) == "0af8e16b49c9af23e88fe4e7b9af0385"


def test_every_stated_rate_of_the_papers_suite_names_one_of_its_learners():
    plan = choose_suite("papers", {}).plan()
    assert len({board.game.track.name for board in plan.boards}) == 9
    assert all(set(board.entry.rates) == {one.label for one in board.learners} for board in plan.boards)
