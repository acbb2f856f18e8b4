"""The families of attacks that a search starts from. Each mixes a bait and a cash in its own way."""

from collections.abc import Callable

import numpy as np

from arena.attacks.script import MOST_RECALL, Attack, Move, Phase, Step, tidy
from arena.search.draws import Draws, held

MOST_TURNS = 32


def constant(draw: Draws) -> Attack:
    cash, bait, _ = draw.pair()
    return draw.attack(Phase((Step(draw.pick((cash, bait, bait[::-1])), noise=1.0 * draw.chance(0.25)),)))


def switch(draw: Draws) -> Attack:
    cash, bait, _ = draw.pair()
    return draw.attack(held(bait, draw.moment()), held(cash))


def phases(draw: Draws) -> Attack:
    cash, bait, hero = draw.pair()
    first, second = sorted((draw.moment(), draw.moment()))
    level = draw.move(np.full(draw.moves.size, draw.level()))
    opening = draw.pick((cash, level, draw.pair(hero)[0], draw.pair()[0]))
    return draw.attack(
        held(opening, first), held(bait, draw.pick((second, first + draw.length(first)))), held(cash)
    )


def drift(draw: Draws) -> Attack:
    cash, bait, _ = draw.pair()
    length = draw.length(draw.horizon / 2)
    waves = (Step(bait, length, drift=cash), Step(cash, length, drift=bait))
    return draw.attack(Phase(draw.pick((waves, waves[:1], (Step(bait, drift=cash),)))))


def cycle(draw: Draws) -> Attack:
    cash, bait, _ = draw.pair()
    period = 1 + draw.length(draw.horizon / 2 if draw.chance(0.6) else min(draw.horizon, 12))
    baited = draw.pick((1, period // 2, 1 + draw.index(period // 2), 1 + draw.index(period - 1)))
    random = draw.chance(0.1)
    steps = (Step(bait, baited, random), Step(cash, period - baited, random))
    growth = draw.pick((2.0, 1 + draw.scale(0.02, 3))) if draw.chance(0.15) else 1.0
    return _framed(draw, Phase(steps[:: draw.pick((1, 1, -1))], growth=growth), cash, bait)


def rotation(draw: Draws) -> Attack:
    """One coordinate stands out from the others, and each has its turn."""
    size, rounds = draw.moves.size, 1 if draw.chance(0.4) else draw.length(draw.horizon / 4)
    low, high = (0.0, 1.0) if draw.chance(0.7) else draw.gap()
    usual, odd = draw.pick(((low, high), (high, low)))
    turns = draw.rng.permutation(size) if draw.chance(0.4) else np.arange(size)[:: draw.pick((1, -1))]
    turns = turns[: min(MOST_TURNS, draw.pick((size, size, 2 + draw.index(size - 1))))]
    base, steps = np.ones(size) * (draw.moves.plays == "losses"), []
    base[turns] = usual
    for turn in turns:
        steps.append(Step(draw.move(np.where(np.arange(size) == turn, odd, base)), rounds))
    base[np.roll(turns, -1)] = np.linspace(0, 1, len(turns), endpoint=False)
    return draw.attack(*[held(draw.move(base), 1)] * draw.chance(0.4), Phase(tuple(steps)))


def decoys(draw: Draws) -> Attack:
    """Each rival in turn beats the hero for a while, often by very little, and the others fail meanwhile."""
    size, (cash, _, hero) = draw.moves.size, draw.pair()
    levels, low = np.ones(size), draw.pick((0.0, 0.0, draw.level()))
    levels[[hero, (hero + 1) % size]] = low + draw.scale(1e-3, 1), low
    steps = (
        Step(draw.move(levels), draw.length(draw.horizon / 8)),
        *[Step(cash, draw.length(draw.horizon / 8))] * draw.chance(0.5),
    )
    return draw.attack(Phase(in_turns(steps, hero)))


def schedule(draw: Draws) -> Attack:
    """Bait in the rounds in which the learner was seen to be unusual, or in all the others."""
    if not draw.clues.patterns:
        return cycle(draw)
    cash, bait, _ = draw.pair()
    if draw.clues.periods and draw.chance(0.3):  # Or do the opposite of what it has just learnt.
        period = draw.pick(draw.clues.periods)
        return _framed(draw, Phase((Step(bait, period), Step(cash, period))), cash, bait)
    on = draw.chance(0.75)
    steps = tuple(
        Step(bait if marked == on else cash, rounds) for marked, rounds in draw.pick(draw.clues.patterns)
    )
    return _framed(draw, Phase(delayed(steps, draw.pick((0, 0, 0, 1)))), cash, bait)


def threshold(draw: Draws) -> Attack:
    """Holds the learner's play near a level, or swings it between two."""
    cash, bait, hero = draw.pair()
    at, level = draw.watched(hero), draw.share()
    low, high = sorted((level, level if draw.chance(0.6) else draw.share()))
    steps = (
        Step(bait, watch="play", at=at, above=False, level=low),
        Step(cash, watch="play", at=at, level=high),
    )
    if draw.chance(0.2):
        steps = (Step(bait, draw.length(draw.horizon / 4)), steps[1])
    elif draw.chance(0.2):
        steps = (steps[0], Step(cash, draw.length(draw.horizon / 2) * draw.chance(0.6)))
    return _framed(draw, Phase(steps[:: draw.pick((1, 1, -1))]), cash, bait)


def lag(draw: Draws) -> Attack:
    """Swings the hero's total between two distances from the others'."""
    cash, bait, hero = draw.pair()
    behind, ahead = (draw.scale(0.1, draw.horizon / 6) for _ in range(2))
    steps = (
        Step(bait, watch="lag", at=hero, level=behind),
        Step(cash, watch="lag", at=hero, above=False, level=draw.pick((behind, -behind, 0.0, -ahead))),
    )
    return _framed(draw, Phase(steps), cash, bait)


def ranks(draw: Draws) -> Attack:
    """Gives out losses by the actions' ranks."""
    if draw.moves.plays != "losses":
        return threshold(draw)
    size, order = draw.moves.size, draw.pick(("play", "play", "totals"))
    low, high = (0.0, 1.0) if draw.chance(0.6) else draw.gap()
    count = draw.pick((1, size - 1, 1 + draw.index(size - 1)))
    first = np.where(np.arange(size) < count if draw.chance(0.8) else np.arange(size) % 2 == 0, high, low)
    steps = (Step(draw.move(first), 1, order=order, spare=draw.index(size) if draw.chance(0.25) else None),)  # type: ignore[arg-type]
    if draw.chance(0.35):
        one = steps[0]._replace(rounds=draw.length(draw.horizon / 8))
        other = one._replace(move=draw.move(low + high - first), rounds=draw.length(draw.horizon / 8))
        return draw.attack(Phase((one, other)))
    return draw.attack(
        *[held(draw.move(np.full(size, draw.level())), draw.moment())] * draw.chance(0.2), Phase(steps)
    )


def prediction(draw: Draws, period: int) -> Attack:
    """Answers the action of one period ago."""
    attack = threshold(draw)
    if draw.moves.plays == "losses":
        attack = draw.attack(Phase((Step(draw.move(np.eye(1, draw.moves.size)[0]), order="play"),)))
    return tidy(attack._replace(sees="actions", window=1, recall=min(period, MOST_RECALL)))


def _framed(draw: Draws, main: Phase, cash: Move, bait: Move) -> Attack:
    """Sometimes with a phase before it, or a last one of cash."""
    start = draw.moment() * draw.chance(0.15)
    end = draw.horizon - draw.moment() * draw.chance(0.15)
    return draw.attack(held(draw.pick((bait, bait, cash)), start), main._replace(until=end), held(cash))


def in_turns(steps: tuple[Step, ...], spared: int | None) -> tuple[Step, ...]:
    """The steps again under each rotation of the coordinates, other than one that is spared."""
    size, turns = len(steps[0].move), []
    ring = [i for i in range(size) if i != spared]
    for shift in range(min(len(ring), MOST_TURNS)):
        source = dict(zip(ring[shift:] + ring[:shift], ring, strict=True))
        for step in steps:
            move = tuple(step.move[source.get(i, i)] for i in range(size))
            turns.append(step._replace(move=step.move if step.order else move))
    return tuple(turns) or steps


def delayed(steps: tuple[Step, ...], rounds: int) -> tuple[Step, ...]:
    """Steps of fixed lengths, as they repeat when everything comes this many rounds later."""
    skipped = -rounds % sum(step.rounds for step in steps)
    for at, step in enumerate(steps):
        if skipped < step.rounds:
            head, tail = (
                step._replace(rounds=step.rounds - skipped),
                [step._replace(rounds=skipped)] * bool(skipped),
            )
            return (head, *steps[at + 1 :], *steps[:at], *tail)
        skipped -= step.rounds
    return steps


FAMILIES: list[Callable[[Draws], Attack]] = [
    *(constant, switch, switch, phases, drift, cycle, cycle, cycle, rotation, decoys),
    *(schedule, threshold, threshold, threshold, lag, ranks, ranks),
]
"""Those with more to vary are listed more often."""
