"""Plays attacks against one learner, all on the same seeds."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.attacks.players import class_for
from arena.attacks.script import Attack
from arena.errors import InputError
from arena.naming.catalogue import named
from arena.naming.entrants import Entrant
from arena.naming.settings import check_values
from arena.naming.specs import parse
from arena.players import Kind, Vector, is_built_in, kind_of
from arena.referee.outcomes import DECLINED, FAILURES, OK, TIMEOUT, Outcome, sentence
from arena.referee.referee import Referee
from arena.referee.table import Trace
from arena.search.budget import Meter
from arena.search.subject import SET_UP_ROUNDS, Subject


class Failure(NamedTuple):
    """An attack under which the learner forfeited."""

    attack: Attack
    outcome: Outcome


class Trials:
    def __init__(self, subject: Subject, referee: Referee, meter: Meter) -> None:
        self.subject, self.referee, self.meter = subject, referee, meter
        self.track, self.moves = subject.game.track, subject.game.track.moves(subject.game.game)
        self.failure: Failure | None = None
        self.matches, self.hides_coins = 0, False
        self._entrants: dict[type, Entrant] = {}
        late = 2 * self.track.checkpoints(subject.horizon) >= subject.horizon
        self._scored = (
            late if subject.as_ranked and self.track.score.endswith("distance") else slice(-1, None)
        )

    @property
    def halted(self) -> bool:
        """After a timeout, nothing more is played."""
        return self.failure is not None and self.failure.outcome.status == TIMEOUT

    def class_of(self, attack: Attack) -> Any:
        if not attack.spec:
            return class_for(attack)
        return next(filter(self.track.admits, named(attack.spec.partition("(")[0], "adversary")))

    def kind(self, attack: Attack) -> Kind:
        return kind_of(self.class_of(attack))

    def values(self, attack: Attack, seeds: Iterable[int]) -> Vector | None:
        """None if the two cannot meet, or if the learner fails."""
        try:
            adversary, seeds = self._entrant(attack), list(seeds)
        except InputError:  # A setting out of its range.
            return None
        curves = [np.frombuffer(outcome.curve) for outcome in self.outcomes(attack, adversary, seeds)]
        return (
            np.array([curve[self._scored].max() for curve in curves]) if len(curves) == len(seeds) else None
        )

    def outcomes(self, attack: Attack, adversary: Entrant, seeds: Iterable[int]) -> Iterator[Outcome]:
        """Up to the first match that does not finish."""
        if self.halted or (self.hides_coins and kind_of(adversary.cls) == "informed"):
            return
        with closing(
            self.referee.play(self.subject.pairing(adversary), seeds, isinstance(seeds, Sequence))
        ) as stream:
            for outcome in stream:
                self.matches += 1
                self.meter.rounds += max(self.subject.horizon, SET_UP_ROUNDS) * (
                    1 + bool(adversary.cls.rehearses)
                )
                if outcome.status != OK:
                    return self._note(attack, outcome)
                yield outcome

    def gives_away_coins(
        self, attack: Attack, adversary: Entrant | None = None, played: Iterable[Outcome] = ()
    ) -> bool:
        """Whether an informed attack is reading draws that the referee cannot see, so seeds do not repeat.

        Such a learner may start to draw only under attack. It meets no informed attack from then on.
        """
        if self.kind(attack) != "informed" or is_built_in(self.subject.learner.cls):
            return False
        adversary = adversary or self._entrant(attack)
        played = list(played or self.outcomes(attack, adversary, [0]))
        again = self.outcomes(attack, adversary, [outcome.seed for outcome in played])
        self.hides_coins |= [(one.curve, one.details) for one in played] != [
            (one.curve, one.details) for one in again
        ]
        return self.hides_coins

    def trace(
        self, attack: Attack, rounds: NDArray[np.int64], adversary: Entrant | None = None
    ) -> Trace | None:
        """Of seed 0, or None if it does not finish."""
        self.meter.rounds += self.subject.horizon
        pairing = self.subject.pairing(adversary or self._entrant(attack))
        found = (
            None if self.halted else self.referee.judged(0, lambda: self.referee.trace(pairing, 0, rounds))
        )
        return found if isinstance(found, Trace) else None

    def _note(self, attack: Attack, outcome: Outcome) -> None:
        if outcome.fault == "learner" and outcome.status == DECLINED:
            raise InputError(sentence(self.subject.learner.label, outcome.reason))
        is_news = self.failure is None or outcome.status == TIMEOUT
        if outcome.fault == "learner" and outcome.status in FAILURES and is_news:
            self.failure = Failure(attack, outcome)

    def _entrant(self, attack: Attack) -> Entrant:
        """All attacks of one class share an entrant's seeds, so that they differ by less noise."""
        cls, settings = self.class_of(attack), {"attack": attack}
        if attack.spec:
            settings = check_values(cls.name, cls.__init__, parse(attack.spec).settings)
        if cls not in self._entrants:
            self._entrants[cls] = self.subject.entrant(attack)
        return self._entrants[cls].retuned(settings)
