"""An attack as plain keys and values, and as the text of a file."""

import json
import pprint
from collections.abc import Mapping
from functools import cache
from typing import Any

import tomli_w

from arena.attacks.script import Attack
from arena.errors import InputError

FORMAT_KEY, FORMAT_VERSION = "attack_format", 1
PYTHON_NAME = "attack"
"""A Python file holds the document under this name."""


def to_document(attack: Attack, about: str = "") -> dict[str, Any]:
    """Fields at their defaults are left out."""
    return {FORMAT_KEY: FORMAT_VERSION, **({"about": about} if about else {}), **_plain(attack)}


def _plain(value: Any) -> Any:
    if hasattr(value, "_fields"):
        standard = value._field_defaults
        fields = value._asdict().items()
        return {name: _plain(item) for name, item in fields if name not in standard or item != standard[name]}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def to_text(document: Mapping[str, Any], suffix: str) -> str:
    if suffix.lower() == ".json":
        return json.dumps(document, indent=1, ensure_ascii=False) + "\n"
    if suffix.lower() == ".py":
        return f"{PYTHON_NAME} = {pprint.pformat(document, sort_dicts=False)}\n"
    return tomli_w.dumps(document, indent=2)


@cache
def _adapter() -> Any:
    import pydantic

    return pydantic.TypeAdapter(Attack)


def from_document(document: Mapping[str, Any], source: str) -> Attack:
    import pydantic

    if FORMAT_KEY not in document:
        raise InputError(
            f"{source} is not an attack: it has no key '{FORMAT_KEY}'. `arena stress` writes one."
        )
    if document[FORMAT_KEY] != FORMAT_VERSION:
        raise InputError(
            f"{source} has {FORMAT_KEY} {document[FORMAT_KEY]!r}, and this release reads {FORMAT_VERSION}. "
            "Upgrade regret-arena."
        )
    try:
        attack: Attack = _adapter().validate_python(
            {key: value for key, value in document.items() if key not in (FORMAT_KEY, "about")}
        )
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{source}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None
    if problem_found := _inconsistency(attack):
        raise InputError(f"{source}: {problem_found}.")
    return attack


def _inconsistency(attack: Attack) -> str:
    steps = list(attack.steps())
    moves = [move for step in steps for move in (step.move, step.drift) if move]
    moves += [node.move for node in attack.tree]
    ends = [0, *(phase.until for phase in attack.phases[:-1])]
    if sum(map(bool, (attack.phases, attack.tree, attack.spec))) != 1:
        return "an attack has exactly one of phases, tree and spec"
    if len(set(map(len, moves))) > 1:
        return "its moves differ in length"
    if attack.plays != "costs" and any(min(move) < 0 for move in moves):
        return f"{attack.plays} cannot be negative"
    if ends != sorted(set(ends)):
        return "each phase but the last needs an until, later than the one before"
    if attack.reads_play and attack.sees == "nothing":
        return "a step reads the learner's play, so set sees"
    if attack.plays != "losses" and any(step.order for step in steps):
        return "only losses can be put in order"
    if any(max(step.at * (step.watch == "lag"), step.spare or 0) >= len(step.move) for step in steps):
        return "a step names a coordinate that its move lacks"
    if attack.recall != 1 and (attack.sees != "actions" or (attack.plays == "costs" and not attack.recall)):
        return "recall needs sees = 'actions', and among costs it must be at least 1"
    if attack.tree and (
        attack.plays == "costs" or max(max(n.after, default=0) for n in attack.tree) >= len(moves)
    ):
        return "a tree plays losses or outcomes, and each node leads to others of its own"
    return ""
