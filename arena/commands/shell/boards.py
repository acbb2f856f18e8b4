"""The commands that make and publish a folder's boards."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import arena
from arena.commands.shell import terminal
from arena.commands.shell.app import Address, Json, NoCompile, Out, Workers, app, print_json


@app.command()
def run(
    suite: Annotated[
        str | None, Argument(help="A suite's name or TOML file. By default DIR's own, or quick.")
    ] = None,
    out: Out = "results",
    workers: Workers = None,
    address: Address = None,
    fresh: Annotated[bool, Option("--fresh", help="Replay stored matches too.")] = False,
    game: Annotated[
        list[str] | None, Option(metavar="SPEC", help="Replaces the suite's games. Repeatable.")
    ] = None,
    learner: Annotated[
        list[str] | None, Option(metavar="SPEC", help="Likewise. `all` is every built-in.")
    ] = None,
    adversary: Annotated[list[str] | None, Option(metavar="SPEC", help="Likewise.")] = None,
    horizon: Annotated[list[float] | None, Option(metavar="T", help="Likewise.")] = None,
    seeds: Annotated[int | None, Option(help="Matches for each pairing.")] = None,
    seed: Annotated[int | None, Option(help="The root seed.")] = None,
    timeout: Annotated[float | None, Option(help="Seconds for one match, compilation aside.")] = None,
    search: Annotated[
        bool | None, Option(help="Add the adversaries that a search finds for each learner.")
    ] = None,
    memory: Annotated[float | None, Option(metavar="GB", help="For the process that plays a match.")] = None,
    max_seeds: Annotated[int | None, Option(help="Matches for a pairing with heavy tails.")] = None,
    track: Annotated[list[str] | None, Option(help="Keep only this track's games. Repeatable.")] = None,
    upgrade: Annotated[
        bool, Option("--upgrade", help="Let the boards change with the installed players.")
    ] = False,
    no_compile: NoCompile = False,
    as_json: Json = False,
) -> None:
    """Play a round-robin on Ray, store it, and publish its boards."""
    with redirect_stdout(sys.stderr):  # Players may print.
        done = arena.run(
            suite, out, workers=workers, address=address, fresh=fresh, compile=not no_compile,
            games=game or None, learners=learner or None, adversaries=adversary or None,
            horizons=horizon or None, seeds=seeds, seed=seed, timeout=timeout, search=search,
            max_seeds=max_seeds, tracks=track or None, upgrade=upgrade, memory=memory,
        )  # fmt: skip
    from arena.leaderboards.display import display
    from arena.leaderboards.formats import records
    from arena.leaderboards.summaries import summary_displays, theory_display

    notes = done.results.suite["notes"]
    for note in notes:
        print(note, file=sys.stderr)
    if as_json:
        counts = {"played": done.played, "reused": done.reused, "failed": done.failed}
        print_json({**counts, "paths": done.paths, "notes": notes, "rows": records(done.results.leaderboard)})
        return
    boards = done.results.boards
    for shown in (
        *(display(board, timed=True) for board in boards),
        *summary_displays(boards).values(),
        theory_display(boards),
    ):
        if shown:
            terminal.print_board(shown)
    terminal.print_counts(done)


@app.command()
def submit(
    player: Annotated[str, Argument(metavar="LEARNER", help="Such as mine.py. It may be an adversary.")],
    out: Out = "results",
    name: Annotated[
        str | None, Option(help="Its name on the boards. Submitting a name again replaces it.")
    ] = None,
    author: Annotated[str, Option(help="Shown beside it.")] = "",
    workers: Workers = None,
    address: Address = None,
    as_json: Json = False,
) -> None:
    """Check a player, archive it, play only its matches, and show where it ranks."""
    with redirect_stdout(sys.stderr):
        done = arena.submit(player, out, name=name, author=author, workers=workers, address=address)
    if as_json:
        fields = ("played", "reused", "failed", "labels", "replaced", "rows", "paths")
        print_json({field: getattr(done, field) for field in fields} | {"notes": done.results.suite["notes"]})
    else:
        terminal.print_submitted(done)


@app.command()
def withdraw(
    name: Annotated[str, Argument(help="As it was submitted.")], out: Out = "results", as_json: Json = False
) -> None:
    """Take a submission off the boards."""
    labels = arena.withdraw(name, out)
    if as_json:
        print_json({"withdrawn": labels})
    else:
        print(f"Withdrew {', '.join(labels)}.")


@app.command()
def merge(
    other: Annotated[str, Argument(help="A results folder with the same suite.")],
    out: Out = "results",
    as_json: Json = False,
) -> None:
    """Add another folder's results and submissions."""
    done = arena.merge(other, out)
    if as_json:
        print_json(asdict(done))
    else:
        print(
            f"Added {done.added:,} results. New learners: {', '.join(done.learners) or 'none'}.",
            f"Open {done.paths[0]}",
            sep="\n",
        )


@app.command()
def publish(folder: Annotated[str, Argument(metavar="DIR")] = "results", as_json: Json = False) -> None:
    """Rewrite DIR/site from the store."""
    paths = arena.publish(folder)
    if as_json:
        print_json({"paths": paths})
    else:
        print(*(path for path in paths if path.parent == paths[0].parent), sep="\n")


@app.command()
def export(
    folder: Annotated[str, Argument(metavar="DIR")] = "results",
    out: Annotated[str, Option(metavar="FOLDER", help="Where to write.")] = "paper",
    game: Annotated[list[str] | None, Option(help="A game or a track. Repeatable. By default, all.")] = None,
    learner: Annotated[list[str] | None, Option(help="Repeatable. By default, all.")] = None,
    column: Annotated[list[str] | None, Option(help="A heading, such as Bound. Repeatable.")] = None,
    as_json: Json = False,
) -> None:
    """Write LaTeX tables, and PDF and PNG figures, for a paper."""
    paths = arena.export(folder, out, games=game, learners=learner, columns=column)
    if as_json:
        print_json({"paths": paths})
    else:
        print(*paths, sep="\n")
