"""The numbers of an attack, each with the scale on which it varies."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from arena.attacks.script import Attack, Step
from arena.naming.specs import format_spec, parse


class Knob(NamedTuple):
    field: str
    value: float
    low: float
    high: float
    scale: str = "linear"
    """Or "log", "logit" within the range, or "signed log"."""
    phase: int = -1
    steps: tuple[int, ...] = ()
    entries: tuple[int, ...] = ()
    """Of a move. Equal entries of equal moves are one knob."""

    @property
    def is_whole(self) -> bool:
        return isinstance(self.value, int)

    def _stretched(self, value: float) -> float:
        if self.scale == "logit":
            from scipy.special import logit

            return float(logit(min(max((value - self.low) / (self.high - self.low), 1e-7), 1 - 1e-7)))
        return (
            math.log(value)
            if self.scale == "log"
            else math.asinh(value)
            if self.scale != "linear"
            else 4 * value
        )

    def turned(self, by: float) -> float:
        """Its value after a change on its own scale, where 1 is a large one."""
        moved = min(max(self._stretched(self.value) + by, -50), 50)
        if self.scale == "logit":
            from scipy.special import expit

            return self.clipped(self.low + (self.high - self.low) * float(expit(moved)))
        return self.clipped(
            math.exp(moved)
            if self.scale == "log"
            else math.sinh(moved)
            if self.scale != "linear"
            else moved / 4
        )

    def clipped(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        return round(value) if self.is_whole else float(value)

    def set(self, attack: Attack, value: float) -> Attack:
        changes: dict[str, Any] = {self.field: value}
        if attack.spec:
            spec = parse(attack.spec)
            return attack._replace(spec=format_spec(spec.target, {**spec.settings, **changes}))
        if self.phase < 0:
            return attack._replace(**changes)
        if not self.steps:
            return attack.with_phase(self.phase, **changes)
        steps = list(attack.phases[self.phase].steps)
        for at in self.steps:
            if self.entries:
                move = getattr(steps[at], self.field)
                changes = {
                    self.field: tuple(value if i in self.entries else old for i, old in enumerate(move))
                }
            steps[at] = steps[at]._replace(**changes)
        return attack.with_phase(self.phase, steps=tuple(steps))


def knobs_of(attack: Attack) -> list[Knob]:
    if attack.spec:
        settings = parse(attack.spec).settings.items()
        return [
            Knob(name, value, 1 if isinstance(value, int) else 1e-9, 1e9, "log")
            for name, value in settings
            if type(value) in (int, float) and value > 0
        ]
    horizon, low = attack.horizon, -1.0 if attack.plays == "costs" else 0.0
    knobs = [Knob("window", attack.window, 1, horizon, "log")] * attack.reads_play
    for at, phase in enumerate(attack.phases):
        if phase.until:
            knobs.append(Knob("until", phase.until, 0.5, horizon + 0.4, "logit", at))
        if phase.growth != 1:
            knobs.append(Knob("growth", phase.growth, 1, 100, "logit", at))
        alike: dict[Knob, list[int]] = {}
        for position, step in enumerate(phase.steps):
            for knob in _of_step(step, horizon, low):
                # The two lengths of an even cycle should be free to differ. A long list moves as one.
                apart = position if knob.field == "rounds" and len(phase.steps) < 4 else -1
                alike.setdefault(knob._replace(steps=(apart,)), []).append(position)
        knobs += [knob._replace(phase=at, steps=tuple(steps)) for knob, steps in alike.items()]
    return knobs


def _of_step(step: Step, horizon: int, low: float) -> Iterator[Knob]:
    for field, move in (("move", step.move), ("drift", step.drift or ())):
        for value in dict.fromkeys(move):
            entries = tuple(i for i, other in enumerate(move) if other == value)
            yield Knob(field, float(value), low, 1.0, entries=entries)
    if step.rounds:
        yield Knob("rounds", step.rounds, 1, horizon, "log")
    if step.noise:
        yield Knob("noise", step.noise, 0.0, 1.0)
    if step.watch == "play":
        yield Knob("level", step.level, low, 1.0, "logit")
    elif step.watch:
        yield Knob("level", step.level, -horizon, horizon, "signed log")
