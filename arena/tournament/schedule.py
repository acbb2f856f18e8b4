"""Deals the unplayed matches into batches sized by their measured cost."""

from collections import deque
from dataclasses import dataclass

from arena.referee.outcomes import CRASH, TIMEOUT, Outcome
from arena.referee.pairing import SMALLEST_GROUP

BATCH_SECONDS = 0.25
SET_UP_SECONDS = 2e-5
FIRST_SEEDS = 2

Batch = list[tuple[int, list[int]]]
"""Pairings, by their ids in the store, each with the seeds to play."""
Results = list[tuple[int, Outcome]]


@dataclass
class Work:
    pairing: int
    seeds: list[int]
    horizon: int
    cost_group: str
    """Pairings of one group are expected to take about as long per round."""
    end: int = 0
    """The seeds below this share a timeout or a crash, even those that an earlier run played."""
    alone: bool = False
    """Whether each of its seeds has a batch to itself."""
    together: bool = False
    """Whether its matches are quicker in groups."""


class Schedule:
    """After a timeout or a crash, a pairing's later seeds share that outcome, even those already played.

    So the table does not depend on what happened to be under way.
    """

    def __init__(self, work: list[Work]) -> None:
        self._work = {item.pairing: item for item in work}
        self._all_seeds = {item.pairing: range(max(item.end, max(item.seeds) + 1)) for item in work}
        self._queue = deque(self._work)
        self._round_seconds: dict[int | str, float] = {}
        self._stopped: dict[int, Outcome] = {}

    def next_batch(self) -> Batch:
        """Empty if nothing can be dealt until results come back."""
        batch: dict[int, list[int]] = {}
        budget = BATCH_SECONDS
        while self._queue and budget > 0:
            item = self._work[self._queue.popleft()]
            rate = self._round_seconds.get(item.pairing, self._round_seconds.get(item.cost_group))
            cost = BATCH_SECONDS / FIRST_SEEDS if rate is None else SET_UP_SECONDS + rate * item.horizon
            if item.alone and batch:
                self._queue.appendleft(item.pairing)
                break
            cost = BATCH_SECONDS if item.alone else cost
            count = max(1, int(budget / cost))
            if item.together and not item.alone and rate is not None and cost < BATCH_SECONDS * 2:
                count += -count % SMALLEST_GROUP
            if seeds := item.seeds[:count]:
                batch.setdefault(item.pairing, []).extend(seeds)
                del item.seeds[:count]
                budget -= cost * len(seeds)
            # A pairing goes to a second worker only once it has been seen to finish a match.
            if item.seeds and item.pairing in self._round_seconds:
                self._queue.appendleft(item.pairing)
        return list(batch.items())

    def isolate(self, batch: Batch) -> None:
        """Its pairings play one match at a time from here on."""
        for pairing, _ in batch:
            self._work[pairing].alone = True

    def record(self, batch: Batch, results: Results) -> Results:
        """Take back what was left unplayed. Returns outcomes to store, which may replace earlier ones."""
        outcomes: dict[int, list[Outcome]] = {pairing: [] for pairing, _ in batch}
        for pairing, outcome in results:
            outcomes[pairing].append(outcome)
            if outcome.status in (TIMEOUT, CRASH):
                self._stopped[pairing] = min(
                    outcome, self._stopped.get(pairing, outcome), key=lambda one: one.seed
                )
        implied = []
        for pairing, seeds in reversed(batch):
            item, done = self._work[pairing], outcomes[pairing]
            if done:
                rate = sum(outcome.seconds for outcome in done) / (len(done) * item.horizon)
                self._round_seconds[pairing] = rate
                if rate:
                    self._round_seconds[item.cost_group] = rate
            if left := set(seeds).difference(outcome.seed for outcome in done):
                item.seeds = sorted(left.union(item.seeds))
            if cause := self._stopped.get(pairing):
                reason = f"forfeits this seed too, since with seed {cause.seed} it {cause.reason}"
                later = (seed for seed in self._all_seeds[pairing] if seed > cause.seed)
                implied += [
                    (pairing, cause._replace(seed=seed, reason=reason, traceback="")) for seed in later
                ]
                item.seeds = [seed for seed in item.seeds if seed < cause.seed]
            if item.seeds:
                self._queue.appendleft(pairing)
        return results + implied
