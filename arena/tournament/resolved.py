"""A plan as a document: every list and grid written out, with content keys, classes and versions."""

import inspect
from collections.abc import Mapping
from typing import Any

from arena.environment import versions
from arena.naming.catalogue import catalogue
from arena.naming.entrants import Entrant
from arena.tournament.plan import Board, Cell, Plan
from arena.tournament.searches import search_code

Declared = Mapping[tuple[str, Entrant], Any]
"""By board and learner, the bound at each horizon."""


def resolved(plan: Plan, cells: list[Cell], declared: Declared) -> dict[str, Any]:
    searched: dict[tuple[str, Entrant], dict[str, Any]] = {}
    for cell in cells:
        if cell.attack and cell.pairing.horizon == plan.board(cell.board).horizons[-1]:
            searched.setdefault((cell.board, cell.pairing.learner), {})[cell.pairing.opponent] = cell.attack
    boards = [
        {
            **_game(board),
            "learners": {
                one.label: _player(one)
                | {
                    "bounds": declared.get((board.title, one), {}),
                    "searched": searched.get((board.title, one), {}),
                }
                for one in board.learners
            },
            "adversaries": {
                one.label: _player(one) | {"least_mean": _least_mean(board, one)} for one in board.adversaries
            },
        }
        for board in plan.boards
    ]
    suite = plan.suite
    return {
        **suite.model_dump(include={"seed", "seeds", "timeout", "memory"}),
        "max_seeds": suite.most_seeds,
        "search": suite.search_matches,
        "search_code": search_code() if suite.search else "",
        "compile": cells[0].pairing.compiling,
        "written": suite.written(),
        "folder": str(plan.folder),
        "boards": boards,
        "notes": plan.notes,
        "versions": versions(),
        "other_versions": [],
    }


def _game(board: Board) -> dict[str, Any]:
    game, track, horizon = board.game.game, board.game.track, board.horizons[-1]
    found = track.inspect(game, None) if track.inspect else {}
    geometry: dict[str, Any] = {
        name: found[name] for name in ("class", "headline", "summary", "guides") if name in found
    }
    minimax = None if board.is_recorded else track.minimax(game, horizon)
    return {
        "game": board.title,
        "spec": board.game.spec,
        "key": board.game.key,
        "horizons": board.horizons,
        **geometry,
        "minimax": minimax and minimax._asdict(),
        "scale": board.entry.scale
        or (None if board.is_recorded else track.scale(game, horizon, found.get("class"))),
        "rates": board.entry.rates,
    }


def _player(entrant: Entrant) -> dict[str, Any]:
    return {
        "key": entrant.key,
        "spec": entrant.spec,
        "installed": is_installed(entrant),
        "author": entrant.author,
        "about": inspect.cleandoc(entrant.cls.__doc__ or "").encode(errors="replace").decode(),
    }


def is_installed(entrant: Entrant) -> bool:
    """Whether only an upgrade can change it."""
    return entrant.cls in catalogue() and not entrant.folder


def _least_mean(board: Board, adversary: Entrant) -> float | None:
    with adversary.active():
        least = adversary.cls.least_mean(board.game.game, board.horizons[-1])
    return None if least is None else float(least)
