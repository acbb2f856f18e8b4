"""Keeps the best attack of each family. A challenger gets more seeds only while it might win."""

from collections.abc import Iterable

import numpy as np

from arena.attacks.script import Attack
from arena.players import Kind, Vector
from arena.search.budget import Budget
from arena.search.trials import Trials

Niche = tuple[str, Kind]
"""An attack's family, and its kind."""
PRECISION = 0.04
"""A leader gets seeds until its standard error is this share of its mean, if the budget allows."""
FEWEST_SEEDS = 6
"""Fewer could all miss a second kind of run, and look alike."""
MATCHES_PER_SEED, MOST_SEEDS, MOST_REMEMBERED = 40, 4096, 20_000


def _error(values: Vector) -> float:
    return float(values.std() / np.sqrt(len(values)))


class Race:
    """`steady` says that the learner's play depends on no coin, its own or the referee's."""

    def __init__(self, trials: Trials, steady: bool, rng: np.random.Generator) -> None:
        self.trials, self.steady, self._rng = trials, steady, rng
        self.leaders: dict[Niche, Attack] = {}
        self._scores: dict[Niche, tuple[float, float]] = {}
        self._values: dict[Attack, dict[int, float] | None] = {}

    def is_certain(self, attack: Attack) -> bool:
        """Whether every seed gives one value."""
        sees_draws = attack.sees in ("actions", "copy's action")
        return self.steady and bool(attack.phases) and not (attack.is_random or sees_draws)

    def values(self, attack: Attack, seeds: Iterable[int]) -> Vector | None:
        known = self._values.setdefault(attack, {})
        seeds = [0 for _ in seeds] if self.is_certain(attack) else list(seeds)
        if known is not None and (new := [seed for seed in dict.fromkeys(seeds) if seed not in known]):
            if (found := self.trials.values(attack, new)) is None:
                known = self._values[attack] = None
            else:
                known.update(zip(new, found, strict=True))
        return None if known is None else np.array([known[seed] for seed in seeds])

    def mean(self, attack: Attack, seeds: Iterable[int]) -> float:
        values = self.values(attack, seeds)
        return -np.inf if values is None else float(values.mean())

    def seeds(self, attack: Attack) -> range:
        """Those that it has played."""
        return range(max(len(self._values.get(attack) or ()), 1))

    def standings(self, caution: float = 0.5) -> list[tuple[Niche, Attack]]:
        """By mean, less so many standard errors."""
        scores = {niche: mean - caution * error for niche, (mean, error) in self._scores.items()}
        return sorted(self.leaders.items(), key=lambda item: -scores[item[0]])

    def enter(self, family: str, attack: Attack) -> bool:
        """Whether it takes the lead of its niche."""
        if len(self._values) > MOST_REMEMBERED:
            self._values = {leader: self._values[leader] for leader in self.leaders.values()}
        niche = (family, self.trials.kind(attack))
        leader = self.leaders.get(niche)
        if leader == attack or (leader and not self._beats(attack, leader)):
            return False
        return self._lead(niche, attack, self.seeds(leader) if leader else range(1))

    def confirm(self, niche: Niche) -> None:
        """Give a leader more seeds if its mean is uncertain, since it may have won by luck."""
        attack = self.leaders[niche]
        values = self.values(attack, self.seeds(attack))
        if values is None or self.is_certain(attack):
            return
        count = len(values)
        noisy = count < min(FEWEST_SEEDS, 2 + self.trials.matches / 200) or values.std(
            ddof=1
        ) > PRECISION * abs(values.mean()) * np.sqrt(count)
        if noisy and count < 2 + self.trials.matches / MATCHES_PER_SEED:
            self._lead(niche, attack, range(count + 1 + count // 3))

    def _lead(self, niche: Niche, attack: Attack, seeds: range) -> bool:
        if (values := self.values(attack, seeds)) is not None:
            self.leaders[niche], self._scores[niche] = attack, (values.mean(), _error(values))
        elif self.leaders.get(niche) == attack:
            del self.leaders[niche]
        return values is not None

    def _beats(self, attack: Attack, leader: Attack) -> bool:
        seeds = self._rng.permutation(self.seeds(leader))
        if (theirs := self.values(leader, seeds.tolist())) is None:
            return True
        count = max(1, len(seeds) // 8)
        while (ours := self.values(attack, seeds[:count].tolist())) is not None:
            lead = ours.mean() - theirs[:count].mean()
            if count == len(seeds):
                return bool(lead > 1e-12 * abs(theirs.mean()))
            # Going on needs a lead on these seeds, or a mean near the leader's on all.
            doubt = 0.5 * theirs.std() * np.sqrt(1 / count - 1 / len(seeds))
            if lead <= 0 and ours.mean() + doubt < theirs.mean():
                break
            count = min(2 * count, len(seeds))
        return False

    def playoff(self, attacks: Iterable[Attack], budget: Budget) -> Attack | None:
        """The best, on ever more seeds for those that might yet be. Of equals, the first.

        A mean counts a standard error less, since the winner among wild attacks is often only lucky.
        """
        field, seeds = list(dict.fromkeys(attacks)), 2
        while True:
            samples = {one: found for one in field if (found := self.values(one, range(seeds))) is not None}
            if not samples:
                return None
            best = max(samples, key=lambda one: float(f"{samples[one].mean() - _error(samples[one]):.9g}"))
            gaps = {one: samples[best] - sample for one, sample in samples.items() if one != best}
            width = 2 + 16 / seeds  # In standard errors. A few seeds understate the spread.
            slack = 0.1 * abs(samples[best].mean()) * (seeds < FEWEST_SEEDS and not self.is_certain(best))
            rivals = [
                one for one, gap in gaps.items() if gap.mean() < slack + width * gap.std() / np.sqrt(seeds)
            ]
            if not rivals or budget.used > 0.5 or seeds >= MOST_SEEDS:
                return best
            field, seeds = [one for one in field if one == best or one in rivals], 2 * seeds
