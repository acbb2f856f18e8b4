"""Boards, solutions and the catalogue in the terminal."""

import math
from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

if TYPE_CHECKING:
    from arena.commands.solve import Solution
    from arena.commands.stressed import Stress
    from arena.commands.submit import Submitted
    from arena.leaderboards.display import Column, Display

_KEY = "Learner"
_PIPE_WIDTH, _MOST_ACTIONS = 300, 12


def console() -> Console:
    """One that prints users' text as it is, and does not squeeze tables that go to a file."""
    wide = None if Console().is_terminal else _PIPE_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=wide)


def _table(columns: "Sequence[Column]") -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(
            column.heading,
            justify="right" if column.numeric else "left",
            no_wrap=column.numeric,
            overflow="fold",
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*row)
    return table


def _width(columns: "Sequence[Column]") -> int:
    """Of their table, with two spaces between columns."""
    return sum(max(map(cell_len, [column.heading, *column.cells])) + 2 for column in columns) - 2


def print_board(board: "Display") -> None:
    out, columns = console(), board.columns
    out.print(f"\n{board.title}", style="bold")
    out.print(board.caption, end="\n\n")
    key = [column for column in columns if column.heading == _KEY]
    parts: list[list[Column]] = [[]]
    for column in columns:  # In a narrow terminal, later columns go into further tables.
        is_full = _width([*parts[-1], column]) > out.width
        if is_full and any(one.numeric for one in parts[-1]) and key[0] in parts[-1]:
            parts.append([*key])
        parts[-1].append(column)
    for count, part in enumerate(parts):
        out.print(*[""] * bool(count), _table(part))
    out.print()
    for note in board.notes:
        out.print(note, soft_wrap=not out.is_terminal)


def print_submitted(done: "Submitted") -> None:
    replaced = [f"This replaces {label}." for label in done.replaced]
    print(done.check, *replaced, *done.results.suite["notes"], sep="\n")
    about = {board.game: board.about["learners"] for board in done.results.boards}
    for row in done.rows:
        if "leader" in row:
            print("", *_placing(row, about[row["game"]][row["learner"]]["searched"]), sep="\n")
        else:
            print(f"On {row['game']}, {row['adversary']} is now the worst adversary of {_entry(row)}.")
    if not done.rows:
        print("It is no learner's worst adversary.")
    print_counts(done)


def print_counts(done: Any) -> None:
    print(f"\nPlayed {done.played:,} matches and reused {done.reused:,}; {done.failed:,} failed.")
    print(f"Open {done.paths[0]}")


def _entry(row: Mapping[str, Any]) -> str:
    return f"{row['learner']} ({row['worst']:.4g})"


def _placing(row: Mapping[str, Any], attacks: Mapping[str, Any]) -> list[str]:
    heading = f"{row['learner']} on {row['game']}"
    if not row["rank"]:
        return [f"{heading}: unranked. {row['reason']}"]
    noise = f", or {row['rank_low']} to {row['rank_high']} within the noise" * (
        row["rank_low"] < row["rank_high"]
    )
    lines = [f"Score: {row['worst']:.4g}" + f", against {row['adversary']}" * (row["adversary"] != "self")]
    lines += [f"That attack: {attacks[name]['about']}" for name in attacks if name == row["adversary"]]
    lines += [f"{side.capitalize()}: {_entry(row[side])}" for side in ("above", "below") if row[side]]
    if rival := row["leader"]:
        interval = "" if rival["low"] is None else f" [{rival['low']:+.4g}, {rival['high']:+.4g}]"
        who = f"the {'leader' if row['above'] else 'runner-up'}, {rival['learner']}"
        lines.append(f"Against {who}, paired by seed: {rival['difference']:+.4g}{interval}")
        wins = f"surely better on {len(rival['better_on'])} and worse on {len(rival['worse_on'])}"
        lines += [f"Of their {rival['adversaries']} shared adversaries, it is {wins}."] * (
            rival["adversaries"] > 1
        )
    lines += [f"It does impossibly well against {row['below_floor']}."] * bool(row["below_floor"])
    return [f"{heading}: rank {row['rank']} of {row['of']}{noise}", *(f"  {line}" for line in lines)]


def print_solution(done: "Solution") -> None:
    turns = "alternating" if done.alternate else "simultaneous"
    print(
        f"{done.learner} on {done.game}: {done.iterations:,} {turns} iterations, {done.averaging} averaging"
    )
    # Enough digits to show the gap, with the ends rounded outwards.
    digits = min(
        17, 6 + math.ceil(math.log10(1 + abs(done.value) / (done.gap or abs(done.value) * 1e-6 or 1)))
    )
    lower, upper = (
        Context(digits, way).create_decimal(end)
        for way, end in ((ROUND_FLOOR, done.lower), (ROUND_CEILING, done.upper))
    )
    print(f"Value: {done.value:z.{digits}g}, and surely in [{lower:zg}, {upper:zg}]")
    print(f"Duality gap: {done.gap:.3g} for the average, {done.last_gap:.3g} for the last iterate")
    print_strategies(done.row, done.column, done.names)
    print(f"Played {done.iterations / done.seconds:,.0f} iterations a second")


def _estimate(found: Mapping[str, Any]) -> str:
    if not (error := found["stderr"]):
        return f"{found['mean']:z.7g}"
    decimals = max(0, 1 - math.floor(math.log10(error)))
    return f"{found['mean']:z,.{decimals}f} ± {error:,.{decimals}f}"


def print_stress(done: "Stress") -> None:
    print(f"{done.learner} on {done.game}, {done.horizon:,} rounds")
    print(f"Worst adversary ({done.kind}): {done.adversary}")
    how = f"standard error, {done.seeds:,} fresh seeds" if done.seeds else "exact"
    print(f"Mean {done.score}: {_estimate(vars(done))} ({how})")
    for kind, found in done.kinds.items():
        if kind != done.kind:
            tie = ", within the noise of that" * (
                found["mean"] > done.mean and bool(found["stderr"] or done.stderr)
            )
            print(f"Worst {kind}: {_estimate(found)}{tie}. {found['adversary']}")
    if done.pool:
        print(f"Worst of the pool: {_estimate(done.pool)}, against {done.pool['adversary']}")
    if done.growth:
        steps = "; ".join(f"{_estimate(one)} at {one['horizon']:,}" for one in done.growth[1:])
        fit = done.exponent
        rate = f". The exponent is {fit['value']:z.2f} ± {fit['high'] - fit['value']:.2f}" if fit else ""
        print(f"Rescaled: {steps}{rate}")
    print(_bound_sentence(done.bound))
    if done.failure:
        print(f"It forfeits under this attack: {done.failure['attack']['about']}")
    print(*(f"Wrote {path}" for path in done.paths), *["--out FILE saves it."] * (not done.paths), sep="\n")


def _bound_sentence(bound: Mapping[str, Any] | None) -> str:
    if bound is None:
        return "It declares no bound."
    text = f"Declared bound: {bound['value']:.6g} ({bound['notion']})"
    if bound["status"] == "untested":
        return f"{text}. It covers none of these attacks."
    verdict = {"broken": "BROKEN", "held": "not broken", "suspected": "exceeded, but within the noise"}
    text += f", {verdict[bound['status']]}."
    return f"{text} The {bound['what']} under the closest {bound['kind']} attack is {bound['estimate']:.6g}."


def print_strategies(row: Any, column: Any, names: Any) -> None:
    """A short strategy whole, and of a long one its heaviest actions."""
    for side, weights, labels in zip(("Row", "Column"), (row, column), names or (None, None), strict=True):
        actions = list(range(len(weights)))
        if len(actions) > _MOST_ACTIONS:
            heavy = sorted((a for a in actions if weights[a] >= 5e-5), key=lambda a: -weights[a])
            actions = sorted(heavy[:_MOST_ACTIONS])
        parts = [
            f"{labels[a] if labels and labels[a].isprintable() and labels[a] else a}: {weights[a]:.4f}"
            for a in actions
        ]
        if others := len(weights) - len(actions):
            parts.append(f"{others:,} others: {max(1 - sum(weights[a] for a in actions), 0):.4f}")
        print(f"{side} strategy: {', '.join(parts)}")


def _signature(entry: dict[str, Any]) -> str:
    settings = ", ".join(f"{name}={default}" for name, default in entry["settings"].items())
    return f"{entry['name']}({settings})" if settings else str(entry["name"])


def print_catalogue(entries: list[dict[str, Any]]) -> None:
    out = console()
    if len({entry["name"] for entry in entries}) == 1:
        for entry in entries:
            out.print(_signature(entry), style="bold")
            out.print(entry["doc"])
            for setting, values in entry.get("pool", {}).items():
                out.print(f"In a suite, the bare name brings {setting}=grid{tuple(values)}.")
        return
    for role, group in groupby(entries, lambda entry: entry["role"]):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        table.add_column(role.capitalize(), overflow="fold", max_width=44)
        table.add_column("Kind" if role == "adversary" else "Tracks")
        table.add_column("Summary")
        for entry in group:
            table.add_row(
                _signature(entry), entry.get("kind") or ", ".join(entry["tracks"]), entry["summary"]
            )
        out.print(table, "")
    out.print("`arena list NAME` gives a player's rule, bound and source.")
