"""A pairing: its identity, and the seeds and checkpoints of its matches."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISpawnableSeedSequence
from numpy.typing import NDArray

from arena.fingerprint import digest
from arena.naming.entrants import Entrant
from arena.naming.games import NamedGame
from arena.players import is_built_in, is_compiled, takes_forecast
from arena.referee.protocol import REFEREE_VERSION

GROUP_ROUNDS, GROUP_NUMBERS = 2**19, 2**13
"""Limits on a group of matches: on their rounds, and on the length of their tallies."""
SMALLEST_GROUP, LARGEST_GROUP = 4, 512


def _entropy(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=32).digest()


class HashedSeed(ISpawnableSeedSequence):
    """Seeds a generator with a one-way hash, so a player that inspects its own learns no other."""

    def __init__(self, *parts: object) -> None:
        self._entropy, self._children = _entropy(repr(parts)), 0

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        stream = hashlib.shake_128(self._entropy).digest(n_words * np.dtype(dtype).itemsize)
        return np.frombuffer(bytearray(stream), dtype)

    def spawn(self, n_children: int) -> list[Any]:
        self._children += n_children
        return [HashedSeed(self._entropy, self._children, child) for child in range(n_children)]


@dataclass(frozen=True)
class Pairing:
    """A learner and an adversary on one game at one horizon. Its matches are numbered from 0.

    In self-play, the learner stands as the adversary too.
    """

    game: NamedGame
    learner: Entrant
    adversary: Entrant
    horizon: int
    root_seed: int
    compiling: bool = True

    @property
    def checkpoints(self) -> NDArray[np.int64]:
        return self.game.track.checkpoints(self.horizon)

    @property
    def opponent(self) -> str:
        return "self" if self.adversary is self.learner else self.adversary.label

    def compiles(self, entrant: Entrant) -> bool:
        return self.compiling and is_compiled(entrant.cls)

    @cached_property
    def takes_forecast(self) -> bool:
        return takes_forecast(self.adversary.cls)

    @cached_property
    def names_clash(self) -> bool:
        return self.learner.clashes_with(self.adversary)

    @cached_property
    def key(self) -> str:
        players = [(entrant.key, self.compiles(entrant)) for entrant in (self.learner, self.adversary)]
        return digest(REFEREE_VERSION, self.game.key, players, self.horizon, self.root_seed)

    @cached_property
    def is_built_in(self) -> bool:
        return is_built_in(self.learner.cls) and is_built_in(self.adversary.cls)

    @property
    def group_size(self) -> int:
        """How many of its matches are best played together."""
        if not (self.is_built_in and self.compiles(self.learner) and self.compiles(self.adversary)):
            return 1
        track, game = self.game.track, self.game.game
        tally = sum(track.sizes(seat).tally for seat in (track.seats(game) if track.seats else [game]))
        wanted = min(max(GROUP_ROUNDS // self.horizon, SMALLEST_GROUP), LARGEST_GROUP)
        return min(1 << wanted.bit_length() - 1, GROUP_NUMBERS // tally or 1)

    def _stream(self, role: str) -> tuple[object, ...]:
        """No learner enters a seed, so all meet the same sequences and none moves another's."""
        who = self.adversary.identity if role.startswith("adversary") else ""
        return self.root_seed, role, self.game.key, who, self.horizon

    def seed_sequence(self, role: str, seed: int) -> Any:
        return HashedSeed(*self._stream(role), seed)

    def seed_words(self, role: str, seeds: Sequence[int]) -> NDArray[np.int64]:
        """For each seed, the three words that its `seed_sequence` gives a generator."""
        opening = repr(self._stream(role))[:-1]
        words = [hashlib.shake_128(_entropy(f"{opening}, {seed!r})")).digest(24) for seed in seeds]
        return np.ndarray((len(seeds), 3), np.int64, b"".join(words))
