"""What a search may spend: seconds, or rounds for a result that is the same on every run."""

import time
from dataclasses import dataclass, replace

from arena.referee.clock import Clock

# What one round of a copy of the learner is taken to cost. Copies run as Python, and are pickled.
COPY_ROUNDS, COPY_SECONDS = 50, 4e-5


class Meter:
    """Counts rounds played, or else seconds without those of compiling."""

    def __init__(self, clock: Clock, in_seconds: bool) -> None:
        self.clock, self.in_seconds, self.rounds = clock, in_seconds, 0

    @property
    def reading(self) -> float:
        return time.monotonic() - self.clock.paused_seconds if self.in_seconds else self.rounds


@dataclass(frozen=True)
class Budget:
    """A stretch of a meter's readings."""

    meter: Meter
    start: float
    size: float

    @classmethod
    def of(cls, meter: Meter, size: float) -> "Budget":
        return cls(meter, meter.reading, size)

    @property
    def left(self) -> float:
        return max(self.start + self.size - self.meter.reading, 0.0)

    @property
    def used(self) -> float:
        """As a share."""
        return 1 - self.left / self.size if self.size else 1.0

    @property
    def copy_steps(self) -> float:
        """How many rounds of copies of the learner it has left."""
        return self.left / (COPY_SECONDS if self.meter.in_seconds else COPY_ROUNDS)

    def part(self, share: float) -> "Budget":
        """That share of what is left, from now."""
        return replace(self, start=self.meter.reading, size=share * self.left)
