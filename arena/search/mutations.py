"""Small random changes to an attack."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.attacks.script import Attack, Phase, Step, tidy
from arena.search.draws import Draws, held
from arena.search.families import delayed, in_turns
from arena.search.knobs import knobs_of

MOST_PHASES, MOST_STEPS = 6, 12


def mutate(draw: Draws, attack: Attack, other: Attack) -> Attack:
    """`other` is a second good attack, to borrow from."""
    if attack.spec:
        return nudge(draw, attack)
    if other.phases and draw.chance(0.05):
        return tidy(_spliced(draw, attack, other))
    for _ in range(draw.pick((1, 1, 1, 2, 2, 3))):
        attack = tidy(draw.pick(MUTATIONS)(draw, attack))
    return attack


def nudge(draw: Draws, attack: Attack) -> Attack:
    if not (knobs := knobs_of(attack)):
        return attack
    timing = [knob for knob in knobs if not knob.entries]
    knob = draw.pick(timing if timing and draw.chance(0.5) else knobs)
    sign = draw.pick((-1, 1))
    value = knob.turned(sign * draw.scale(0.03, 2.5))
    if knob.entries and draw.chance(0.35):
        value = knob.low + (1 - knob.low) * draw.level()
    elif knob.field == "until" and draw.chance(0.2):
        value = draw.moment()
    elif value == knob.value:
        value = knob.clipped(value + sign) if knob.is_whole else knob.turned(-sign * draw.scale(0.03, 2.5))
    return knob.set(attack, value)


def _some_step(draw: Draws, attack: Attack) -> tuple[int, int, Step]:
    phase = draw.index(len(attack.phases))
    at = draw.index(len(attack.phases[phase].steps))
    return phase, at, attack.phases[phase].steps[at]


def change_move(draw: Draws, attack: Attack) -> Attack:
    """In one step, or wherever it is played."""
    phase, at, step = _some_step(draw, attack)
    low = draw.moves.low
    levels, way = (np.array(step.move) - low) / (1 - low), draw.index(8)
    first, second = draw.index(len(levels)), draw.index(len(levels))
    if way == 0:
        levels[first] = draw.pick((draw.level(), 1 - levels[first], levels[second]))
    elif way == 1:
        levels[[first, second]] = levels[[second, first]]
    elif way == 2:
        levels = 1.0 * (levels > (levels.min() if draw.chance(0.5) else levels.mean()))
    elif way == 3:
        levels = levels + draw.pick((-levels.min(), 1 - levels.max(), draw.rng.normal(0, 0.2)))
    elif way in (4, 5):
        anchor = draw.pick((levels.min(), levels.max(), (levels.min() + levels.max()) / 2))
        levels = anchor + (levels - anchor) * draw.scale(0.05, 4)
    move = draw.move(levels) if way < 6 else draw.any_move(attack)
    if draw.chance(0.5):
        return attack.with_step(phase, at, move=move)
    return attack.with_move(step.move, move)


def relabel(draw: Draws, attack: Attack) -> Attack:
    """Swap two coordinates throughout, or let one copy the other."""
    first, second = (
        draw.hero(attack) if draw.chance(0.5) else draw.index(draw.moves.size),
        draw.index(draw.moves.size),
    )
    sources = {first: second, second: first} if draw.chance(0.6) else {first: second}
    attack = attack.with_moves(lambda move: tuple(move[sources.get(i, i)] for i in range(len(move))))
    if draw.moves.plays == "outcomes":
        return attack
    return attack.with_each_step(lambda step: step._replace(at=sources.get(step.at, step.at)))


def retime(draw: Draws, attack: Attack) -> Attack:
    """Stretch a phase's steps, shift them, or pass rounds from one to the next."""
    phase, at, step = _some_step(draw, attack)
    steps, period = attack.phases[phase].steps, attack.phases[phase].period
    if not period or draw.chance(0.3):
        factor = draw.scale(0.4, 2.5)
        scaled = tuple(
            one._replace(rounds=one.rounds and max(1, round(one.rounds * factor))) for one in steps
        )
        return attack.with_phase(phase, steps=scaled)
    if draw.chance(0.4):
        return attack.with_phase(phase, steps=delayed(steps, draw.pick((-1, 1)) * int(draw.scale(1, period))))
    taker, given = (at + draw.pick((-1, 1))) % len(steps), int(draw.scale(1, step.rounds))
    if taker == at or given >= step.rounds:
        return attack
    attack = attack.with_step(phase, at, rounds=step.rounds - given)
    return attack.with_step(phase, taker, rounds=steps[taker].rounds + given)


def add_phase(draw: Draws, attack: Attack) -> Attack:
    """At the start, at the end or in between."""
    if len(attack.phases) >= MOST_PHASES:
        return attack
    horizon, length = attack.horizon, draw.moment()
    start = draw.pick((0, max(horizon - length, 0), draw.moment()))
    move = draw.any_move(attack) if draw.chance(0.6) else _some_step(draw, attack)[2].move
    later = length * (start == 0 and draw.chance(0.5))
    after = [phase._replace(until=phase.until and phase.until + later) for phase in attack.phases]
    return attack._replace(phases=(*_cut_at(attack, start), held(move, start + length), *after))


def _cut_at(attack: Attack, end: int) -> list[Phase]:
    return [phase._replace(until=min(phase.until or end, end)) for phase in attack.phases]


def _spliced(draw: Draws, attack: Attack, other: Attack) -> Attack:
    first, second = draw.pick(((attack, other), (other, attack)))
    phases = (*_cut_at(first, draw.pick((draw.moment(), first.phases[0].until or 1))), *second.phases)
    return (attack if attack.reads_play else other)._replace(phases=phases)


def add_step(draw: Draws, attack: Attack) -> Attack:
    """Inside a step, so that a fixed period stays as it is."""
    phase, at, step = _some_step(draw, attack)
    steps = attack.phases[phase].steps
    whole = step.rounds or (0 if step.watch else 1 + draw.length(attack.horizon / 3))
    new = Step(
        draw.any_move(attack), 1 if draw.chance(0.4) else int(draw.scale(1, whole or attack.horizon / 10))
    )
    rest = [step._replace(rounds=whole and whole - new.rounds)] * (whole != new.rounds)
    parts = [new, *rest][:: draw.pick((1, -1))]
    if len(steps) >= MOST_STEPS and len(parts) > 1 and attack.phases[phase].period < attack.horizon:
        return attack
    return attack.with_phase(phase, steps=(*steps[:at], *parts, *steps[at + 1 :]))


def drop(draw: Draws, attack: Attack) -> Attack:
    phase, at, _ = _some_step(draw, attack)
    steps = attack.phases[phase].steps
    if len(steps) > 1:
        return attack.with_phase(phase, steps=steps[:at] + steps[at + 1 :])
    return attack._replace(phases=attack.phases[:phase] + attack.phases[phase + 1 :] or attack.phases)


def repeat(draw: Draws, attack: Attack) -> Attack:
    """Make the phases into the steps of a cycle, since what works once may work again."""
    starts = [0, *(phase.until for phase in attack.phases[:-1])]
    last = attack.horizon - starts[-1] if draw.chance(0.2) else draw.length(attack.horizon - starts[-1])
    lengths = [*np.diff(starts).tolist(), last]
    if len(starts) < 2 or any(len(phase.steps) > 1 for phase in attack.phases):
        return attack.with_phase(
            draw.index(len(starts)), growth=draw.pick((1.0, 2.0, 1 + draw.scale(0.01, 3)))
        )
    steps = tuple(phase.steps[0]._replace(rounds=n) for phase, n in zip(attack.phases, lengths, strict=True))
    return attack._replace(phases=(Phase(steps),))


def take_turns(draw: Draws, attack: Attack) -> Attack:
    """What a phase does to one action, it does to each in turn."""
    at = draw.index(len(attack.phases))
    steps = attack.phases[at].steps
    if len(steps) == 1:
        steps = (steps[0]._replace(rounds=draw.length(attack.horizon / 8)),)
    spared = draw.hero(attack) if draw.chance(0.6) else None
    return attack.with_phase(at, steps=in_turns(steps, spared)) if len(steps) <= 4 else attack


def restyle(draw: Draws, attack: Attack) -> Attack:
    """Change how a step plays or ends."""
    phase, at, step = _some_step(draw, attack)
    hero = draw.hero(attack)
    options: list[dict[str, Any]] = [
        {"noise": 0.0 if step.noise else draw.pick((1.0, draw.rng.random()))},
        {"drift": None if step.drift else draw.any_move(attack)},
        {"rounds": 0 if step.rounds else draw.length(attack.horizon / 2)},
        {"random": not step.random},
    ]
    if draw.moves.plays == "losses":
        order = draw.pick(("", "play", "totals"))
        options.append(
            {"order": order, "spare": draw.pick((None, hero)), "move": tuple(sorted(step.move, reverse=True))}
        )
    if len(attack.phases[phase].steps) > 1:
        favours = step.move[hero] <= min(step.move)
        ends = {
            "watch": "play",
            "at": draw.watched(hero),
            "above": favours,
            "level": draw.share(),
            "rounds": 0,
        }
        lag = {
            "watch": "lag",
            "at": hero,
            "above": not favours,
            "level": draw.rng.normal() * draw.length(100),
        }
        options += [ends, ends | lag, {"watch": "", "rounds": draw.length(attack.horizon / 2)}]
    changed = attack.with_step(phase, at, **draw.pick(options))
    return changed if attack.reads_play else resight(draw, changed)


def resight(draw: Draws, attack: Attack) -> Attack:
    if not attack.reads_play:
        return attack
    return attack._replace(**draw.sight())


MUTATIONS: list[Callable[[Draws, Attack], Attack]] = [
    *[nudge] * 8,
    *[change_move] * 4,
    *(relabel, retime, retime, add_phase, add_phase, add_step, drop, repeat, restyle, restyle, resight),
    take_turns,
]
