"""What a track tells the referee: its games, what each side is handed, and how play is scored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.attacks.moves import Moves
from arena.games import Game
from arena.players import Vector, takes_forecast
from arena.referee.sampling import draw_action, explain_distribution

REFEREE_VERSION = 2
"""Part of every match's identity. Raise it with any change that could alter a result."""

# Faults that stop the loop. For the first two, the offending number is left in `move[0]`.
FINE, WRONG_INDEX, WRONG_LENGTH, WRONG_VALUES = range(4)


class Returns(Enum):
    NOTHING = "nothing"
    DISTRIBUTION = "a distribution, or an index"
    VECTOR = "a vector of numbers"


@dataclass(frozen=True)
class Call:
    """A method of the contract. `arguments` picks its arguments from a vector, an index and a real."""

    method: str
    arguments: Callable[[Vector, int, float], tuple[Any, ...]]
    parameters: tuple[str, ...] = ()
    takes_vector: bool = False
    returns: Returns = Returns.NOTHING


def no_arguments(given: Vector, index: int, real: float) -> tuple[()]:
    return ()


def the_vector(given: Vector, index: int, real: float) -> tuple[Vector]:
    return (given,)


def the_index(given: Vector, index: int, real: float) -> tuple[int]:
    return (index,)


def index_and_real(given: Vector, index: int, real: float) -> tuple[int, float]:
    return (index, real)


def write_index(index: int, move: Vector) -> int:
    """Turn an action's index into the distribution that plays it surely."""
    if index < 0 or index >= len(move):
        move[0] = index
        return WRONG_INDEX
    move.fill(0.0)
    move[index] = 1.0
    return FINE


class Sizes(NamedTuple):
    """The lengths of a game's vectors."""

    play: int
    move: int
    feedback: int
    tally: int


class Scores(NamedTuple):
    """Of one match, or with a leading axis for several."""

    curve: Vector
    """The match's value at each checkpoint, the last being the horizon."""
    sampled: Vector
    """The final score of the actions drawn, for quantiles and the worst run."""
    details: Vector
    """What the track's `details` names."""


class Minimax(NamedTuple):
    value: float
    exact: bool
    """Otherwise it is the leading term as the horizon grows."""


class Adapter(NamedTuple):
    """Lets another track's learners play some of this track's games, as if they were at home."""

    learner: type
    feedback: Call
    view: Callable[[Any], Game | None]
    """The game that such a learner is handed, or None if it cannot play this one."""
    covers: str


@cache
def spread_checkpoints(horizon: int) -> NDArray[np.int64]:
    """At most 32 rounds at any horizon: logarithmic, with eighths that fill in its later part."""
    rounds = np.concatenate([np.geomspace(1, horizon, 25), np.linspace(0, horizon, 9)[1:]])
    return np.array(sorted(set(rounds.round().clip(1, horizon))), np.int64)


@dataclass(frozen=True)
class Track:
    """One setting of online learning. A module of `arena.tracks` defines it as `TRACK`."""

    name: str
    score: str
    games: Mapping[str, Callable[..., Game]]
    """Constructors by name. The one named after the track also reads its game files."""
    learner: type
    adversary: type
    feedback: Call
    """The learner's `observe`."""
    choice: Returns
    """What the adversary's `choose` returns."""
    sizes: Callable[[Any], Sizes]
    settle: Callable[..., tuple[bool, float]]
    """Compiled into the loop: `settle(data, tally, play, mass, action, move, given, dice)` checks
    the adversary's move, updates the tally, and fills `given` with any vector that the learner is owed.
    It returns whether the move was legal, and any real that the learner is owed."""
    explain_move: Callable[[Vector], str]
    """Why `settle` found this move illegal, with the remedy."""
    scores: Callable[[Any, Vector], Scores]
    """From the game and the tally at each checkpoint. Scoring several matches at once must change no bit."""
    sparring: Mapping[str, type]
    """By role, a plain player to compare a compiled opponent's two modes against."""
    moves: Callable[[Any], Moves]
    """The adversary's moves, as an attack writes them."""
    position: Callable[[Any, Vector], Vector]
    """For each tally, the numbers that decide how much more the score will change."""
    scale: Callable[[Any, int, str | None], float | None]
    """From a game, a horizon and its class: payoff range times rate. None if all tie or none learns."""
    data: Callable[[Any], Vector] = lambda game: np.empty(0)
    """The numbers of a game that `settle` and `read_play` read."""
    dice: int = 0
    """The uniform draws that `settle` needs each round, to sample an outcome or a signal."""
    horizons: tuple[int, ...] = (10_000,)
    """For a suite that gives none."""
    checkpoints: Callable[[int], NDArray[np.int64]] = spread_checkpoints
    details: str = "action_regrets"
    """What `scores` keeps of a match's end: the regret to each action, "frequencies", "last_gaps" or ""."""
    prepare: Callable[[Any], object] = lambda game: None
    """Loads what any match of a game needs, so that no player's clock pays for it."""
    inspect: Callable[[Any, float | None], dict[str, Any]] | None = None
    """A game's class and certificate, within some seconds. With None, as boards show them."""
    picture: Callable[..., dict[str, Any]] | None = None
    """What to draw of a game; given some rounds and the tally at each, of a match too."""
    minimax: Callable[[Any, int], Minimax | None] = lambda game, horizon: None
    """The least worst case that any learner can have, where it is known."""
    lender: str = ""
    """A learner that draws no coins. Its worst oblivious attack is also played against those that do."""
    adapter: Adapter | None = None
    suffixes: tuple[str, ...] = ()
    """A file with one of these is a game: the `payoff` of the constructor named after the track."""
    seats: Callable[[Any], tuple[Game, ...]] | None = None
    """For self-play, the game that each copy of the learner is handed. No adversary plays."""

    # The rest differ only for a track whose learner plays points, and not distributions over actions.
    act: Call = Call("act", no_arguments, returns=Returns.DISTRIBUTION)
    watch: Call = Call("observe", the_index, ("action",))
    """The adversary's `observe`. If it takes a vector, it gets the learner's point."""
    read_play: Callable[..., tuple[bool, float, int]] = draw_action
    """Compiled into the loop: `read_play(data, play, coin)` returns whether the learner's
    move is legal, its total mass, and the action drawn, or -1 if there is none."""
    explain_play: Callable[[Vector], str] = explain_distribution

    def calls(self, cls: Any) -> tuple[Call, ...]:
        """A player's method that moves, then the one that observes, if it observes."""
        if cls.role == "learner":
            return self.act, self.adapter.feedback if self.adapter and self.adapts(cls) else self.feedback
        if takes_forecast(cls):
            choose = Call("choose", the_vector, ("forecast",), takes_vector=True, returns=self.choice)
        else:
            choose = Call("choose", no_arguments, returns=self.choice)
        return (choose, self.watch) if hasattr(cls, "observe") else (choose,)

    def admits(self, cls: Any) -> bool:
        if cls.tracks is not None and self.name not in cls.tracks:
            return False
        if cls.role == "learner":
            return issubclass(cls, self.learner)
        return self.seats is None and issubclass(cls, self.adversary)

    def adapts(self, cls: Any) -> bool:
        return (
            self.adapter is not None
            and not self.admits(cls)
            and issubclass(cls, self.adapter.learner)
            and cls.tracks is None
        )

    def view(self, game: Game, cls: Any) -> Game | None:
        """The game that a player of this class is handed, or None if it cannot play."""
        if self.adapter and self.adapts(cls):
            return self.adapter.view(game)
        if self.seats and self.admits(cls):
            return max(self.seats(game), key=lambda seat: self.sizes(seat).play)
        return game if self.admits(cls) else None
