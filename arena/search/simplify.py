"""The plainest attack that keeps most of the damage."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, permutations
from typing import Any

import numpy as np

from arena.attacks.script import Attack, Phase, Step, tidy
from arena.search.budget import Budget
from arena.search.knobs import Knob, knobs_of
from arena.search.race import FEWEST_SEEDS, Race

KEPT = 0.97
_PLAIN: dict[str, Any] = {
    "noise": 0.0,
    "drift": None,
    "random": False,
    "order": "",
    "watch": "",
    "spare": None,
}
LONG = 12
"""A list with more steps than this is not taken apart one by one."""


def simplify(
    race: Race, attack: Attack, budget: Budget, bound: float | None, others: list[Attack], keeps_kind: bool
) -> Attack:
    """It may start again from one of the `others`. It stays well above any `bound` that it breaks."""
    seeds = _seeds(race, attack, budget)
    if (values := race.values(attack, seeds)) is None:
        return attack
    mean, kind = float(values.mean()), race.trials.kind(attack)
    floor = mean - (1 - KEPT) * abs(mean)
    floor = max(floor, (mean + bound) / 2) if bound is not None and mean > bound else floor

    def keeps_damage(simpler: Attack) -> bool:
        if keeps_kind and race.trials.kind(simpler) != kind:
            return False
        few = seeds[: (len(seeds) + 3) // 4]
        allowance = mean - floor + 2 * values.std() * math.sqrt(1 / len(few) - 1 / len(seeds))
        return (
            race.mean(simpler, few) >= values[few].mean() - allowance and race.mean(simpler, seeds) >= floor
        )

    shorter = sorted((one for one in others if _parts(one) < _parts(attack) / 2), key=_parts)
    attack = next((one for one in shorter if budget.left and keeps_damage(one)), attack)
    passed = {attack}  # Two changes can undo each other, at no cost once both have been played.
    for variants, share in ((_smaller, 0.4), (_rounder, 0.8), (_smaller, 1.0)):
        part = budget.part(share)
        refused: set[Any] = set()
        while part.left:
            change, simpler = next(
                ((c, one) for c, one in variants(attack) if c not in refused), (None, attack)
            )
            if change is None:
                break
            if (simpler := tidy(simpler)) not in passed and keeps_damage(simpler):
                passed.add(simpler)
                attack, refused = simpler, refused if variants is _rounder else set()
            else:
                refused.add(change)
    # Even if the budget is gone, a sentence should not be all digits.
    return next((one for one in (_all_rounded(attack, n) for n in (2, 3)) if keeps_damage(one)), attack)


def _parts(attack: Attack) -> int:
    return len(attack.tree) or sum(1 for _ in attack.steps()) or 2


def _seeds(race: Race, attack: Attack, budget: Budget) -> range:
    """Enough to measure the damage, as far as the budget goes."""
    count, part = FEWEST_SEEDS, budget.part(0.04)
    while (values := race.values(attack, range(count))) is not None and part.left and count < 1000:
        if values.std() <= (1 - KEPT) * abs(values.mean()) * math.sqrt(count) / 2:
            break
        count *= 2
    return range(count)


def _smaller(attack: Attack) -> Iterator[tuple[Any, Attack]]:
    """Each with fewer parts, under a name for the change."""
    phases = attack.phases
    for at, phase in enumerate(phases if len(phases) > 1 else ()):
        yield ("drop", at), attack._replace(phases=phases[:at] + phases[at + 1 :])
        if 0 < at < len(phases) - 1:
            longer = phases[at - 1]._replace(until=phase.until)
            yield ("absorb", at), attack._replace(phases=(*phases[: at - 1], longer, *phases[at + 1 :]))
    for at, phase in enumerate(phases):
        steps = phase.steps
        if phase.growth != 1:
            yield ("growth", at), attack.with_phase(at, growth=1.0)
        start, end = phases[at - 1].until if at else 0, phase.until or attack.horizon
        for way, parts in enumerate(_as_phases(phase, start, end)):
            yield ("unroll", at, way), attack._replace(phases=(*phases[:at], *parts, *phases[at + 1 :]))
        if len(steps) > LONG:
            yield from ((("fold", at, n), attack.with_phase(at, steps=one)) for n, one in _folded(phase))
            continue
        for position, step in enumerate(steps):
            if len(steps) > 1:
                yield (
                    ("skip", at, position),
                    attack.with_phase(at, steps=steps[:position] + steps[position + 1 :]),
                )
                twin = steps[position - 1]
                yield (
                    ("merge", at, position),
                    attack.with_step(at, position, move=twin.move, order=twin.order),
                )
            for name, plain in _PLAIN.items():
                if getattr(step, name) != plain:
                    yield (name, at, position), attack.with_step(at, position, **{name: plain})
    if attack.window > 1:
        yield "window", attack._replace(window=1)
    if attack.recall != 1:
        yield "recall", attack._replace(recall=1)


def _as_phases(phase: Phase, start: int, end: int) -> Iterator[list[Phase]]:
    """Steps that are played once, as phases. A long list becomes its two commonest steps, in either order."""
    if len(phase.steps) > LONG:
        rounds: Counter[Step] = Counter()
        for step in phase.steps:
            rounds[step._replace(rounds=0)] += step.rounds or 1
        for first, second in permutations(rounds.most_common(2), 2):
            middle = start + (end - start) * first[1] // (first[1] + second[1])
            yield [Phase((first[0],), middle), Phase((second[0],), end)]
    elif len(phase.steps) > 1 and phase.period >= end:
        ends = accumulate(step.rounds for step in phase.steps)
        yield [
            Phase((step._replace(rounds=0),), min(at, end))
            for step, at in zip(phase.steps, ends, strict=True)
        ]


def _folded(phase: Phase) -> Iterator[tuple[Any, tuple[Step, ...]]]:
    """A long list as a short cycle: its middle or its start, at the lags where it is most like itself."""
    if not 0 < phase.period <= 10**5:
        return
    known: dict[Step, int] = {}
    numbers = [known.setdefault(step._replace(rounds=1), len(known)) for step in phase.steps]
    kinds = list(known)
    tape = np.repeat(numbers, [step.rounds for step in phase.steps])
    lags = range(1, min(len(tape) // 3, 500) + 1)
    for lag in sorted(lags, key=lambda lag: round(float((tape[lag:] != tape[:-lag]).mean()), 2))[:3]:
        for start in (len(tape) // 2 // lag * lag, 0):
            yield (lag, start), tuple(kinds[number] for number in tape[start : start + lag])


def _rounder(attack: Attack) -> Iterator[tuple[Any, Attack]]:
    """First all numbers at once, and then each, the roundest first."""
    knobs = knobs_of(attack)
    yield from ((digits, _all_rounded(attack, digits)) for digits in (1, 2, 3))
    for knob in knobs:
        if (knob.entries or knob.field == "noise") and knob.value % 1:
            yield (knob._replace(value=0), "whole"), knob.set(attack, knob.clipped(round(knob.value)))
    for digits in (1, 2, 3):
        for knob in knobs:
            # A flaw often begins at a round number, and the nearest may lie on its far side.
            for away in (False, True) if knob.value != _rounded(knob, digits) else ():
                yield (knob._replace(value=0), digits, away), knob.set(attack, _rounded(knob, digits, away))


def _all_rounded(attack: Attack, digits: int) -> Attack:
    for knob in knobs_of(attack):
        attack = knob.set(attack, _rounded(knob, digits))
    return tidy(attack)


def _rounded(knob: Knob, digits: int, away: bool = False) -> float:
    """To so many significant digits: the nearest such number, or else the one on the other side."""
    if not knob.value:
        return knob.value
    if (
        not knob.is_whole and 0.9 < knob.value < 1 and knob.field != "growth"
    ):  # What matters is what it lacks.
        return round(1 - _rounded(knob._replace(value=1 - knob.value), digits, away), 12)
    unit = 10.0 ** (math.floor(math.log10(abs(knob.value))) + 1 - digits)
    count = round(knob.value / unit)
    count += (1 if count * unit < knob.value else -1) * away
    return knob.clipped(float(f"{count * unit:.12g}"))
