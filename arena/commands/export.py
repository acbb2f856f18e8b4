"""`arena export`: tables and figures of chosen games and learners, for a paper."""

import os
from collections.abc import Sequence
from pathlib import Path

from arena.commands.folders import folder_path
from arena.commands.load import listed, load
from arena.commands.pictures import write_output
from arena.errors import InputError, suggestion
from arena.leaderboards.display import BRIEF, HEADINGS
from arena.leaderboards.paper import paper_files


def export(
    folder: str | os.PathLike[str] = "results",
    out: str | os.PathLike[str] = "paper",
    *,
    games: Sequence[str] | None = None,
    learners: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
) -> list[Path]:
    """Write booktabs fragments, and figures as PDF and PNG. `games` may name tracks."""
    results, known = load(folder).only(games, learners), {heading.lower(): heading for heading in HEADINGS}
    for column in listed(columns):
        if column.lower() not in known:
            raise InputError(f"There is no column '{column}'. {suggestion(column, known)}")
    headings = ["Learner", *(known[column.lower()] for column in listed(columns))] if columns else BRIEF
    files, target = paper_files(results.boards, results.mean_curves, headings), folder_path(out)
    for name in files:
        if (
            name.endswith(".tex")
            and (target / name).is_file()
            and not (target / name).read_bytes().startswith(files[name][:40])
        ):
            raise InputError(f"'{target / name}' was not written by this command, so it is not replaced.")
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to the folder '{target}': {error.strerror}.") from None
    for name, content in files.items():
        write_output(target / name, content)
    return [target / name for name in files]
