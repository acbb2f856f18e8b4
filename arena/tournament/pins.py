"""Holds a folder's boards to the pool and the code that they were played with."""

from typing import Any

from arena.environment import versions
from arena.errors import InputError
from arena.tournament.ledger import SIDES, Ledger
from arena.tournament.plan import Board, Plan
from arena.tournament.resolved import is_installed
from arena.tournament.searches import search_code


def hold(plan: Plan, previous: Ledger, own_files_too: bool) -> None:
    """Leave out what an upgrade has added to the same lists, and refuse what it has changed.

    With `own_files_too`, the suite is the folder's own, and an edit to a user's file is refused too.
    """
    was, now = previous.suite["versions"], versions()
    upgraded = was["regret-arena"] != now["regret-arena"]
    if was["referee"] != now["referee"]:
        raise _refusal("The referee", previous)
    if plan.suite.search and previous.suite["search_code"] not in ("", search_code()):
        raise _refusal("The search", previous)
    written = plan.suite.written()
    same = {
        key: written.get(key) == previous.suite["written"].get(key)
        for key in ("games", "tracks", *SIDES.values())
    }
    same |= dict.fromkeys(("games", *SIDES.values()), True) if own_files_too else {}
    for board in list(plan.boards):
        if (before := previous.boards.get(board.title)) is None:
            if upgraded and all(same.values()):
                plan.boards.remove(board)
                plan.note(
                    f"{board.title} is new since this folder was played. `arena run --upgrade` adds it."
                )
        elif before["key"] == board.game.key:
            for side in SIDES.values():
                if getattr(plan.suite, side):
                    _hold_side(
                        plan, board, side, before, previous, same[side] and same["games"], own_files_too
                    )
        elif upgraded or own_files_too:
            raise _refusal(f"The game {board.title}", previous)


def _hold_side(
    plan: Plan,
    board: Board,
    side: str,
    before: dict[str, Any],
    previous: Ledger,
    same_list: bool,
    own_too: bool,
) -> None:
    entrants = getattr(board, side)
    for entrant in list(entrants):
        if (known := before[side].get(entrant.label)) is None:
            if same_list and is_installed(entrant) and entrant not in plan.submitted:
                entrants.remove(entrant)
                plan.note(
                    f"{entrant.label} is new since this folder was played. `arena run --upgrade` adds it."
                )
        elif known["key"] != entrant.key and (own_too or (known["installed"] and is_installed(entrant))):
            raise _refusal(entrant.label, previous)
    labels = {entrant.label for entrant in entrants}
    for label, known in before[side].items():
        if label not in labels and (own_too or (same_list and known["installed"])):
            raise _refusal(label, previous, "cannot be loaded from the suite. It was merged in, or has gone")


def _refusal(what: str, previous: Ledger, how: str = "has changed") -> InputError:
    was, now = previous.suite["versions"], versions()
    changes = ", ".join(f"{name} {was[name]}, now {now[name]}" for name in now if was.get(name) != now[name])
    return InputError(
        f"{what} {how} since this folder's boards were played{f' ({changes})' * bool(changes)}. "
        "To keep them, undo that or use another folder. To replay what changed, use `arena run --upgrade`."
    )
