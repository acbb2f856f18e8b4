"""Writes an attack's file, and draws it beside the learner's play."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from arena.attacks.documents import FORMAT_KEY, to_text
from arena.attacks.script import Attack
from arena.attacks.words import describe
from arena.commands.pictures import output_path, write_output
from arena.errors import InputError
from arena.naming.players import TABLE_SUFFIXES
from arena.players import Bound
from arena.search.trials import Trials
from arena.search.verdict import Sample, evidence

DRAWN_NUMBERS, MOST_DRAWN, CLOSE_UP = 10**6, 20_000, 60


def attack_path(out: str | os.PathLike[str], with_picture: bool) -> Path:
    """Whatever would stop the file is refused here, before any work."""
    path = output_path(out)
    if path.suffix.lower() in (*TABLE_SUFFIXES, ".png", ".pdf", ".svg"):
        raise InputError(f"An adversary is saved as TOML, JSON or Python, so '{out}' needs another name.")
    for place in (path, beside(path, "bound"), beside(path, "failure")):
        if place.exists() and not (place.is_file() and _holds_attack(place)):
            raise InputError(
                f"'{place}' exists and is not an attack, so it is not replaced. Choose another name."
            )
    if with_picture and picture_of(path).exists() and not path.exists():
        raise InputError(f"'{picture_of(path)}' would be replaced. Choose another name, or give --plot.")
    return path


def picture_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.png")


def _holds_attack(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(40)
    return not start or FORMAT_KEY.encode() in start


def beside(path: Path, word: str) -> Path:
    return path.with_stem(f"{path.stem}-{word}")


def save_attack(path: Path, document: dict[str, Any]) -> None:
    write_output(path, to_text(document, path.suffix).encode())


def draw_attack(path: Path, trials: Trials, sample: Sample, bound: Bound | None) -> bool:
    """The first of the matches that scored it, if that finishes."""
    from arena.leaderboards.attacks import draw_match

    subject, horizon = trials.subject, trials.subject.horizon
    count = min(MOST_DRAWN, DRAWN_NUMBERS // max(trials.moves.size, len(trials.moves.units)))
    close = _close_up(sample.attack, count)
    # Rounds are drawn at random, since evenly spaced ones could all fall on one step of a cycle.
    spread = 1 + np.random.default_rng(0).choice(horizon, min(horizon, count), replace=False)
    rounds = np.unique(np.r_[1, spread, close, horizon]).astype(np.int64)
    if (trace := trials.trace(sample.attack, rounds, sample.adversary)) is None:
        return False
    noun = {"losses": ("Loss", "Action"), "outcomes": ("Chance", "Outcome"), "costs": ("Cost", "Coordinate")}
    image = draw_match(
        f"{subject.learner.label} on {subject.game.label}, first seed",
        describe(sample.attack),
        path.suffix[1:].lower(),
        rounds,
        trace.moves,
        trace.plays,
        trials.track.scores(subject.game.game, trace.tallies).curve,
        (*noun[trials.moves.plays], trials.track.score),
        close,
        bound.value if bound and evidence(sample, bound) and bound.covers_mean(sample.kind) else None,
    )
    write_output(path, image)
    return True


def _close_up(attack: Attack, most: int) -> range:
    """Some rounds in which moves change too fast for the whole match to show them, if there are any."""
    horizon, ends = attack.horizon, [phase.until or attack.horizon for phase in attack.phases]
    for start, end, phase in sorted(
        zip([0, *ends], ends, attack.phases, strict=False), key=lambda one: one[0] - one[1]
    ):
        length = max(CLOSE_UP, 3 * phase.period if phase.period < horizon else 0)
        if (len(phase.steps) > 1 or phase.steps[0].order) and length <= min(most, horizon / 10):
            middle = max(start, (start + end - length) // 2)
            return range(middle + 1, min(middle + length, horizon) + 1)
    return (
        range(horizon // 2, horizon // 2 + CLOSE_UP) if attack.spec and horizon >= 10 * CLOSE_UP else range(0)
    )
