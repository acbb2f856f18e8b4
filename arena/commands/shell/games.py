"""The commands about games and the catalogue."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument, Option

import arena
from arena.commands.shell import terminal
from arena.commands.shell.app import Json, NoCompile, app, print_json


@app.command()
def inspect(
    game: Annotated[str, Argument(help="Such as pennies or game.toml.")],
    seconds: Annotated[float, Option(help="After this long, the class is undetermined.")] = 10.0,
    plot: Annotated[
        str | None,
        Option(metavar="FILE", help="Draw the target and payoffs, or the cells, as PNG, PDF or SVG."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Give a game's class, or a constant-sum game's value. --json adds the certificate."""
    with redirect_stdout(sys.stderr):
        found = arena.inspect(game, seconds, plot)
    if as_json:
        print_json(found)
        return
    print(f"{found['game']}: {found['verdict']}", found["description"], *found["summary"], sep="\n")
    if "row" in found:
        terminal.print_strategies(found["row"], found["column"], found["names"])
    if plot:
        print(f"Drew {plot}")


@app.command()
def solve(
    game: Annotated[str, Argument(help="Such as kuhn-poker, or a .nfg, .csv or .npy file.")],
    learner: Annotated[str, Option(metavar="SPEC", help="Any experts learner.")] = "rm+",
    iterations: Annotated[float, Option(metavar="N")] = 10_000,
    alternate: Annotated[
        bool | None,
        Option("--alternate/--simultaneous", help="By default the game's own rule: simultaneous."),
    ] = None,
    averaging: Annotated[
        str | None, Option(metavar="uniform|linear", help="By default linear under alternation.")
    ] = None,
    gap: Annotated[
        float | None, Option(help="Stop at this duality gap. Exits with 1 if it is missed.")
    ] = None,
    seed: Annotated[int, Option(help="The root seed, for learners that draw coins.")] = 0,
    no_compile: NoCompile = False,
    as_json: Json = False,
) -> None:
    """Solve a constant-sum game by self-play."""
    rule: Any = averaging and averaging.lower()
    count: Any = iterations  # Read as a float, so that 1e6 works.
    with redirect_stdout(sys.stderr):
        done = arena.solve(
            game, learner, count, alternate, rule, gap, seed, compile=not no_compile, progress=True
        )
    if as_json:
        print_json(asdict(done))
    else:
        terminal.print_solution(done)
    if done.reached is False:
        raise arena.Forfeit(f"After {done.iterations:,} iterations the gap is {done.gap:.3g}, above {gap:g}.")


@app.command("list")
def list_catalogue(
    which: Annotated[
        str | None, Argument(help="games, learners, adversaries, suites, a track or a name.")
    ] = None,
    markdown: Annotated[bool, Option("--markdown", help="Print it as a page, with every docstring.")] = False,
    as_json: Json = False,
) -> None:
    """Show the games, learners, adversaries and suites."""
    entries = arena.list(which)
    if as_json:
        print_json(entries)
    elif markdown:
        from arena.leaderboards.formats import render

        print(render("catalogue.md", entries=entries), end="")
    else:
        terminal.print_catalogue(entries)
