"""`arena stress`: the worst adversary that can be found for a learner."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from arena.commands.attacks import attack_path, beside, draw_attack, picture_of, save_attack
from arena.commands.folders import check_workers
from arena.commands.pairings import single_pairing
from arena.commands.pictures import image_path
from arena.commands.progress import waiting
from arena.commands.stressed import Stress, document_of, stress_result
from arena.environment import one_thread
from arena.errors import Forfeit, InputError, suggestion
from arena.naming.games import resolve_game
from arena.players import Bound
from arena.referee.clock import Clock
from arena.referee.outcomes import DECLINED, Outcome, sentence
from arena.referee.referee import Referee
from arena.referee.turns import sampling_turns
from arena.search.budget import Budget, Meter
from arena.search.exact import exact_worst_case
from arena.search.findings import search
from arena.search.induction import Infeasible
from arena.search.report import Report, judge, report
from arena.search.spread import Spread
from arena.search.subject import Subject
from arena.search.survey import declared_bound
from arena.search.trials import Trials
from arena.tournament.suite import make_suite

DEFAULT_SECONDS, MOST_SECONDS, MOST_ROUNDS = 20.0, 10**6, 10**15
UNSEEDED = (
    "Its play is not decided by the seed, so it met no informed attack and these figures will not repeat. "
    "Draw only from rng, and keep all state in the instance."
)


def stress(
    game: Any,
    learner: Any,
    horizon: float = 10_000,
    seconds: float | None = None,
    *,
    rounds: float | None = None,
    exact: bool = False,
    out: str | os.PathLike[str] | None = None,
    plot: str | os.PathLike[str] | None = None,
    without: Sequence[str] = (),
    seed: int = 0,
    workers: int | None = None,
    address: str | None = None,
    timeout: float = 60.0,
    compile: bool = True,
    progress: bool = False,
) -> Stress:
    """Search for 20 `seconds`, or for some `rounds`, which gives the same result on every run.

    With `exact`, find the worst case over all binary losses or all outcomes instead. `out` names a file
    for the adversary, and its picture goes beside it, or to `plot`. `without` names adversaries to leave out
    of the pool. A learner that can finish no match raises `Forfeit`.
    """
    size = _budget_size(seconds, rounds)
    check_workers(workers, address)
    subject = _subject(game, learner, horizon, seed, compile)
    without = _pool_names(subject, [without] if isinstance(without, str) else without)
    path = attack_path(out, with_picture=plot is None) if out is not None else None
    picture = image_path(plot) if plot is not None else path and picture_of(path)
    notes, matches = [], 0
    with ExitStack() as stack:
        clock = stack.enter_context(Clock(make_suite({"timeout": timeout}).timeout))
        for context in (sampling_turns(clock.progress), one_thread()):
            stack.enter_context(context)
        referee, meter = Referee(clock), Meter(clock, in_seconds=rounds is None)
        trials, budget = Trials(subject, referee, meter), Budget.of(meter, size)
        with waiting(progress, "Solving" if exact else "Searching", None if exact else lambda: budget.used):
            if exact:
                result = _solved(trials)
            else:
                spread = Spread(workers, address, timeout)
                found = search(subject, referee, budget, spread, without)
                result, matches = report(trials, found, budget), found.matches
                notes += [
                    f"A worker was lost: {sentence(subject.learner.label, one.reason)}" for one in spread.lost
                ]
                if result.worst and not (result.growth or result.worst.attack.tree):
                    notes.append("The budget did not cover longer horizons, or the learner failed there.")
                if trials.hides_coins or not found.habits.repeats:
                    notes.append(UNSEEDED)
        if (worst := result.worst) is None:
            raise _forfeit(subject, result.failure.outcome if result.failure else None)
        bounds = {one: declared_bound(trials, one) for one in (subject.horizon, *result.growth)}
        declared = referee.declared(subject.game, subject.learner, subject.horizon)
        if not isinstance(declared, Bound | None):
            notes.append(f"Its bound, {declared!r:.60}, is no arena.Bound, so it was not tested.")
        paths = _save(result, path)
        if picture and draw_attack(picture, trials, worst, bounds[subject.horizon]):
            paths.append(picture)
    return stress_result(subject, result, bounds, matches, notes, paths)


def _budget_size(seconds: float | None, rounds: float | None) -> float:
    if seconds is not None and rounds is not None:
        raise InputError("Give the budget in seconds or in rounds, not both.")
    name, size, most = (
        ("seconds", seconds, MOST_SECONDS) if rounds is None else ("rounds", rounds, MOST_ROUNDS)
    )
    if size is not None and not 0 < size <= most:
        raise InputError(f"{name} must be above 0 and at most {most:,}, not {size:g}.")
    return size or DEFAULT_SECONDS


def _subject(game: Any, learner: Any, horizon: float, seed: int, compiling: bool) -> Subject:
    named = resolve_game(game, Path.cwd())
    if named.track.seats:
        raise InputError(
            f"{named.label} is played by two copies of the learner, so it has no adversary to find."
        )
    pairing, _ = single_pairing(game, learner, "rehearsal", horizon, 1, seed, compiling)
    return Subject(pairing.game, pairing.learner, pairing.horizon, pairing.root_seed, compiling)


def _pool_names(subject: Subject, names: Sequence[str]) -> list[str]:
    known = {attack.spec.partition("(")[0] for attack in subject.pool()} if names else set()
    for name in names:
        if name.lower() not in known:
            raise InputError(f"The pool of {subject.game.label} has no '{name}'. {suggestion(name, known)}")
    return [name.lower() for name in names]


def _solved(trials: Trials) -> Report:
    try:
        solution = exact_worst_case(trials)
    except Infeasible as refusal:
        raise InputError(
            f"Cannot find the exact worst case of {trials.subject.learner.label}: {refusal}."
        ) from None
    if isinstance(solution, Outcome):
        raise _forfeit(trials.subject, solution)
    return Report(
        solution, {solution.kind: solution}, verdict=judge(trials, [solution], declared_bound(trials))
    )


def _forfeit(subject: Subject, outcome: Outcome | None) -> Exception:
    if outcome is None:
        return InputError(f"No adversary of the pool is left to play {subject.game.label}.")
    reason = sentence(subject.learner.label, outcome.reason)
    return InputError(reason) if outcome.status == DECLINED else Forfeit(reason, outcome.traceback)


def _save(result: Report, path: Path | None) -> list[Path]:
    """The worst attack, and beside it any other that breaks the bound or makes the learner forfeit."""
    if path is None or result.worst is None:
        return []
    attacks = {path: result.worst.attack}
    breaker = result.verdict.sample if result.verdict and result.verdict.status == "broken" else None
    if breaker and breaker.attack != result.worst.attack:
        attacks[beside(path, "bound")] = breaker.attack
    if result.failure:
        attacks[beside(path, "failure")] = result.failure.attack
    for stale in {beside(path, "bound"), beside(path, "failure")} - attacks.keys():
        stale.unlink(missing_ok=True)
    for place, attack in attacks.items():
        save_attack(place, document_of(attack))
    return list(attacks)
