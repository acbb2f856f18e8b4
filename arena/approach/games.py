"""The games of the two approachability tracks."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from arena.approach.rows import Rows, rows_of
from arena.errors import InputError
from arena.frozen import Rebuilt, frozen
from arena.games import Game
from arena.geometry.polytopes import corners_of_sums
from arena.geometry.projection import EPSILON
from arena.geometry.targets import Target
from arena.players import Vector

if TYPE_CHECKING:
    from arena.approach.analysis import Analysis

Scoring = Literal["sampled", "mixed"]
MAX_CHOICES, MAX_NUMBERS = 1000, 10**7


def check_size(n_actions: int, n_outcomes: int, each: int) -> None:
    """`each` is how many numbers one pair of an action and an outcome needs."""
    if max(n_actions, n_outcomes) > MAX_CHOICES:
        raise InputError(
            f"The game has {n_actions:,} actions and {n_outcomes:,} outcomes. "
            f"The limit is {MAX_CHOICES:,} of each."
        )
    if (size := n_actions * n_outcomes * each) > MAX_NUMBERS:
        raise InputError(
            f"The game needs {size:,} numbers, {each:,} for each pair of an action and an outcome. "
            f"The limit is {MAX_NUMBERS:,}."
        )


@dataclass(frozen=True, eq=False, repr=False)
class TargetGame(Game, Rebuilt):
    """The learner picks an action and Nature an outcome. The mean of their payoffs should near `target`."""

    payoff: Vector
    target: Target
    scoring: Scoring = "sampled"
    """Whether the payoff is that of the action drawn, or the mean under the learner's distribution."""

    __eq__, __hash__ = object.__eq__, object.__hash__  # Those of Game would compare the track alone.

    def __post_init__(self) -> None:
        self._set(payoff=frozen(self.payoff))
        if self.scoring not in ("sampled", "mixed"):
            raise InputError(f"scoring must be 'sampled' or 'mixed', not {self.scoring!r}.")
        if self.target.dimension != self.dimension:
            raise InputError(
                f"The payoffs have {self.dimension} coordinates, and the target has {self.target.dimension}."
            )
        if 0 < np.abs(self.payoff).max() < 1e-100:
            raise InputError("Every payoff is below 1e-100 in size. Rescale the game.")
        check_size(self.n_actions, self.n_outcomes, self.payoff[0, 0].size)

    def __repr__(self) -> str:
        return f"<{self.track} game: {self.description}>"

    @property
    def n_actions(self) -> int:
        return int(self.payoff.shape[0])

    @property
    def n_outcomes(self) -> int:
        return int(self.payoff.shape[1])

    @property
    def dimension(self) -> int:
        return int(self.payoff.shape[-1])

    @property
    def description(self) -> str:
        counts = {"action": self.n_actions, "outcome": self.n_outcomes, "coordinate": self.dimension}
        parts = [f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items()]
        return f"{', '.join(parts)}, {self.scoring} scoring"

    @property
    def vertices(self) -> Vector:
        """The payoffs by action, outcome, vertex and coordinate. A vector payoff is one vertex."""
        return self.payoff.reshape(self.n_actions, self.n_outcomes, -1, self.dimension)

    @cached_property
    def diameter(self) -> float:
        """The largest distance between two payoffs. Beyond 2,000 distinct ones, an upper bound on it."""
        points = np.unique(self.payoff.reshape(-1, self.dimension), axis=0)
        points = points - points.mean(axis=0)
        squares = (points**2).sum(axis=1)
        if len(points) > 2000:
            return float(2 * np.sqrt(squares.max()))
        return float(np.sqrt((squares[:, None] + squares - 2 * points @ points.T).max()))

    @cached_property
    def corners(self) -> Vector:
        """By corner, pair and coordinate: weighted by the pairs' frequencies, they span the mean set."""
        return corners_of_sums(self.vertices.reshape(self.n_actions * self.n_outcomes, -1, self.dimension))

    @cached_property
    def rows(self) -> Rows:
        """Half-spaces that hold the target, with each payoff's excess over each."""
        return rows_of(self.vertices, self.target, self.diameter)

    @property
    def excess(self) -> Vector:
        return self.rows.excess

    @cached_property
    def analysis(self) -> "Analysis":
        """What can be proven of the game, on a budget of steps, so that it is the same everywhere."""
        from arena.approach.analysis import Analysis

        return Analysis(self)

    def distances(self, frequencies: Any) -> Vector:
        """For each table of the pairs' frequencies, how far the mean set's farthest point is from the target.

        What rounding alone could explain is 0.
        """
        return self.distances_by_match(np.reshape(frequencies, (1, -1, self.n_actions * self.n_outcomes)))[0]

    def distances_by_match(self, frequencies: Vector) -> Vector:
        """The same for a stack of lists of flat tables. Each list gets the bits that it would get alone."""
        if len(frequencies) > 1 and frequencies[..., 0].size * self.corners[:, 0].size > 10**6:
            return np.concatenate([self.distances_by_match(half) for half in np.array_split(frequencies, 2)])
        weights = (frequencies / frequencies.sum(axis=-1, keepdims=True))[:, None]
        means = weights @ self.corners
        away = np.abs(
            means - self.target.project_each(means.reshape(-1, self.dimension)).reshape(means.shape)
        )
        squares = (away * away).sum(axis=-1)
        rounding = 16 * EPSILON * (away * (weights @ np.abs(self.corners))).sum(axis=-1)
        return np.sqrt(np.where(squares > rounding, squares, 0.0).max(axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class VectorGame(TargetGame):
    """`payoff` is indexed by action, outcome and coordinate."""

    proof: str = ""
    """Why the target is approachable, if the constructor knows."""
    losses: Vector | None = None
    """For external regret: by outcome, the losses in [0, 1] that an experts learner is shown."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(corners=self.payoff.reshape(1, -1, self.dimension))
        if self.losses is not None:
            self._set(losses=frozen(self.losses))


@dataclass(frozen=True, eq=False, repr=False)
class SetGame(TargetGame):
    """`payoff` is indexed by action, outcome, vertex and coordinate. Short lists repeat a vertex."""
