"""One independent search: random members of each family, and then changes to the best."""

from functools import partial
from typing import NamedTuple

import numpy as np

from arena.attacks.script import Attack, Move
from arena.players import KINDS
from arena.referee.coins import borrowed_globals
from arena.search.budget import COPY_ROUNDS, Budget
from arena.search.draws import Draws
from arena.search.families import FAMILIES, prediction
from arena.search.lookahead import look_ahead
from arena.search.mutations import mutate
from arena.search.polish import polish, sweep
from arena.search.race import Niche, Race
from arena.search.survey import Survey, clues_under
from arena.search.trials import Failure, Trials

# Shares of the budget.
OPENING, SECOND_CLUES, LOOK_AHEAD_FROM, LOOK_AHEAD = 0.25, 0.35, 0.45, 0.15
FINALISTS, MOST_MOVES = 3, 8


class Finds(NamedTuple):
    attacks: list[Attack]
    """The best few of each kind."""
    failure: Failure | None
    matches: int


class Island:
    def __init__(self, trials: Trials, survey: Survey, budget: Budget, number: int) -> None:
        self._trials, self._survey, self._budget, self._number = trials, survey, budget, number
        rng = np.random.default_rng(trials.subject.root_seed)
        self._vetted: set[Niche] = set()
        self._race = Race(trials, survey.habits.steady, rng)
        self._draw = Draws(rng, trials.moves, trials.subject.horizon, survey.sights, survey.clues)

    def search(self) -> Finds:
        race, draw, budget = self._race, self._draw, self._budget
        for attack in self._survey.pool[:FINALISTS]:
            race.enter("pool", attack)
        for period in draw.clues.periods[:FINALISTS]:
            race.enter("prediction", prediction(draw, period))
        may_look, may_read = self._survey.habits.steady and self._number % 2 == 0, True
        while budget.left and not self._trials.halted:
            self._trials.meter.rounds += 1  # An attack that was tried before costs nothing else.
            if not race.leaders or budget.used < OPENING or draw.chance(0.15 * (1 - budget.used)):
                family = draw.pick(FAMILIES)
                race.enter(family.__name__, family(draw))
            elif may_read and budget.used > SECOND_CLUES:  # Some habits show only under attack.
                may_read = False
                draw.clues = draw.clues.joined(
                    clues_under(self._trials, [one for _, one in race.standings()[:2]])
                )
            elif may_look and budget.used > LOOK_AHEAD_FROM:
                may_look = False
                self._look_ahead(budget.part(LOOK_AHEAD / (1 - LOOK_AHEAD_FROM)))
            else:
                self._improve()
        best = []
        for kind in KINDS:
            for caution, count in ((0.5, FINALISTS), (4.0, 1)):
                best += [attack for niche, attack in race.standings(caution) if niche[1] == kind][:count]
        return Finds(best, self._trials.failure, self._trials.matches)

    def _parent(self) -> tuple[Niche, Attack]:
        """Better attacks are likelier, the more so as time runs out. Each kind has its turns."""
        standings, draw = self._race.standings(), self._draw
        if draw.chance(0.15 if self._race.steady else 0.5):
            kind = draw.pick(sorted({niche[1] for niche, _ in standings}))
            standings = [entry for entry in standings if entry[0][1] == kind]
        place = draw.rng.geometric(0.1 + 0.5 * self._budget.used**2) - 1
        return standings[place % len(standings)]

    def _improve(self) -> None:
        race, draw = self._race, self._draw
        (niche, parent), (_, other) = self._parent(), self._parent()
        race.confirm(niche)
        if niche not in self._vetted and niche[1] == "informed":
            self._vetted.add(niche)
            if self._trials.gives_away_coins(parent):
                race.leaders = {other: one for other, one in race.leaders.items() if other[1] != "informed"}
                draw.sights = [sight for sight in draw.sights if sight != "forecast"]
                return
        if draw.chance(0.05):
            child = polish(
                race, draw, parent, self._budget, draw.chance(min(0.3, self._trials.matches / 5000))
            )
        elif parent.phases and draw.chance(0.04):
            child = sweep(race, draw, parent, self._budget)
        else:
            child = mutate(draw, parent, other)
        race.enter(niche[0], child)

    def _palette(self, scripts: list[Attack], attempt: int) -> list[Move]:
        """The moves to choose among: a plain bait and cash, a good script's, a new pair or all corners."""
        draw, moves = self._draw, self._trials.moves
        cash, bait, _ = draw.pair(draw.hero(scripts[0]) if scripts else None)
        palette = list(draw.pick(scripts[:3]).rounds_of_moves()) if scripts else []
        if attempt == 0 or not 1 < len(palette) <= 4:
            hero = np.arange(moves.size) == np.argmin(cash)
            palette = [draw.move(1.0 - hero), draw.move(1.0 * hero)]
        elif draw.chance(0.3):
            palette = [cash, bait]
        if moves.n_corners <= MOST_MOVES and attempt % 2:
            return [tuple(corner) for corner in moves.corners().tolist()]
        return palette

    def _look_ahead(self, budget: Budget) -> None:
        trials, draw = self._trials, self._draw
        subject = trials.subject
        scripts = [attack for _, attack in self._race.standings() if attack.phases]
        with borrowed_globals(), subject.learner.active():
            for attempt in range(100):
                palette = self._palette(scripts, attempt)
                if subject.horizon * (len(palette) + 1) > budget.copy_steps:
                    continue
                foresight = draw.scale(1, subject.horizon) if attempt else subject.horizon / 8
                found = trials.referee.judged(
                    0, partial(look_ahead, subject, trials.referee.clock, palette, foresight, budget)
                )
                trials.meter.rounds += COPY_ROUNDS * subject.horizon * (len(palette) + 1)
                if not isinstance(found, Attack):
                    return
                self._race.enter("look-ahead", found)
