"""A suite: which games, players, horizons and seeds make up a tournament."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from arena.errors import InputError, suggestion
from arena.games import MAX_HORIZON
from arena.tracks import all_tracks

EVERY_BUILT_IN = "all"
MAX_SEEDS, PILOT_SEEDS, SEARCH_MATCHES = 1_000_000, 1024, 600


def means_all(item: Any) -> bool:
    return isinstance(item, str) and item.strip().lower() == EVERY_BUILT_IN


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]


Specs = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]
Horizons = Annotated[
    list[Annotated[int, Field(ge=1, le=MAX_HORIZON)]], BeforeValidator(_listed), Field(min_length=1)
]
Seeds = Annotated[int, Field(ge=1, le=MAX_SEEDS)]


class GameEntry(BaseModel):
    """An item of `games`. Written as a table, it can have lists of its own."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    game: Any
    horizons: Horizons | None = None
    learners: Specs | None = None
    adversaries: Specs | None = None
    scale: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """What its scores are divided by in the track's summary."""
    rates: dict[str, Annotated[float, Field(allow_inf_nan=False)]] = {}
    """By learner, the exponent that theory gives."""


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = 0
    seeds: Seeds = 64
    max_seeds: Seeds | None = None
    horizons: Horizons | None = None
    tracks: Annotated[list[str], BeforeValidator(_listed), Field(min_length=1)] | None = None
    games: Specs = [EVERY_BUILT_IN]
    learners: Specs = [EVERY_BUILT_IN]
    adversaries: Specs = [EVERY_BUILT_IN]
    search: bool | Annotated[int, Field(ge=10, le=10**7)] = False
    timeout: Annotated[float, Field(gt=0, le=10**7)] = 60.0
    memory: Annotated[float, Field(ge=0.5, le=10**6)] = 4.0

    @property
    def most_seeds(self) -> int:
        """For a heavy-tailed cell. A suite that names only its `seeds` gets just those."""
        return max(self.seeds, self.max_seeds or PILOT_SEEDS * ("seeds" not in self.model_fields_set))

    @property
    def search_matches(self) -> int:
        """The budget of each search, as the rounds of so many matches."""
        return SEARCH_MATCHES if self.search is True else self.search

    @property
    def entries(self) -> list[GameEntry]:
        return [item if isinstance(item, GameEntry) else GameEntry(game=item) for item in self.games]

    def without_learners(self) -> "Suite":
        games = [entry.model_copy(update={"learners": None}) for entry in self.entries]
        return self.model_copy(update={"learners": [], "games": games})

    def written(self) -> dict[str, Any]:
        """As plain data. What only a Python caller can pass, such as a class, becomes None."""
        return dict(_plain(self))


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return {
            key: _plain(getattr(value, key))
            for key in type(value).model_fields
            if key in value.model_fields_set
        }
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    return value if isinstance(value, str | int | float) else None


Model = TypeVar("Model", bound=BaseModel)


def _checked(model: type[Model], keys: Mapping[str, Any], prefix: str, what: str) -> Model:
    keys = {str(key).lower().replace("-", "_"): value for key, value in keys.items()}
    for key in keys:
        if key not in model.model_fields:
            raise InputError(f"{prefix}{what} has no key '{key}'. {suggestion(key, model.model_fields)}")
    try:
        return model(**keys)
    except ValidationError as error:
        problem = error.errors()[-1]
        if problem["type"] == "missing":
            raise InputError(f"{prefix}{what} needs the key '{problem['loc'][0]}'.") from None
        raise InputError(
            f"{prefix}{problem['loc'][0]} cannot be {problem['input']!r}. {problem['msg']}."
        ) from None


def make_suite(
    keys: Mapping[str, Any], source: str = "", overrides: Mapping[str, Any] | None = None
) -> Suite:
    """Check a suite's keys. `source` names its file in messages. `overrides` replace games' keys too."""
    prefix, overrides = f"{source}: " if source else "", overrides or {}
    if overrides:
        make_suite(keys, source)
        kept = {key: value for key, value in keys.items() if key != "max_seeds" or "seeds" not in overrides}
        keys, prefix = {**kept, **overrides}, ""
    suite = _checked(Suite, keys, prefix, "A suite")
    changes: dict[str, Any] = {}
    if any(isinstance(item, Mapping) for item in suite.games):
        changes["games"] = [
            _checked(
                GameEntry,
                {key: one for key, one in item.items() if key not in overrides},
                prefix,
                "A game's table",
            )
            if isinstance(item, Mapping)
            else item
            for item in suite.games
        ]
    if suite.tracks:
        changes["tracks"] = [track_named(name) for name in suite.tracks]
    return suite.model_copy(update=changes)


def track_named(written: str) -> str:
    if (name := written.strip().lower().replace("_", "-")) not in all_tracks():
        raise InputError(f"There is no track '{written}'. {suggestion(name, all_tracks())}")
    return name
