"""A suite: which games, players, horizons and seeds make up a tournament."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from arena.errors import InputError, suggestion
from arena.games import MAX_HORIZON

EVERY_BUILT_IN = "all"
MAX_SEEDS, SEARCH_MATCHES = 1_000_000, 600


def means_all(item: Any) -> bool:
    return isinstance(item, str) and item.strip().lower() == EVERY_BUILT_IN


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]


Specs = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]
Horizon = Annotated[int, Field(ge=1, le=MAX_HORIZON)]


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = 0
    seeds: Annotated[int, Field(ge=1, le=MAX_SEEDS)] = 64
    horizons: Annotated[list[Horizon], BeforeValidator(_listed), Field(min_length=1)] | None = None
    games: Specs = [EVERY_BUILT_IN]
    learners: Specs = [EVERY_BUILT_IN]
    adversaries: Specs = [EVERY_BUILT_IN]
    search: bool | Annotated[int, Field(ge=10, le=10**7)] = False
    timeout: Annotated[float, Field(gt=0, le=10**7)] = 60.0

    @property
    def search_matches(self) -> int:
        """The budget of each search, as the rounds of so many matches."""
        return SEARCH_MATCHES if self.search is True else self.search


def make_suite(keys: Mapping[str, Any], source: str = "") -> Suite:
    """Check a suite's keys. `source` names its file in messages."""
    prefix = f"{source}: " if source else ""
    for key in keys:
        if key not in Suite.model_fields:
            raise InputError(f"{prefix}A suite has no key '{key}'. {suggestion(key, Suite.model_fields)}")
    try:
        suite = Suite(**keys)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{prefix}{problem['loc'][0]} cannot be {problem['input']!r}. {problem['msg']}."
        ) from None
    return suite
