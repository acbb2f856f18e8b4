"""`arena publish`: rewrites a results folder's site from its store."""

import json
import os
from pathlib import Path
from typing import Any

from arena.commands.folders import exclusive, folder_path
from arena.commands.load import Results, load
from arena.commands.pictures import write_output
from arena.environment import versions
from arena.errors import InputError
from arena.leaderboards.site import write_site
from arena.tournament.store import read_ledger


def publish(folder: str | os.PathLike[str]) -> list[Path]:
    """Write `folder/site`, and return the paths of its files, the page first. Nothing is played."""
    read_ledger(place := folder_path(folder))
    with exclusive(place):
        return write_outputs(load(place), redraw=True)


def write_outputs(results: Results, redraw: bool = False) -> list[Path]:
    suite = results.suite
    try:
        # The resolved suite holds the root seed, so it stays outside the site.
        write_output(results.folder / "suite.resolved.json", f"{json.dumps(suite, indent=1)}\n".encode())
        shown = {key: suite[key] for key in ("notes", "seed", "compile")} | {"versions": _versions(suite)}
        return write_site(results.folder / "site", results.boards, results.mean_curves, shown, redraw)
    except OSError as error:
        raise InputError(f"Cannot write the site in '{results.folder}': {error.strerror}.") from None


def _versions(suite: dict[str, Any]) -> list[str]:
    def listed(found: dict[str, str]) -> str:
        return ", ".join(f"{name} {version}" for name, version in found.items())

    lines = [
        f"Played with {listed(suite['versions'])}." + f" The suite is {suite['name']}." * bool(suite["name"])
    ]
    lines += [f"Some matches may have been played with {listed(other)}." for other in suite["other_versions"]]
    if (now := versions()["regret-arena"]) != suite["versions"]["regret-arena"]:
        lines.append(f"Ranked with regret-arena {now}.")
    return lines
