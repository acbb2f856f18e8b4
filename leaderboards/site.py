"""Writes the site: an index of tracks, a page for each game and learner, and the tables in each format."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from arena.leaderboards import formats, profiles
from arena.leaderboards.board import Board, leaderboard, speeds
from arena.leaderboards.display import BRIEF, HEADINGS, PACE, Display, display
from arena.leaderboards.gallery import Gallery
from arena.leaderboards.profiles import slug
from arena.leaderboards.summaries import summaries, summary_displays, theory_display

_OURS = re.compile(
    r"(games|learners|attacks)/\.?[a-z0-9-]*[0-9a-f]{8}(\.html|\.json|-curves\.png|-heatmap\.png)(\.part)?"
)


def write_site(
    folder: Path, boards: list[Board], mean_curves: pd.DataFrame, suite: Mapping[str, Any], redraw: bool
) -> list[Path]:
    """`suite` has the `notes`, the `versions` to name, and the `seed` and `compile` that commands need."""
    table, pages = leaderboard(boards), _Pages(boards, suite)
    shown = pages.tables()
    documents = {
        "index.html": pages.index(),
        "leaderboard.md": formats.to_markdown(shown, suite["notes"]),
        "leaderboard.tex": formats.to_latex(shown, suite["notes"]),
        "leaderboard.csv": formats.to_csv(table),
        "leaderboard.json": formats.to_json(table),
        "summary.csv": formats.to_csv(summaries(boards)),
        "speed.csv": formats.to_csv(speeds(boards)),
    }
    gallery = Gallery(folder, mean_curves, redraw)
    for board in boards:
        documents[f"games/{slug(board.game)}.html"] = pages.game(board, gallery.add(board))
        for learner, known in board.about["learners"].items():
            for adversary, attack in known["searched"].items():
                documents[profiles.attack_file(board, learner, adversary)] = json.dumps(attack) + "\n"
    documents |= pages.learners()
    files = {name: text.encode(errors="replace") for name, text in documents.items()} | gallery.files
    _replace(folder, files)
    gallery.remember()
    return [folder / name for name in files]


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """All is written before anything is replaced, and the index last. Others' files are left alone."""
    drafts = {folder / name: (folder / name).with_name(f".{Path(name).name}.part") for name in files}
    try:
        for draft, content in zip(drafts.values(), files.values(), strict=True):
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content)
        for path, draft in reversed(drafts.items()):
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    for path in folder.glob("*/*"):
        if _OURS.fullmatch(path.relative_to(folder).as_posix()) and path not in drafts:
            path.unlink()


class _Pages:
    def __init__(self, boards: list[Board], suite: Mapping[str, Any]) -> None:
        self._boards, self._suite = boards, suite
        self._tracks: dict[str, list[Board]] = defaultdict(list)
        for board in boards:
            self._tracks[board.track].append(board)
        self._timed = {board.game: display(board, timed=True) for board in boards}
        self._theory, self._summaries = theory_display(boards), summary_displays(boards)

    def _untimed(self, board: Board) -> Display:
        return self._timed[board.game].only(set(HEADINGS) - {PACE})

    def tables(self) -> list[Display]:
        """All that the documents hold."""
        return [*filter(None, [self._theory]), *self._summaries.values(), *map(self._untimed, self._boards)]

    def _render(self, page: str, root: str, **values: Any) -> str:
        return formats.render(f"{page}.html", root=root, slug=slug, suite=self._suite, **values)

    def index(self) -> str:
        tracks = {
            track: [self._timed[one.game].only(BRIEF) for one in boards]
            for track, boards in self._tracks.items()
        }
        return self._render(
            "index",
            "",
            tracks=tracks,
            summaries=self._summaries,
            theory=self._theory,
        )

    def game(self, board: Board, images: list[str]) -> str:
        ranked = board.rows.dropna(subset="worst").learner
        commands = {learner: profiles.command(board, learner, dict(self._suite)) for learner in ranked}
        return self._render(
            "game", "../", board=board, table=self._timed[board.game], images=images, commands=commands
        )

    def learners(self) -> dict[str, str]:
        pages = {}
        for track, boards in self._tracks.items():
            sections, known = defaultdict(list), {}
            for board in boards:
                whole = self._untimed(board)
                for at, row in enumerate(board.records):
                    known[row.learner] = about = board.about["learners"][row.learner]
                    is_ranked = pd.notna(row.worst)
                    sections[row.learner].append(
                        {
                            "game": board.game,
                            "row": whole.row(at),
                            "reason": row.reason,
                            "chart": is_ranked and profiles.growth_chart(board, row.learner),
                            "cells": is_ranked
                            and not board.is_self_play
                            and profiles.by_adversary(board, row.learner),
                            "command": is_ranked and profiles.command(board, row.learner, dict(self._suite)),
                            "attacks": [
                                (name, attack["about"], profiles.attack_file(board, row.learner, name))
                                for name, attack in about["searched"].items()
                            ],
                        }
                    )
            for learner, parts in sections.items():
                pages[f"learners/{slug(track, learner)}.html"] = self._render(
                    "learner",
                    "../",
                    learner=learner,
                    track=track,
                    known=known[learner],
                    sections=parts,
                    size=profiles,
                )
        return pages
