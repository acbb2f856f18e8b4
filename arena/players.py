"""The player contract: base classes, adversary kinds, bounds and the `compiled` marker."""

import inspect
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import numpy as np
from annotated_types import Ge, Gt, Le
from numpy.typing import NDArray

from arena.games import Game

Vector = NDArray[np.float64]
Kind = Literal["oblivious", "adaptive", "informed"]
KINDS: tuple[Kind, ...] = ("oblivious", "adaptive", "informed")

# Annotations for the settings of catalogued players, which are checked before any match is played.
Positive = Annotated[float, Gt(0), Le(10**12)]
Probability = Annotated[float, Ge(0), Le(1)]
Count = Annotated[int, Ge(1), Le(10**9)]


class Player:
    """Built afresh for each match as `Class(game, horizon, rng, **settings)`."""

    role: ClassVar[str]
    name: ClassVar[str]
    """Set in a class of an installed player package, this puts the class in the catalogue."""
    tracks: ClassVar[tuple[str, ...] | None] = None
    """If set, it plays only these of the tracks that its base classes fit."""

    def __init__(self, game: Game, horizon: int, rng: np.random.Generator) -> None:
        pass


class Learner(Player):
    """Each round, `act()` returns a distribution over actions or an action's index.

    It may set `self.bound` to its proven guarantee, a `Bound`.
    """

    role = "learner"


class ExpertsLearner(Learner):
    """Full information: `observe(losses)` gets every action's loss."""


class BanditLearner(Learner):
    """Bandit feedback: `observe(action, loss)` gets the action that the referee drew, and its loss."""


class ApproachabilityLearner(Learner):
    """Steers a vector payoff's average to a target: `observe(action, outcome)` gets the two draws."""


class RobustLearner(Learner):
    """Steers a mean of payoff sets into a target: `observe(action, outcome)` gets the two draws."""


class LinearLearner(Learner):
    """`act()` returns a point of `game.decisions`, and `observe(costs)` gets the round's cost vector."""


class LinearBanditLearner(Learner):
    """`act()` returns a point of `game.decisions`, and `observe(cost)` gets that point's cost."""


class PartialMonitoringLearner(Learner):
    """`observe(action, signal)` gets the action drawn, and its entry of `game.feedback` for the outcome."""


class PartialApproachabilityLearner(Learner):
    """Approaches a target unseen: `observe(action, signal)` gets the two draws."""


class Adversary(Player):
    """Each round, `choose()` returns its move. Its methods decide what it is told.

    With `observe(action)` it is adaptive. With `choose(forecast)` it is informed.
    """

    role = "adversary"
    pool: ClassVar[dict[str, tuple[Any, ...]]] = {}
    """The values of each setting that a bare name brings to a suite."""
    rehearses: ClassVar[bool | Literal["distribution"]] = False
    """If true, `choose(forecast)` sees the action of a private copy of the learner, and nothing
    of the real one, which then faces the same moves. Such an adversary is oblivious.
    With "distribution", it sees the copy's distribution."""

    @classmethod
    def data_shape(cls, **settings: Any) -> dict[str, int] | None:
        """For recorded data, its `horizon` and the game settings that it needs. It gets its own board."""
        return None

    @classmethod
    def least_mean(cls, game: Any, horizon: int) -> float | None:
        """A proven floor under every learner's mean score. A board flags a learner that falls below it."""
        return None


class LossAdversary(Adversary):
    """`choose` returns one loss in [0, 1] for each action."""


class CostAdversary(Adversary):
    """`choose` returns costs c with |c·x| ≤ 1 on the whole set. `observe(point)` gets the learner's x."""


class OutcomeAdversary(Adversary):
    """`choose` returns an outcome's index, or a distribution over outcomes for the referee to draw from."""


def takes_forecast(adversary: Any) -> bool:
    """Whether an adversary class's `choose` has a parameter for the learner's distribution."""
    return len(inspect.signature(adversary.choose).parameters) > 1


def kind_of(adversary: Any) -> Kind:
    """What an adversary class gets to know about the learner's play."""
    if adversary.rehearses:
        return "oblivious"
    if takes_forecast(adversary):
        return "informed"
    return "adaptive" if hasattr(adversary, "observe") else "oblivious"


@dataclass(frozen=True)
class Bound:
    """A proven upper bound on the score at the horizon, against adversaries up to the kind `against`.

    `notion` says what is bounded: "sure" is the match's value on every run, "expected" is its
    mean, and "pseudo" is pseudo-regret, the largest mean regret to one fixed action.
    """

    value: float
    notion: Literal["sure", "expected", "pseudo"] = "expected"
    against: Kind = "informed"

    def __post_init__(self) -> None:
        if self.notion not in ("sure", "expected", "pseudo") or self.against not in KINDS:
            raise ValueError(
                f"a Bound's notion is 'sure', 'expected' or 'pseudo', and against is one of {KINDS}"
            )
        object.__setattr__(self, "value", float(self.value))

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.value))

    def covers_mean(self, kind: Kind) -> bool:
        """Whether it bounds mean realised regret, the ranked score, against this kind of adversary."""
        strongest = "oblivious" if self.notion == "pseudo" else self.against
        return KINDS.index(kind) <= KINDS.index(strongest)


PlayerClass = TypeVar("PlayerClass", bound=type)


def compiled(cls: PlayerClass) -> PlayerClass:
    """Have Numba compile this class's methods, all but `__init__`, when it first plays.

    The class itself is unchanged, and its subclasses are plain unless they are marked too.
    """
    setattr(cls, "__arena_compiled__", True)  # noqa: B010
    return cls


def is_compiled(cls: type) -> bool:
    return "__arena_compiled__" in vars(cls)


def is_built_in(cls: type) -> bool:
    return cls.__module__.startswith("arena.")
