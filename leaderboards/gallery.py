"""A board's figures, and a record by which a site keeps those that would come out the same."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from arena.leaderboards.board import Board
from arena.leaderboards.profiles import slug

RECORD = ".figures.json"


def figures(board: Board, mean_curves: pd.DataFrame, suffix: str) -> dict[str, bytes]:
    """By kind. One that would show nothing is left out."""
    from arena.leaderboards import plots, rates  # Matplotlib and seaborn take a second to import.

    curves = rates.rates if board.is_distance or board.is_self_play else plots.curves
    drawn = {
        "curves": curves(board, mean_curves, suffix),
        "heatmap": not board.is_self_play and plots.heatmap(board, suffix),
    }
    return {kind: image for kind, image in drawn.items() if image}


class Gallery:
    """The PNG files of the site in `folder`. Unless it is to `redraw`, it reuses those that are current."""

    def __init__(self, folder: Path, mean_curves: pd.DataFrame, redraw: bool) -> None:
        self._folder, self._curves, self._before = folder, mean_curves, {}
        self._record_path = folder.with_name(RECORD)  # Beside the site, which holds only what is public.
        self._record: dict[str, str] = {}
        """By board, a hash of what was drawn and of the files that came of it."""
        self.files: dict[str, bytes] = {}
        with suppress(OSError, ValueError, TypeError):
            self._before = {} if redraw else dict(json.loads(self._record_path.read_bytes()))

    def add(self, board: Board) -> list[str]:
        """Returns the names of the board's files."""
        stem, curves = slug(board.game), self._curves[self._curves.game == board.game]
        tables = (table.to_numpy().tolist() for table in (board.rows, board.cells))
        shown = [_drawing_code(), board.score, board.n_horizons, board.about.get("guides"), *tables]
        shown.append(pd.util.hash_pandas_object(curves, index=False).to_numpy().tobytes())
        paths = sorted(self._folder.glob(f"games/{stem}-*.png"))
        images = {f"games/{path.name}": path.read_bytes() for path in paths}
        if self._before.get(stem) != _digest(shown, images):
            images = {f"games/{stem}-{kind}.png": one for kind, one in figures(board, curves, "png").items()}
        self._record[stem] = _digest(shown, images)
        self.files |= images
        return list(images)

    def remember(self) -> None:
        self._record_path.write_text(json.dumps(self._record))


def _digest(shown: list[object], images: dict[str, bytes]) -> str:
    hashes = {name: hashlib.sha256(image).digest() for name, image in images.items()}
    return hashlib.sha256(ascii((shown, hashes)).encode()).hexdigest()


@cache
def _drawing_code() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).hexdigest() + version("matplotlib") + version("seaborn")
