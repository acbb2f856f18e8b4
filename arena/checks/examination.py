"""Each check of a player, on a few games."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from arena.attacks.words import describe
from arena.checks.state import shared_state
from arena.naming.catalogue import every_player
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame
from arena.naming.players import resolve_players
from arena.players import Bound, is_built_in, is_compiled
from arena.referee.outcomes import DECLINED, FAILURES, OK, Outcome, sentence
from arena.referee.pairing import Pairing
from arena.referee.referee import Referee
from arena.search.budget import Budget, Meter
from arena.search.findings import search
from arena.search.report import report
from arena.search.subject import MOST_CHOICES, Subject
from arena.search.trials import Trials

SHORT_HORIZONS, RIVALS, TIMED_SEEDS = (1, 2, 37), 3, 3
SEARCH_MATCHES, SEARCH_SECONDS = 400, 20
BOARD_HORIZON = 10_000


class Finding(NamedTuple):
    check: str
    status: Literal["passed", "failed", "note"]
    detail: str
    traceback: str = ""


class Examination:
    def __init__(self, entrant: Entrant, games: list[NamedGame], horizon: int, referee: Referee) -> None:
        self._entrant, self._horizon, self._referee = entrant, horizon, referee
        self._untouched = shared_state(entrant)
        self._pairings = [
            self._pairing(game, one, horizon) for game in games for one in self._opponents(game)
        ]
        self._first: dict[Pairing, Outcome] = {}

    def findings(self) -> Iterator[Finding]:
        """Nothing follows a failure to play, since every other check would repeat it."""
        yield (moves := self._moves())
        if moves.status == "passed":
            yield from self._repeats()
            pace = self._pace(self._played[0])
            yield from [self._bound(pace)] * (self._entrant.role == "learner")
            yield self._speed(pace)
            yield self._compiles(pace)

    @property
    def first_results(self) -> list[tuple[str, bytes]]:
        return [(outcome.status, outcome.curve) for outcome in self._first.values()]

    def _opponents(self, game: NamedGame) -> list[Entrant]:
        track = game.track
        if track.seats:
            return [self._entrant]
        role = "adversary" if self._entrant.role == "learner" else "learner"
        classes = [cls for cls in every_player(role) if is_built_in(cls) and track.admits(cls)]
        if role == "learner":
            classes = sorted(classes, key=lambda cls: cls.name != "uniform")[:RIVALS]
        return [one for cls in classes for one in resolve_players(cls, role, Path())]

    def _pairing(self, game: NamedGame, opponent: Entrant, horizon: int) -> Pairing:
        sides = (self._entrant, opponent) if self._entrant.role == "learner" else (opponent, self._entrant)
        return Pairing(game, *sides, horizon, 0)

    def _play(self, pairing: Pairing, seed: int = 0) -> Outcome:
        with closing(self._referee.play(pairing, [seed])) as outcomes:
            return next(outcomes)

    @property
    def _played(self) -> list[Pairing]:
        """The pairings that finished at the full horizon, one for each game first."""
        done = [
            one
            for one, outcome in self._first.items()
            if outcome.status == OK and one.horizon == self._horizon
        ]
        done.sort(
            key=lambda one: (
                one.learner is not one.adversary and bool(one.adversary.cls.rehearses or one.takes_forecast)
            )
        )
        return list(dict.fromkeys([*{one.game.key: one for one in done[::-1]}.values()][::-1] + done))

    def _moves(self) -> Finding:
        declined, role = "It met no opponent.", self._entrant.role
        per_game = {one.game.key: one for one in self._pairings[::-1]}.values()
        short = [
            replace(one, horizon=horizon)
            for one in per_game
            for horizon in SHORT_HORIZONS
            if horizon < self._horizon
        ]
        for pairing in [*self._pairings, *short]:
            outcome = self._first[pairing] = self._play(pairing)
            if outcome.fault == role and outcome.status in FAILURES:
                rival = pairing.opponent if role == "learner" else pairing.learner.label
                where = f"On {pairing.game.label} against {rival}, with a horizon of {pairing.horizon:,}"
                return Finding("moves", "failed", sentence(f"{where}, it", outcome.reason), outcome.traceback)
            if outcome.fault == role and outcome.status == DECLINED:
                declined = sentence(f"On {pairing.game.label} it", outcome.reason)
        if not self._played:
            return Finding("moves", "failed", f"{declined} Name a game that it covers, with --game.")
        games = ", ".join(dict.fromkeys(one.game.label for one in self._played))
        count = sum(outcome.status == OK for outcome in self._first.values())
        return Finding("moves", "passed", f"All legal in {count} matches on {games}.")

    def _repeats(self) -> Iterator[Finding]:
        """The same matches again, in the other order, and each on a fresh load of its file."""
        pairings, before = [*self._played[:4], *list(self._first)[-1:]][::-1], shared_state(self._entrant)
        again = [self._play(pairing) for pairing in pairings]
        after = shared_state(self._entrant)
        reloaded = [self._play(_with(one, self._entrant, self._entrant.reloaded())) for one in pairings]
        first = [self._first[pairing] for pairing in pairings]
        differs = any(
            (a.status, a.curve) != (b.status, b.curve)
            for a, b in zip(first * 2, again + reloaded, strict=True)
        )
        changed = sorted(name for name in after if after[name] != self._untouched.get(name))
        changing = [name for name in changed if after[name] != before.get(name)]
        if differs:
            cause = "See its state" if changed else "Draw only from rng, and read no clock or changing file"
            yield Finding("repeats", "failed", f"The same seed gave different results. {cause}.")
        else:
            yield Finding("repeats", "passed", "The same seeds gave the same results, in any order.")
        if changed and (changing or differs):
            names = ", ".join(changing or changed)
            yield Finding(
                "state", "failed", f"Matches change {names}, which later matches share. Keep it in self."
            )
        elif changed:
            yield Finding(
                "state", "note", f"Matches fill {', '.join(changed)} once, which changed no result."
            )
        else:
            yield Finding("state", "passed", "Matches change nothing outside the instance.")

    def _bound(self, pace: float) -> Finding:
        closest = None
        for game in dict.fromkeys(one.game for one in self._played if not one.game.track.seats):
            bound = self._referee.declared(game, self._entrant, self._horizon)
            if bound is not None and not isinstance(bound, Bound):
                return Finding("bound", "note", f"{bound!r:.60} is not an arena.Bound, so it was not tested.")
            if bound is None or max(game.track.sizes(game.game)[:2]) > MOST_CHOICES:
                continue
            subject, meter = Subject(game, self._entrant, self._horizon, 0), Meter(self._referee.clock, False)
            budget = Budget.of(meter, min(SEARCH_MATCHES * max(self._horizon, 100), SEARCH_SECONDS / pace))
            result = report(
                Trials(subject, self._referee, meter), search(subject, self._referee, budget), budget
            )
            if result.failure:
                attack, outcome = result.failure
                text = sentence(f"On {game.label} it", outcome.reason)
                return Finding("bound", "failed", f"{text} The attack: {describe(attack)}", outcome.traceback)
            if result.verdict and (sample := result.verdict.sample):
                text = f"{sample.mean:.4g} against a bound of {bound.value:.4g}"
                text += f", on {game.label} over {self._horizon:,} rounds"
                if result.verdict.status == "broken":
                    return Finding(
                        "bound", "failed", f"Broken: {text}. The attack: {describe(sample.attack)}"
                    )
                closest = closest or text
        if closest is None:
            return Finding("bound", "note", "It declares none.")
        return Finding("bound", "passed", f"A short search did not break it: {closest}.")

    def _pace(self, pairing: Pairing) -> float:
        """Seconds a round."""
        return max(
            min(self._play(pairing, seed).seconds for seed in range(TIMED_SEEDS)) / pairing.horizon, 1e-9
        )

    def _speed(self, pace: float) -> Finding:
        text, limit = (
            f"{1e6 * pace:,.3g} µs a round, with its opponent and the referee.",
            self._referee.clock.limit,
        )
        if limit and pace * BOARD_HORIZON > limit:
            return Finding(
                "speed", "note", f"{text} A match of {BOARD_HORIZON:,} rounds would run out of time."
            )
        return Finding("speed", "passed", text)

    def _compiles(self, pace: float) -> Finding:
        entrant, pairing = self._entrant, self._played[0]
        if is_compiled(entrant.cls):
            refusal = self._referee.disagreement(pairing, entrant)
            if refusal:
                return Finding("compiled", "failed", sentence("It", refusal.reason), refusal.traceback)
            return Finding(
                "compiled", "passed", "It is compiled, and does in each round what its Python does."
            )
        twin = _with(pairing, entrant, entrant.as_compiled())
        if (outcome := self._play(twin)).status != OK:
            reason = outcome.reason.partition(": it ")[2] or outcome.reason
            return Finding(
                "compiled", "note", sentence("It runs as Python. With @arena.compiled, it", reason)
            )
        gain = pace / self._pace(twin)
        return Finding(
            "compiled",
            "note",
            f"@arena.compiled would work. Both modes agree, and it would be {gain:.0f} times as fast.",
        )


def _with(pairing: Pairing, old: Entrant, new: Entrant) -> Pairing:
    learner, adversary = (new if one is old else one for one in (pairing.learner, pairing.adversary))
    return replace(pairing, learner=learner, adversary=adversary)
