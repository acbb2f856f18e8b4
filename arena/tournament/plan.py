"""From a suite to its boards and pairings. All bad input is found here, before anything is played."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.naming.catalogue import catalogue, tracks_of, tracks_open_to
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame, every_game, resolve_games
from arena.naming.players import resolve_players
from arena.referee.pairing import Pairing
from arena.tournament.ledger import SIDES
from arena.tournament.roster import Roster, make_roster
from arena.tournament.suite import GameEntry, Suite, means_all
from arena.tracks import all_tracks

BASELINE = "uniform"
MAX_PAIRINGS, MAX_MATCHES = 1_000_000, 100_000_000


class NothingFits(InputError):
    pass


@dataclass(frozen=True)
class Board:
    """A game with the pool of adversaries, or with one replay of recorded data."""

    title: str
    game: NamedGame
    horizons: list[int]
    learners: list[Entrant]
    adversaries: list[Entrant]
    """Empty for self-play."""
    is_recorded: bool
    entry: GameEntry


@dataclass(frozen=True)
class Cell:
    board: str
    pairing: Pairing
    entered: bool
    """False for the baseline, when the suite does not list it."""
    baseline: bool
    attack: dict[str, Any] | None = None
    """The document of an adversary that was searched for this learner."""


class _Field(NamedTuple):
    """Who may play the games of one entry."""

    entry: GameEntry
    learners: list[Entrant]
    adversaries: list[Entrant]
    horizons: list[int] | None


class Plan:
    """Paths are relative to `folder`. If `pooled`, a bare adversary brings its recommended settings.

    `submitted` players join every board that they fit. In a `strict` list, a misfit is an error.
    """

    def __init__(
        self,
        suite: Suite,
        folder: Path,
        pooled: bool = True,
        submitted: Sequence[Entrant] = (),
        strict: Collection[str] = ("learners", "adversaries"),
    ) -> None:
        self.suite, self.folder, self.submitted = suite, folder, list(submitted)
        self.boards: list[Board] = []
        self.notes: list[str] = []
        self._misfits: dict[Entrant, str] = {}
        self._shapes: dict[Entrant, dict[str, int] | None] = {}
        self._rosters: list[Roster] = []
        self._pooled, self._strict = pooled, strict
        learners, adversaries = (
            self._roster(suite.learners, "learner"),
            self._roster(suite.adversaries, "adversary"),
        )
        for entry in suite.entries:
            field = _Field(
                entry,
                self._roster(entry.learners, "learner") if entry.learners else learners,
                self._roster(entry.adversaries, "adversary") if entry.adversaries else adversaries,
                entry.horizons or suite.horizons,
            )
            # A suite that picks its adversaries gets self-play only where it names the game.
            every = every_game(with_self_play=any(map(means_all, suite.adversaries)))
            for spec in every if means_all(entry.game) else [entry.game]:
                self._add_games(spec, field, is_named=not means_all(entry.game))
        self._explain_absences([group for roster in self._rosters for group in roster.written])

    def board(self, title: str) -> Board:
        return next(board for board in self.boards if board.title == title)

    def _roster(self, items: list[Any], role: str) -> list[Entrant]:
        joining = [one for one in self.submitted if one.role == role]
        roster = make_roster(items, role, self.folder, self._pooled, joining)
        self._rosters.append(roster if SIDES[role] in self._strict else roster._replace(written=[]))
        return roster.entrants

    def _games(self, spec: Any, implied: dict[str, int] | None = None) -> list[NamedGame]:
        games = resolve_games(spec, self.folder, implied)
        return [game for game in games if game.track.name in (self.suite.tracks or all_tracks())]

    def _add_games(self, spec: Any, field: _Field, is_named: bool) -> None:
        games = self._games(spec)
        admitted = [one for one in field.adversaries if any(game.track.admits(one.cls) for game in games)]
        for one in admitted:  # Data is read only for a game that its adversary could play.
            if one not in self._shapes:
                self._shapes[one] = _data_shape(one)
        pool = [one for one in field.adversaries if not self._shapes.get(one)]
        for game in games:
            self._add(game.label, game, field._replace(adversaries=pool))
        recorded = [one for one in admitted if self._shapes[one]]
        files = Counter(one.data_name for one in recorded)
        for one in recorded:
            # Recorded costs mean nothing without their own decision set.
            if (shape := self._shapes[one]) and (is_named or "dimension" not in shape):
                data = one.data_name if files[one.data_name] == 1 else one.label
                self._add_recorded(spec, field._replace(adversaries=[one]), data, shape)

    def _add(self, title: str, game: NamedGame, field: _Field) -> None:
        learners, adversaries = self._fitting(field.learners, game), self._fitting(field.adversaries, game)
        twin = next((board for board in self.boards if board.title == title), None)
        if twin and twin.game.key != game.key:
            raise InputError(f"Two different games are both called {title}. Rename one of their files.")
        if learners and (game.track.seats or set(adversaries) - set(self.submitted)) and not twin:
            horizons, is_recorded = (
                field.horizons or game.track.horizons,
                any(map(self._shapes.get, adversaries)),
            )
            self.boards.append(
                Board(title, game, sorted(set(horizons)), learners, adversaries, is_recorded, field.entry)
            )

    def _fitting(self, entrants: list[Entrant], game: NamedGame) -> list[Entrant]:
        fitting = []
        for entrant in entrants:
            if game.track.view(game.game, entrant.cls):
                fitting += [entrant] * (game.track.name in tracks_open_to(entrant.cls))
            elif game.track.seats and entrant.role == "adversary":
                self._misfits[entrant] = (
                    f"{game.label} is played by two copies of the learner, so {entrant.label} cannot play it."
                )
            else:
                base, adapter = getattr(game.track, entrant.role).__name__, game.track.adapter
                needs = f", which needs an arena.{base}"
                homes = tracks_of(entrant.cls)
                also = f", and for {adapter.covers}" if adapter and game.track.adapts(entrant.cls) else ""
                self._misfits[entrant] = (
                    f"{entrant.label} is for the {' and '.join(homes)} track{'s' * (len(homes) > 1)}{also}. "
                    f"It cannot play {game.label}{'' if entrant.cls.tracks else needs}."
                )
        return fitting

    def _add_recorded(self, spec: Any, field: _Field, data: str, shape: dict[str, int]) -> None:
        (adversary,) = field.adversaries
        needs = {setting: size for setting, size in shape.items() if setting != "horizon"}
        horizons = field.horizons or [shape["horizon"]]
        rounds, longest = shape["horizon"], max(horizons)
        for game in self._games(spec, needs):
            if any(getattr(game.game, setting, None) != size for setting, size in needs.items()):
                needed = ", ".join(f"{setting}={size}" for setting, size in needs.items())
                self._misfits[adversary] = (
                    f"{data} needs a game with {needed}, so it cannot play {game.label}."
                )
            elif longest > rounds:
                raise InputError(f"{data} has {rounds:,} rounds, fewer than the horizon {longest:,}.")
            else:
                self._add(f"{game.label} on {data}", game, field._replace(horizons=horizons))
                if longest < rounds:
                    self.note(f"Only the first {longest:,} of the {rounds:,} rounds of {data} are played.")

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _explain_absences(self, written: list[list[Entrant]]) -> None:
        """A spec that fits no game is an error. Where only some of its entrants do not, it is a note."""
        placed = {entrant for board in self.boards for entrant in board.learners + board.adversaries}
        for group in written:
            reasons = [self._misfits[one] for one in group if one not in placed and one in self._misfits]
            if len(reasons) == len(group):
                raise InputError(
                    next((self._misfits[one] for one in group if self._shapes.get(one)), reasons[0])
                )
            # A name may stand for a class on each of several tracks, and then one that fits is enough.
            namesakes = {one.name for one in group if one in placed and one.cls in catalogue()}
            for one in group:
                if one not in placed and one in self._misfits and one.name not in namesakes:
                    self.note(self._misfits[one])
        if not self.boards:
            raise NothingFits(
                "No game of the suite fits both one of its learners and one of its adversaries."
            )

    def cells(self, compiling: bool) -> list[Cell]:
        """Every pairing. The baseline plays on each board, whether or not the suite lists it."""
        count = sum(
            len(one.horizons) * max(len(one.adversaries), 1) * len(one.learners) for one in self.boards
        )
        if count > MAX_PAIRINGS or count * self.suite.seeds > MAX_MATCHES:
            raise InputError(
                f"The suite has {count:,} pairings and {count * self.suite.seeds:,} matches. "
                f"The limits are {MAX_PAIRINGS:,} and {MAX_MATCHES:,}."
            )
        baselines = {one.key: one for one in resolve_players(BASELINE, "learner", self.folder)}
        for key, baseline in baselines.items():
            if any(
                one.label == baseline.label and one.key != key
                for board in self.boards
                for one in board.learners
            ):
                baseline.label += " (built-in)"
        cells = []
        for board in self.boards:
            entered = {learner.key for learner in board.learners}
            unlisted = [one for key, one in baselines.items() if key not in entered]
            learners = board.learners + [one for one in unlisted if board.game.track.admits(one.cls)]
            opponents: list[Entrant | None] = [*board.adversaries] or [None]
            for horizon, adversary, learner in product(board.horizons, opponents, learners):
                pairing = Pairing(
                    board.game, learner, adversary or learner, horizon, self.suite.seed, compiling
                )
                cells.append(Cell(board.title, pairing, learner.key in entered, learner.key in baselines))
        return cells


def _data_shape(adversary: Entrant) -> dict[str, int] | None:
    with adversary.active():
        shape: dict[str, int] | None = adversary.cls.data_shape(**adversary.arguments())
    return shape
