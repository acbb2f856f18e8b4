"""An attack as data: phases, each of which repeats a list of steps."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, NamedTuple

from annotated_types import Ge, Le, MinLen

from arena.attacks.moves import Plays
from arena.games import MAX_HORIZON
from arena.players import Count, Probability

Move = Annotated[tuple[Annotated[float, Ge(-1), Le(1)], ...], MinLen(1)]
Rounds = Annotated[int, Ge(0), Le(MAX_HORIZON)]
Sight = Literal["nothing", "actions", "forecast", "copy's action", "copy's forecast"]
EXTREME, MOST_RECALL = 0.1, 10_000
AFTER_SAME = 0
"""As `recall`: the rounds that followed the action that was played last."""
LARGEST = -1
"""As the coordinate `at` which a step looks, whichever coordinate is the largest."""


class Step(NamedTuple):
    """One move, played until `rounds` have passed or what it watches crosses `level`."""

    move: Move
    rounds: Rounds = 0
    """0 is no limit."""
    random: bool = False
    """Whether `rounds` is the mean of a geometric length."""
    watch: Literal["", "play", "lag"] = ""
    """A coordinate of the learner's play, or how far its total of the moves exceeds the least other."""
    at: Annotated[int, Ge(LARGEST)] = 0
    above: bool = True
    level: Annotated[float, Ge(-MAX_HORIZON), Le(MAX_HORIZON)] = 0.0
    order: Literal["", "play", "totals"] = ""
    """If set, the entries go to the actions by rank: the likeliest first, or that of least total loss."""
    spare: Annotated[int, Ge(0)] | None = None
    """In that order, this action is always last."""
    noise: Probability = 0.0
    """The weight of an independent draw of extreme values with the same mean."""
    drift: Move | None = None
    """The move that it has become by its end."""


class Phase(NamedTuple):
    steps: Annotated[tuple[Step, ...], MinLen(1)]
    until: Rounds = 0
    """Its last round. The last phase has none."""
    growth: Annotated[float, Ge(1), Le(100)] = 1.0
    """Each pass through the steps is this many times as long as the last."""

    @property
    def period(self) -> int:
        """The length of a pass, if it is fixed, or else 0. Such passes are counted from round 1."""
        fixed = self.growth == 1 and all(one.rounds and not (one.random or one.watch) for one in self.steps)
        return sum(one.rounds for one in self.steps) if fixed else 0


class Node(NamedTuple):
    """Of a decision tree: its move, and the node that follows each action."""

    move: Move
    after: tuple[Annotated[int, Ge(0)], ...]


class Attack(NamedTuple):
    """It has one of `phases`, a `tree`, and the `spec` of an adversary in the catalogue."""

    plays: Plays
    horizon: Count
    phases: tuple[Phase, ...] = ()
    sees: Sight = "nothing"
    window: Count = 1
    """The learner's play is averaged at the rate 1/`window`."""
    recall: Annotated[int, Ge(AFTER_SAME), Le(MOST_RECALL)] = 1
    """If it sees actions, it averages only the rounds a multiple of this many ago."""
    scaling: tuple[Probability, Probability, Probability] = (1.0, 0.0, 0.0)
    """At r times the horizon, these powers of r lengthen the phases, lengthen the steps, and bring extreme
    levels of play nearer their end."""
    tree: tuple[Node, ...] = ()
    spec: str = ""

    def __deepcopy__(self, memo: Any) -> "Attack":
        return self

    def steps(self) -> Iterator[Step]:
        return (step for phase in self.phases for step in phase.steps)

    def with_phase(self, at: int, /, **changes: Any) -> "Attack":
        phases = self.phases
        return self._replace(phases=(*phases[:at], phases[at]._replace(**changes), *phases[at + 1 :]))

    def with_step(self, phase: int, at: int, /, **changes: Any) -> "Attack":
        steps = self.phases[phase].steps
        return self.with_phase(phase, steps=(*steps[:at], steps[at]._replace(**changes), *steps[at + 1 :]))

    def with_each_step(self, change: Callable[[Step], Step]) -> "Attack":
        return self._replace(
            phases=tuple(phase._replace(steps=tuple(map(change, phase.steps))) for phase in self.phases)
        )

    def with_moves(self, change: Callable[[Move], Move]) -> "Attack":
        return self.with_each_step(
            lambda s: s._replace(move=change(s.move), drift=s.drift and change(s.drift))
        )

    def with_move(self, old: Move, new: Move) -> "Attack":
        return self.with_moves(lambda move: new if move == old else move)

    def rounds_of_moves(self) -> dict[Move, float]:
        """Roughly how often each is played."""
        rounds, start = defaultdict[Move, float](float), 0
        for phase in self.phases:
            end, whole = phase.until or self.horizon, sum(step.rounds or 1 for step in phase.steps)
            for step in phase.steps:
                rounds[step.move] += (end - start) * (step.rounds or 1) / whole
            start = end
        return rounds

    @property
    def reads_play(self) -> bool:
        return any("play" in (step.watch, step.order) for step in self.steps())

    @property
    def is_random(self) -> bool:
        """Whether a script draws coins, or has the referee draw them."""
        mixes = self.plays == "outcomes"
        return any(
            step.random or step.noise or (mixes and (step.drift or sum(map(bool, step.move)) != 1))
            for step in self.steps()
        )

    def at_horizon(self, horizon: int) -> "Attack":
        ratio = horizon / self.horizon
        if ratio == 1:
            return self
        slow, fast, nearer = (ratio**power for power in self.scaling)

        def longer(rounds: int, factor: float) -> int:
            return rounds and max(1, round(rounds * factor))

        def level(step: Step) -> float:
            end = float(round(step.level))
            if step.watch == "play" and abs(step.level - end) < EXTREME:
                return end + (step.level - end) / nearer
            return step.level * (fast if step.watch == "lag" else 1)

        stretched = self.with_each_step(
            lambda step: step._replace(rounds=longer(step.rounds, fast), level=level(step))
        )
        phases = tuple(phase._replace(until=longer(phase.until, slow)) for phase in stretched.phases)
        return self._replace(horizon=horizon, phases=phases, window=longer(self.window, fast))


def tidy(attack: Attack) -> Attack:
    """The same play, written in one way: without phases that are never reached, or fields that do nothing."""
    if not attack.phases:
        return attack
    phases: list[Phase] = []
    for count, phase in enumerate(attack.phases, 1):
        until = attack.horizon if count == len(attack.phases) else min(phase.until, attack.horizon)
        if until > (phases[-1].until if phases else 0):
            steps = _tidy_steps(_reached(phase, phases[-1].until if phases else 0, until))
            if phases and phases[-1].steps == steps and _is_plain(steps[0]) and len(steps) == 1:
                phases.pop()
            phases.append(Phase(steps, until, phase.growth if len(steps) > 1 else 1.0))
    phases[-1] = phases[-1]._replace(until=0)
    attack = attack._replace(phases=tuple(phases))
    if not attack.reads_play:
        return attack._replace(sees="nothing", window=1, recall=1)
    attack = attack._replace(sees="actions") if attack.sees == "nothing" else attack
    return attack if attack.sees == "actions" else attack._replace(recall=1)


def _reached(phase: Phase, start: int, end: int) -> tuple[Step, ...]:
    """Its steps, up to the one that must outlast it."""
    elapsed = 0 if phase.period else start
    for at, step in enumerate(phase.steps[:-1]):
        elapsed += 0 if step.watch or step.random else step.rounds
        if elapsed >= end and not step.drift:
            return (*phase.steps[:at], step if phase.period else step._replace(rounds=0))
    return phase.steps


def _is_plain(step: Step) -> bool:
    return not (step.watch or step.random or step.drift)


def _tidy_steps(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    kept: list[Step] = []
    for step in steps:
        if not step.watch and (step.at or step.level or not step.above):
            step = step._replace(at=0, above=True, level=0.0)
        if step.spare is not None and not step.order:
            step = step._replace(spare=None)
        last = kept[-1] if kept else None
        if last and last.move == step.move and _is_plain(step) and last == step._replace(rounds=last.rounds):
            kept[-1] = step._replace(rounds=step.rounds and last.rounds + step.rounds)
        else:
            kept.append(step._replace(random=False) if step.random and step.rounds < 2 else step)
        if not (step.rounds or step.watch):
            break
    if len(kept) == 1 and not kept[0].drift:
        return (Step(kept[0].move, order=kept[0].order, spare=kept[0].spare, noise=kept[0].noise),)
    return tuple(kept)


def sequence(plays: Plays, moves: list[Move]) -> Attack:
    """The attack that plays these moves in turn."""
    return tidy(Attack(plays, len(moves), (Phase(tuple(Step(move, 1) for move in moves)),)))
