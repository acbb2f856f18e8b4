"""The `arena` command: it reads arguments, calls a public function and prints the result."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Annotated, Any

import typer
from typer import Argument, Option

import arena
from arena.commands import terminal

app = typer.Typer(
    help="Tournaments for online learning: how badly can a learner be made to do?",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
NoCompile = Annotated[bool, Option("--no-compile", help="Run compiled players as Python, for a debugger.")]


def _print_json(value: Any) -> None:
    print(
        json.dumps(
            value,
            allow_nan=False,
            default=lambda item: item.tolist() if hasattr(item, "tolist") else str(item),
        )
    )


@app.command()
def run(
    suite: Annotated[str | None, Argument(help="A suite's name or TOML file. By default, quick.")] = None,
    out: Annotated[str, Option(metavar="DIR", help="The results folder.")] = "results",
    workers: Annotated[int | None, Option(help="By default, every core. 0 plays in this process.")] = None,
    address: Annotated[str | None, Option(metavar="HOST:PORT", help="A Ray cluster to play on.")] = None,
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
    no_compile: NoCompile = False,
    as_json: Json = False,
) -> None:
    """Play a round-robin on Ray, store it, and publish its boards."""
    with redirect_stdout(sys.stderr):  # Players may print.
        done = arena.run(
            suite, out, workers=workers, address=address, fresh=fresh, compile=not no_compile,
            games=game or None, learners=learner or None, adversaries=adversary or None,
            horizons=horizon or None, seeds=seeds, seed=seed, timeout=timeout, search=search,
        )  # fmt: skip
    from arena.leaderboards.display import display
    from arena.leaderboards.formats import records

    notes = done.results.suite["notes"]
    for note in notes:
        print(note, file=sys.stderr)
    if as_json:
        counts = {"played": done.played, "reused": done.reused, "failed": done.failed}
        _print_json(
            {**counts, "paths": done.paths, "notes": notes, "rows": records(done.results.leaderboard)}
        )
        return
    for board in done.results.boards:
        terminal.print_board(display(board))
    print(f"\nPlayed {done.played:,} matches and reused {done.reused:,}; {done.failed:,} failed.")
    print(f"Open {done.paths[0]}")


@app.command()
def play(
    game: Annotated[str, Argument(help="Such as 'bandit(n_actions=10)'.")],
    learner: Annotated[str, Argument(help="Such as 'exp3(eta=0.1)' or mine.py.")],
    adversary: Annotated[
        str | None, Argument(help="Such as needle or \"replay(path='losses.csv')\". Self-play takes none.")
    ] = None,
    horizon: Annotated[
        float | None, Option(metavar="T", help="By default 10000, or all of a replayed table.")
    ] = None,
    seeds: Annotated[int, Option(help="The number of matches.")] = 64,
    seed: Annotated[int, Option(help="The root seed.")] = 0,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Draw the path of the average payoff or mean set.")
    ] = None,
    no_compile: NoCompile = False,
    as_json: Json = False,
) -> None:
    """Play one pairing in this process."""
    with redirect_stdout(sys.stderr):
        done = arena.play(
            game, learner, adversary, horizon, seeds, seed, compile=not no_compile, progress=True, plot=plot
        )
    for note in done.notes:
        print(note, file=sys.stderr)
    if as_json:
        details = ("action_regrets", "frequencies", "last_gaps")
        _print_json({name: value for name, value in asdict(done).items() if name not in details})
        return
    spread = (
        "(one seed, so no interval)"
        if done.stderr is None
        else f"± {done.stderr:.3g} (standard error, {seeds:,} seeds)"
    )
    print(f"{done.learner} against {done.adversary} on {done.game}, {done.horizon:,} rounds")
    print(f"Mean {done.score}: {done.mean:.6g} {spread}")
    print(f"Worst run: {done.sampled.max():.6g}")
    print(f"Played {done.horizon * seeds / done.seconds:,.0f} rounds a second")
    if plot:
        print(f"Drew {plot}")


@app.command()
def stress(
    game: Annotated[str, Argument(help="Such as 'bandit(n_actions=4)'.")],
    learner: Annotated[str, Argument(help="Such as exp3 or mine.py.")],
    horizon: Annotated[float, Option(metavar="T")] = 10_000,
    seconds: Annotated[float | None, Option(metavar="S", help="The budget, by default 20.")] = None,
    rounds: Annotated[
        float | None, Option(metavar="N", help="A budget that gives the same result on every run.")
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="The worst case over all binary losses or outcomes.")
    ] = False,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Save the adversary, and its picture as FILE.png.")
    ] = None,
    plot: Annotated[str | None, Option(metavar="FILE", help="Draw it here, as PNG, PDF or SVG.")] = None,
    without: Annotated[
        list[str] | None, Option(metavar="NAME", help="Leave this out of the pool. Repeatable.")
    ] = None,
    seed: Annotated[int, Option(help="The root seed.")] = 0,
    workers: Annotated[int | None, Option(help="Processes, by default one for each core.")] = None,
    address: Annotated[str | None, Option(metavar="HOST:PORT", help="A Ray cluster to search on.")] = None,
    timeout: Annotated[float, Option(help="Seconds for one match, compilation aside.")] = 60.0,
    no_compile: NoCompile = False,
    as_json: Json = False,
) -> None:
    """Search for a learner's worst adversary. Exits with 1 if its bound breaks or it forfeits."""
    with redirect_stdout(sys.stderr):
        done = arena.stress(
            game, learner, horizon, seconds, rounds=rounds, exact=exact, out=out, plot=plot,
            without=without or (), seed=seed, workers=workers, address=address, timeout=timeout,
            compile=not no_compile, progress=True,
        )  # fmt: skip
    for note in done.notes:
        print(note, file=sys.stderr)
    if as_json:
        _print_json(asdict(done))
    else:
        terminal.print_stress(done)
    if done.failure:
        raise arena.Forfeit(done.failure["reason"], done.failure["traceback"])
    if done.broken:
        raise arena.Forfeit(f"{done.learner} broke its declared bound.")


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
        _print_json(found)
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
        _print_json(asdict(done))
    else:
        terminal.print_solution(done)
    if done.reached is False:
        raise arena.Forfeit(f"After {done.iterations:,} iterations the gap is {done.gap:.3g}, above {gap:g}.")


@app.command()
def publish(folder: Annotated[str, Argument(metavar="DIR")] = "results", as_json: Json = False) -> None:
    """Rewrite DIR/site from the store."""
    paths = arena.publish(folder)
    if as_json:
        _print_json({"paths": paths})
    else:
        print(*paths, sep="\n")


@app.command("list")
def list_catalogue(
    which: Annotated[
        str | None, Argument(help="games, learners, adversaries, suites, a track or a name.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show the games, learners, adversaries and suites."""
    entries = arena.list(which)
    if as_json:
        _print_json(entries)
    else:
        terminal.print_catalogue(entries)


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except arena.InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except arena.Forfeit as forfeit:
        print(forfeit, *getattr(forfeit, "__notes__", ()), sep="\n", file=sys.stderr)
        sys.exit(1)
