"""The commands that write and test one player."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import arena
from arena.commands.shell import terminal
from arena.commands.shell.app import Address, Json, NoCompile, app, print_json


@app.command()
def new(
    track: Annotated[str, Argument(help="Such as experts or bandit.")],
    name: Annotated[str, Argument(help="It writes NAME.py.")],
    adversary: Annotated[bool, Option("--adversary", help="Write an adversary, and not a learner.")] = False,
    as_json: Json = False,
) -> None:
    """Write a working player to start from."""
    path = arena.new(track, name, adversary=adversary)
    if as_json:
        print_json({"path": path})
    else:
        print(f"Wrote {path}\nEdit it, then try `arena check` and `arena submit` on it.")


@app.command()
def check(
    player: Annotated[str, Argument(help="A learner or an adversary, such as mine.py.")],
    game: Annotated[
        list[str] | None, Option(metavar="SPEC", help="Repeatable. By default, two of its track.")
    ] = None,
    horizon: Annotated[float | None, Option(metavar="T", help="By default 500.")] = None,
    as_json: Json = False,
) -> None:
    """Test a player's moves, repeatability, state, bound, speed and compilation."""
    with redirect_stdout(sys.stderr):
        done = arena.check(player, game or None, horizon, progress=True)
    if as_json:
        findings = [
            {"player": label, **one._asdict()} for label, each in done.findings.items() for one in each
        ]
        print_json({"passed": done.passed, "findings": findings})
    else:
        print(done)
    if not done:
        raise arena.Forfeit("A check failed.")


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
        print_json({name: value for name, value in asdict(done).items() if name not in details})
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
    address: Address = None,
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
        print_json(asdict(done))
    else:
        terminal.print_stress(done)
    if done.failure:
        raise arena.Forfeit(done.failure["reason"], done.failure["traceback"])
    if done.broken:
        raise arena.Forfeit(f"{done.learner} broke its declared bound.")
