"""What `arena stress` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.attacks.documents import to_document
from arena.attacks.script import Attack
from arena.attacks.words import describe
from arena.players import Bound
from arena.referee.outcomes import sentence
from arena.search.report import Report
from arena.search.subject import Subject
from arena.search.verdict import Sample, evidence


@dataclass(frozen=True)
class Stress:
    game: str
    learner: str
    horizon: int
    score: str
    mean: float
    """On seeds that the search never met."""
    stderr: float
    seeds: int
    """0 if the mean is exact."""
    adversary: str
    """In a sentence."""
    kind: str
    broken: bool
    """Whether the learner's declared bound was broken."""
    attack: dict[str, Any] = field(repr=False)
    """What its file holds. It can stand as the adversary of `play` or `run`."""
    kinds: dict[str, dict[str, Any]] = field(repr=False)
    """For the worst of each kind: its `mean`, `stderr`, `seeds`, `adversary`, `kind` and `attack`."""
    pool: dict[str, Any] | None = field(repr=False)
    """The same for the worst built-in adversary."""
    bound: dict[str, Any] | None = field(repr=False)
    growth: list[dict[str, Any]] = field(repr=False)
    """The `mean`, `stderr` and declared `bound` at each `horizon`."""
    exponent: dict[str, float] | None = field(repr=False)
    failure: dict[str, Any] | None = field(repr=False)
    """The `reason`, `traceback` and `attack`, if some attack made the learner forfeit."""
    matches: int = field(repr=False)
    notes: list[str] = field(repr=False)
    paths: list[Path] = field(repr=False)


def stress_result(
    subject: Subject,
    result: Report,
    bounds: Mapping[int, Bound | None],
    matches: int,
    notes: list[str],
    paths: list[Path],
) -> Stress:
    """`bounds` are those declared at each horizon."""
    worst = result.worst
    assert worst is not None
    grown = {subject.horizon: worst, **result.growth} if result.growth else {}
    return Stress(
        game=subject.game.label,
        learner=subject.learner.label,
        horizon=subject.horizon,
        score=subject.game.track.score,
        **_figures(worst),
        broken=bool(result.verdict and result.verdict.status == "broken"),
        kinds={kind: _figures(sample) for kind, sample in result.kinds.items()},
        pool=result.pool and _figures(result.pool) | {"adversary": result.pool.attack.spec},
        bound=_bound(result),
        growth=[
            {"horizon": at, "mean": one.mean, "stderr": one.stderr, "bound": (b := bounds[at]) and b.value}
            for at, one in grown.items()
        ],
        exponent=_exponent(grown),
        failure=result.failure
        and {
            "reason": sentence(subject.learner.label, result.failure.outcome.reason),
            "traceback": result.failure.outcome.traceback,
            "attack": document_of(result.failure.attack),
        },
        matches=matches,
        notes=notes,
        paths=paths,
    )


def document_of(attack: Attack) -> dict[str, Any]:
    return to_document(attack, describe(attack))


def _figures(sample: Sample) -> dict[str, Any]:
    return {
        "mean": sample.mean,
        "stderr": sample.stderr,
        "seeds": 0 if sample.certain or sample.exact is not None else len(sample.values),
        "adversary": describe(sample.attack),
        "kind": sample.kind,
        "attack": document_of(sample.attack),
    }


def _bound(result: Report) -> dict[str, Any] | None:
    if result.verdict is None:
        return None
    bound, status, sample = result.verdict
    found = sample and evidence(sample, bound)
    closest = (
        {"what": found.what, "estimate": found.estimate, "kind": sample.kind} if sample and found else {}
    )
    return {**vars(bound), "status": status, **closest}


def _exponent(samples: dict[int, Sample]) -> dict[str, float] | None:
    from arena.leaderboards.exponents import fit_exponent

    fit = fit_exponent({horizon: [sample.values] for horizon, sample in samples.items()})
    return fit and dict(zip(("value", "low", "high"), map(float, fit), strict=True))
