"""The learner under attack, with its game and its seeds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from arena.attacks.script import Attack
from arena.errors import InputError
from arena.fingerprint import digest
from arena.naming.catalogue import every_player
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame
from arena.naming.players import attack_entrants, resolve_players
from arena.naming.settings import BEFORE_SETTINGS, defaults
from arena.naming.specs import format_spec
from arena.players import is_built_in
from arena.referee.pairing import Pairing

MOST_CHOICES = 1000
"""Actions, outcomes or coordinates."""
SET_UP_ROUNDS = 100
"""A match is charged at least this much."""


@dataclass(frozen=True)
class Subject:
    game: NamedGame
    learner: Entrant
    horizon: int
    root_seed: int
    compiling: bool = True
    as_ranked: bool = False
    """Whether it is for a board, where informed attacks do not count and a distance is taken late."""

    def __post_init__(self) -> None:
        if (size := max(self.game.track.sizes(self.game.game)[:2])) > MOST_CHOICES:
            raise InputError(
                f"A search takes up to {MOST_CHOICES:,} actions or coordinates. This game has {size:,}."
            )

    def pairing(self, adversary: Entrant) -> Pairing:
        return Pairing(self.game, self.learner, adversary, self.horizon, self.root_seed, self.compiling)

    def reseeded(self, purpose: object) -> "Subject":
        """With seeds that nothing else plays."""
        return replace(self, root_seed=int(digest(self.root_seed, purpose), 16))

    def entrant(self, attack: Attack, label: str = "the attack") -> Entrant:
        return next(one for one in attack_entrants(attack, label) if self.game.track.admits(one.cls))

    def pool(self, without: Iterable[str] = ()) -> list[Attack]:
        """The track's built-in adversaries, with their numeric defaults written out so that they can vary."""
        track, attacks = self.game.track, []
        for cls in every_player("adversary"):
            if is_built_in(cls) and track.admits(cls) and cls.name not in without:
                standard = defaults(cls.__init__, BEFORE_SETTINGS).items()
                numbers = {name: value for name, value in standard if type(value) in (int, float)}
                for one in resolve_players(cls, "adversary", Path(), pooled=True):
                    spec = format_spec(cls.name, numbers | one.arguments())
                    attacks.append(Attack(track.moves(self.game.game).plays, self.horizon, spec=spec))
        return attacks
