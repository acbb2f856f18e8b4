import csv
import html
import json
import re
import shlex
import shutil
import subprocess
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import arena
from arena.leaderboards import gallery
from arena.leaderboards.display import HEADINGS
from arena.leaderboards.profiles import slug
from helpers import PLAIN_EXP3, PlainBandit, command, run, write

NAMES = [
    "=1+1",
    "<script>alert(1)</script>",
    r"a|b *c* _d_ [e](f) `g`",
    r"$\input{x}$ 50% & #^~ η é łąčő 字",
    "'; DROP TABLE matches; --",
]


class Cells(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.links = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    class Raises(PlainBandit):
        def act(self):
            raise ValueError(" ".join(NAMES))

    learners = [type("Named", (PlainBandit,), {"name": name}) for name in NAMES]
    out = tmp_path_factory.mktemp("site")
    run(
        out,
        learners=[*learners, Raises, "exp3"],
        adversaries=["needle", "best-response", "informed-threshold"],
        seed=424242,
        games="bandit(n_actions=grid(2, 3))",
        horizons=[10, 50],
    )
    arena.submit("exp3-ix", out, name=NAMES[1] + "!", author=NAMES[3], workers=0, progress=False)
    return out / "site"


def test_json_rows_have_the_contracts_fields(site):
    rows = json.loads((site / "leaderboard.json").read_text())
    fields = [
        "track",
        "game",
        "learner",
        "rank",
        "rank_low",
        "rank_high",
        "worst",
        "low",
        "high",
        "adversary",
        "status",
    ]
    assert all(set(fields) <= set(row) for row in rows)
    assert (rows[0]["rank"], rows[-1]["rank"], rows[-1]["learner"]) == (1, None, "Raises")
    assert set(NAMES) < {row["learner"] for row in rows}


def test_csv_has_the_same_numbers_and_runs_no_formula(site):
    with (site / "leaderboard.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    exact = json.loads((site / "leaderboard.json").read_text())
    assert [float(row["worst"]) if row["worst"] else None for row in rows] == [row["worst"] for row in exact]
    assert {"'=1+1", *NAMES[1:]} < {row["learner"] for row in rows}


def test_names_stay_text_in_html_and_markdown(site):
    markdown = MarkdownIt("commonmark").enable("table").render((site / "leaderboard.md").read_text())
    pages = [Cells(path.read_text()) for path in (site / "index.html", *site.glob("games/*.html"))]
    assert all(set(NAMES) < set(page.texts) for page in (*pages, Cells(markdown)))
    assert not {"script", "em", "code"} & set(Cells(markdown).tags)
    for path in site.rglob("*.html"):
        tags = Cells(path.read_text()).tags
        assert (tags.count("script"), {"em", "code"} & set(tags)) == (1, set())  # The one that sorts.


def test_latex_escapes_names(site):
    assert r"\l{}\c{a}\v{c}\H{o} U+5B57" in (site / "leaderboard.tex").read_text()
    assert r"\$\textbackslash{}input\{x\}\$ 50\% \& \#" in (site / "leaderboard.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="Needs pdflatex.")
def test_latex_compiles(site):
    shutil.copy(site / "leaderboard.tex", ".")
    paths = arena.export(site.parent, ".", columns=HEADINGS)
    body = "".join(rf"\input{{{path.stem}}}" for path in Path().glob("*.tex"))
    body += "".join(rf"\includegraphics{{{path.name}}}" for path in paths if path.suffix != ".tex")
    write(
        "paper.tex",
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{body}\end{{document}}",
    )
    finished = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], capture_output=True, text=True, errors="replace"
    )
    assert finished.returncode == 0, finished.stdout


def test_every_link_leads_to_a_file_of_the_site_and_no_page_gives_away_a_seed_or_path(site):
    linked = set()
    for page in site.rglob("*.html"):
        links = [
            link.partition("#")[0] for link in Cells(page.read_text()).links if not link.startswith("data:")
        ]
        linked |= {(page.parent / link).resolve() for link in links if link}
    assert linked == set(site.rglob("*.*"))
    assert [path.read_bytes()[:4] for path in site.rglob("*.png")] == [b"\x89PNG"] * 4
    texts = "".join(path.read_text() for path in linked if path.suffix != ".png")
    assert not any(
        secret in texts for secret in ("424242", str(Path(__file__).parent), str(site.parent), "http")
    )


PROBE = """
    <iframe src="PAGE" style="width: 360px; height: 700px" onload="probe(this.contentWindow)"></iframe>
    <script>
    function probe(view) {
      const page = view.document, table = [...page.querySelectorAll("table")].pop();
      const heading = [...table.tHead.rows[0].cells].find(cell => /^(Worst|Mean)$/.test(cell.textContent));
      const sorted = () => {
        heading.firstChild.click();
        return [...table.tBodies[0].rows].map(row => row.cells[heading.cellIndex].textContent);
      };
      const style = view.getComputedStyle(page.body);
      document.body.textContent = JSON.stringify({
        up: sorted(), down: sorted(), colours: [style.color, style.backgroundColor],
        spill: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        broken: [...page.images].filter(image => !image.naturalWidth).length,
      });
    }
    </script>
"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="Needs Chromium.")
@pytest.mark.parametrize(
    ("pattern", "dark"), [("index.html", False), ("games/*.html", True), ("learners/exp3-*", True)]
)
def test_in_a_browser_a_page_fits_a_phone_sorts_and_follows_the_colour_scheme(site, pattern, dark):
    write("probe.html", PROBE.replace("PAGE", next(site.glob(pattern)).as_uri()))
    # No name resolves, so a page that needed the network would break, and Chromium's own calls go nowhere.
    flags = "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking --dump-dom"
    flags += " --disable-component-update --allow-file-access-from-files --user-data-dir=profile"
    line = [
        "chromium",
        *flags.split(),
        "--host-resolver-rules=MAP * ~NOTFOUND",
        *["--force-dark-mode"] * dark,
    ]
    shown = subprocess.run(
        [*line, Path("probe.html").absolute().as_uri()], capture_output=True, text=True, timeout=60
    )
    found = json.loads(re.search(r"<body>(.*)</body>", shown.stdout, re.S)[1])
    numbers = [cell for cell in found["up"] if cell != "–"]
    assert len(set(numbers)) > 2
    assert found["up"][: len(numbers)] == sorted(numbers, key=float)
    assert found["down"][: len(numbers)] == sorted(numbers, key=float, reverse=True)
    assert (found["spill"], found["broken"]) == (0, 0)
    ink, paper = (int(re.search(r"\d+", colour)[0]) for colour in found["colours"])
    assert (ink - paper if dark else paper - ink) > 200


def test_a_rows_command_gives_its_score(monkeypatch):
    keys = {
        "games": ["bandit(n_actions=3)", "weather", "kuhn-poker"],
        "adversaries": "best-response(window=3)",
    }
    run(learners=["exp3(eta=0.3)", "blackwell", "rm"], search=100, **keys)
    arena.submit(write("mine.py", PLAIN_EXP3) + "(eta=0.2)", "out", workers=0, progress=False)
    Path("mine.py").unlink()
    monkeypatch.chdir("out")
    rows = arena.load(".").leaderboard
    assert rows.adversary.str.startswith("searched").any()
    for game, scores in rows.groupby("game").worst:
        page = Path(f"site/games/{slug(game)}.html").read_text()
        for line, score in zip(re.findall("<pre>(.*?)</pre>", page), scores, strict=True):
            words = shlex.split(html.unescape(line))[1:]
            printed = json.loads(command(*words, "--json", *["--workers", 0] * (words[0] == "run")).stdout)
            assert (printed["rows"][0]["worst"] if "rows" in printed else printed["mean"]) == pytest.approx(
                score
            )


def test_an_export_holds_the_chosen_rows_and_is_the_same_each_time(site):
    paths = arena.export(
        site.parent, games="Bandit(n_actions = 3)", learners=["exp3", "=1+1"], columns="bound"
    )
    table = Path("paper/bandit-n-actions-3.tex").read_text()
    assert (table.count(r" \\"), "Learner & Bound" in table, "among all 8" in table) == (3, True, True)
    assert sorted(path.suffix for path in paths) == [".pdf", ".pdf", ".png", ".png", ".tex"]
    before = [path.read_bytes() for path in paths]
    again = arena.export(
        site.parent, games=["bandit(n_actions=3)"], learners=["exp3", "=1+1"], columns=["Bound"]
    )
    assert [path.read_bytes() for path in again] == before
    with pytest.raises(arena.InputError, match="Did you mean 'exp3'"):
        arena.export(site.parent, learners="exp4")
    write("paper/bandit-n-actions-2.tex", "Mine")
    with pytest.raises(arena.InputError, match="not replaced"):
        arena.export(site.parent)


def test_a_notebook_shows_boards_with_names_as_text(site):
    page = Cells(arena.load(site.parent)._repr_html_())
    assert (set(NAMES) < set(page.texts), page.tags.count("table"), "script" in page.tags) == (True, 2, False)


def test_publishing_removes_its_own_old_files_and_nothing_else():
    run(learners=["exp3", "ucb1"], games="bandit(n_actions=grid(2, 3))")
    own = {
        Path(write(name, "mine")).absolute() for name in ("out/site/CNAME.txt", "out/site/games/about.html")
    }
    paths = run(learners="exp3").paths
    assert set(Path("out/site").absolute().rglob("*.*")) == {*own, *paths}
    before = [path.read_bytes() for path in paths]
    assert [path.read_bytes() for path in arena.publish("out")] == before


def test_a_board_with_no_ranked_learner_is_published():
    row = run(learners="exp3", adversaries="informed-best-response").results.leaderboard.iloc[0]
    assert (row.status, row.informed > 0) == ("unranked", True)
    assert run("none", learners="thompson", adversaries="informed-best-response").results.matches.empty


def test_a_figure_is_drawn_again_only_if_its_board_or_its_file_has_changed(monkeypatch):
    drawn, draw = [], gallery.figures

    def recorded(board, *arguments):
        drawn.append(board.track)
        return draw(board, *arguments)

    def redrawn(step):
        drawn.clear()
        step()
        return drawn

    def images():
        return {path: path.read_bytes() for path in Path("out/site/games").glob("*.png")}

    monkeypatch.setattr(gallery, "figures", recorded)
    again = partial(run, games=["bandit(n_actions=3)", "experts(n_actions=3)"], learners=["exp3", "hedge"])
    assert redrawn(again) == ["bandit", "experts"]
    first = images()
    assert (redrawn(again), images()) == ([], first)
    min(first).write_bytes(b"cut short")
    max(first).unlink()
    assert (redrawn(again), images()) == (["bandit", "experts"], first)
    assert redrawn(partial(again, learners=["exp3", "hedge", "rm"])) == ["experts"]
    assert redrawn(partial(arena.publish, "out")) == ["bandit", "experts"]
