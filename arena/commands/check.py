"""`arena check`: tests a player against the contract."""

import html
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.checks.examination import Finding
from arena.checks.isolation import Checkup
from arena.commands.progress import waiting
from arena.commands.suites import STANDARD_SUITE, choose_suite
from arena.errors import InputError
from arena.naming.catalogue import tracks_of
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame, every_game, resolve_games
from arena.naming.players import resolve_players, roles_of
from arena.tournament.suite import make_suite
from arena.tracks import all_tracks

HORIZON = 500


@dataclass(frozen=True)
class Check:
    """True if nothing failed, so a test can be `assert arena.check(MyLearner)`."""

    findings: dict[str, list[Finding]]
    """By player."""

    @property
    def passed(self) -> bool:
        return all(one.status != "failed" for findings in self.findings.values() for one in findings)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        lines = []
        for label, findings in self.findings.items():
            lines.append(label)
            for one in findings:
                lines.append(
                    f"  {'FAILED' if one.status == 'failed' else one.status:<7}{one.check:<9} {one.detail}"
                )
                lines += [f"    {line}" for line in one.traceback.splitlines()]
        return "\n".join(lines)

    def __repr__(self) -> str:
        failed = [
            f"{label}: {one.detail}"
            for label, each in self.findings.items()
            for one in each
            if one.status == "failed"
        ]
        return f"<Check {'failed. ' + ' '.join(failed) if failed else 'passed'}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


def check(player: Any, game: Any = None, horizon: float | None = None, *, progress: bool = False) -> Check:
    """Test each learner and adversary that a spec names.

    The `game`, or list of games, is by default two for each of the player's tracks. The horizon is 500.
    """
    keys = {"games": game, "horizons": horizon}
    suite = make_suite({key: value for key, value in keys.items() if value is not None})
    players = []
    for entrant in players_named(player):
        shape = (entrant.role == "adversary" and entrant.cls.data_shape(**entrant.arguments())) or {}
        specs = suite.games if game is not None else _usual_games()
        games = [one for spec in specs for one in resolve_games(spec, Path.cwd(), shape)]
        tracks = [name for name in tracks_of(entrant.cls) if game is not None or not all_tracks()[name].seats]
        games = [
            one
            for one in games
            if one.track.name in tracks or (game is not None and one.track.view(one.game, entrant.cls))
        ]
        players += [(entrant, games)] * bool(games)
        horizon = min(HORIZON, shape["horizon"]) if shape and horizon is None else horizon
    if not players:
        raise InputError(f"{player} cannot play {game or 'any built-in game'}.")
    return check_entrants(
        players, progress, int(horizon) if horizon else None, every_game_given=game is not None
    )


def _usual_games() -> list[Any]:
    """The standard suite's first, and then the others, for a player that declines those."""
    return [entry.game for entry in choose_suite(STANDARD_SUITE, {}).suite.entries] + every_game(
        with_self_play=False
    )


def players_named(player: Any) -> list[Entrant]:
    return [one for role in roles_of(player, Path.cwd()) for one in resolve_players(player, role, Path.cwd())]


def check_entrants(
    players: list[tuple[Entrant, list[NamedGame]]],
    progress: bool,
    horizon: int | None = None,
    every_game_given: bool = False,
) -> Check:
    findings: dict[str, list[Finding]] = {}
    horizon = horizon or HORIZON
    with waiting(progress, "Checking", None):
        for entrant, games in players:
            label = (
                f"{entrant.label} ({tracks_of(entrant.cls)[0]})"
                if entrant.label in findings
                else entrant.label
            )
            findings[label] = Checkup(entrant, games, horizon, every_game_given).findings()
    return Check(findings)
