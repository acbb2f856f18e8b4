"""Draws a game, or a match on it, into a file."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.naming.games import NamedGame

FORMATS = ("png", "pdf", "svg")


def output_path(name: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111  Path.expanduser raises on an unknown user.
    if not path.parent.is_dir():
        raise InputError(f"There is no folder '{path.parent}' to write in.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write in the folder '{path.parent}'.")
    return path


def write_output(path: Path, content: bytes) -> None:
    """Whole or not at all."""
    draft = path.resolve().with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path.resolve())
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None


def image_path(plot: str | os.PathLike[str]) -> Path:
    if Path(plot).suffix[1:].lower() not in FORMATS:
        raise InputError(f"A picture's name must end in .png, .pdf or .svg, and '{plot}' does not.")
    return output_path(plot)


def picture_path(plot: str | os.PathLike[str] | None, game: NamedGame, of_match: bool = False) -> Path | None:
    """Whatever would stop the picture is refused here, before any work."""
    if plot is None:
        return None
    path = image_path(plot)
    if game.track.picture is None:
        raise InputError(f"Games of the {game.track.name} track are not drawn.")
    game.track.picture(game.game, *[None, None] * of_match)
    return path


def save_picture(path: Path, game: NamedGame, title: str, *match: Any) -> None:
    """`match` is some rounds and the tally at each."""
    from arena.leaderboards.regions import draw_cells
    from arena.leaderboards.scenes import draw_scene

    assert game.track.picture is not None
    drawn = game.track.picture(game.game, *match)
    draw: Any = draw_cells if "cells" in drawn else draw_scene
    write_output(path, draw(title, path.suffix[1:].lower(), **drawn))
