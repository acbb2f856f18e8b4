"""From a suite's list of specs to distinct entrants with distinct labels."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.naming.catalogue import catalogue, every_player, tracks_open_to
from arena.naming.entrants import Entrant
from arena.naming.players import resolve_players
from arena.tournament.suite import means_all


class Roster(NamedTuple):
    entrants: list[Entrant]
    written: list[list[Entrant]]
    """For each spec other than `all`, the entrants that it stands for."""


def make_roster(
    items: list[Any], role: str, folder: Path, pooled: bool, submitted: Sequence[Entrant] = ()
) -> Roster:
    """A submission keeps its label, and stands for any listed player with the same label and key."""
    distinct: dict[tuple[str, str], Entrant] = {}
    written = []
    for item in items:
        specs = every_player(role) if means_all(item) else [item]
        found = [entrant for spec in specs for entrant in resolve_players(spec, role, folder, pooled)]
        group = [distinct.setdefault((entrant.name, entrant.key), entrant) for entrant in found]
        if not means_all(item):
            written.append(group)
    twins = {(one.label, one.key): one for one in submitted}
    entrants = [one for one in distinct.values() if (one.label, one.key) not in twins]
    _tell_apart(entrants, submitted)
    return Roster(
        [*entrants, *submitted],
        [[twins.get((one.label, one.key), one) for one in group] for group in written],
    )


def _tell_apart(entrants: list[Entrant], fixed: Sequence[Entrant]) -> None:
    """Labels hold no paths, so two may be equal. Add their folders, and failing that, numbers."""
    counts = Counter(place for entrant in entrants for place in _places(entrant))
    for entrant in entrants:
        if entrant.folder and any(counts[place] > 1 for place in _places(entrant)):
            entrant.label += f" in {entrant.folder.name}"
    seen = Counter(place for entrant in fixed for place in _places(entrant))
    for entrant in sorted(entrants, key=lambda entrant: entrant.cls not in catalogue()):
        seen.update(places := _places(entrant))
        if (count := max(seen[place] for place in places)) > 1:
            entrant.label += f" #{count}"


def _places(entrant: Entrant) -> list[tuple[str, str]]:
    """Classes of different tracks may share a label."""
    return [(entrant.label, track) for track in tracks_open_to(entrant.cls)]
