"""The ℓp families on any cone. A cone's apex may lie anywhere, so a point is one too."""

import math
from functools import lru_cache

import numpy as np

import arena
from arena.learners.approach.steering import Steering, add_payoff
from arena.learners.lp import Order, dual_order, sharpen
from arena.learners.weights import add
from arena.vectors import add_multiple, affine, copy_into, each


@lru_cache(maxsize=16)
def _apex(game: arena.VectorGame) -> tuple[float, ...]:
    """For a target that is known only by its projection, the origin is tried."""
    target, origin = game.target, np.zeros(game.dimension)
    size = float(np.abs(game.payoff).max()) or 1.0
    if (faces := target.half_spaces) is not None:
        if not len(faces.h):
            return tuple(origin)
        # From far enough along the sum of the normals, the apex is nearest. Other faces must be redundant.
        far = 1e4 * (size + np.abs(faces.h).max())
        through = faces.G @ target.project(far * faces.G.sum(axis=0)) - faces.h >= -1e-12 * far
        apex = np.linalg.lstsq(faces.G[through], faces.h[through])[0]
        meet = np.allclose(
            (faces.G @ apex)[through], faces.h[through], rtol=0, atol=1e-13 * (size + np.abs(apex).max())
        )
        if (
            through.any()
            and meet
            and all(arena.Cone(faces.G[through]).distance(row) < 1e-9 for row in faces.G[~through])
        ):
            return tuple(apex)
    else:
        points = size * np.random.default_rng(0).normal(size=(32, game.dimension))
        nearest = target.project_each(points)
        scaled = (target.project_each(factor * points) / factor for factor in (1e-3, 1e3))
        if all(np.allclose(other, nearest, rtol=0, atol=1e-6 * size) for other in scaled):
            return tuple(origin)
    raise arena.Decline("the target is not a cone")


@arena.compiled
class LpDualAveraging(Steering, arena.ApproachabilityLearner):
    """Dual averaging with the ℓp norm, on a cone. At p = 2 it is Blackwell's strategy.

    Rule: with θ the total payoff and w its ℓq residual from the cone, steer along sign(w)|w|^(q − 1), where
    q = p/(p − 1). The optimistic form adds the last r to θ first. The default p is as for d experts.
    Bound: d^(1/2 − 1/q)·M_q·√((q − 1)/T) in d coordinates, with M_q the payoffs' greatest ℓq distance from
    the apex; twice that if optimistic. A cone with no list of faces needs p = 2.
    Source: at p = 2, Blackwell 1956, and Farina, Kroer and Sandholm 2021.
    """

    name = "lp-da"
    forgets = False

    def __init__(
        self,
        game: arena.VectorGame,
        horizon: int,
        rng: np.random.Generator,
        *,
        p: Order | None = None,
        optimistic: bool = False,
    ) -> None:
        super().__init__(game, game.payoff, game.target)
        self.apex, faces, d = np.array(_apex(game)), game.target.half_spaces, game.dimension
        if faces is None and p not in (None, 2):
            raise arena.Decline("on a cone with no list of faces, it needs p = 2")
        self.q, self.optimistic = dual_order(p, d if faces is not None else 1), bool(optimistic)
        self.normals = np.zeros((0, d)) if faces is None else faces.G.copy()
        # Along the axes, the nearest point is the same in every norm.
        self.euclidean = self.q == 2 or bool((np.count_nonzero(self.normals, axis=1) == 1).all())
        self.totals, self.last = np.zeros(d), np.zeros(d)
        sizes = np.abs(game.payoff - self.apex)
        largest = sizes.max(axis=2, keepdims=True) + 1e-300
        longest = (largest[..., 0] * np.linalg.norm(sizes / largest, self.q, axis=2)).max()
        plain = d ** (0.5 - 1 / self.q) * longest * math.sqrt((self.q - 1) / horizon)
        self.guarantee = float(plain * (1 + self.optimistic))

    def reduce(self, vector: arena.Vector, to_direction: bool) -> None:
        """Replace it by its residual from the cone, or by the direction that is dual to that."""
        if self.euclidean:
            add(vector, self.apex)
            add_multiple(vector, -1.0, self.target.project(vector))
            sharpen(vector, self.q - 1 if to_direction else 1.0)
        else:
            copy_into(vector, arena.cone_residual(self.normals, vector, self.q)[1 if to_direction else 0])

    def act(self) -> arena.Vector:
        copy_into(self.direction, self.totals)
        if self.optimistic:
            add(self.direction, self.last)
        self.reduce(self.direction, True)
        return self.steer()

    def observe(self, action: int, outcome: int) -> None:
        each(self.last, affine, self.apex, -1.0, 0.0)
        add_payoff(self.last, self.payoff, self.p, self.mixed, action, outcome)
        add(self.totals, self.last)
        if self.forgets:
            self.reduce(self.totals, False)


@arena.compiled
class LpMirrorDescent(LpDualAveraging):
    """Mirror descent with the ℓp norm, on a cone: as lp-da, but it keeps only the residual.

    Rule: θ ← the ℓq residual of θ + r from the cone.
    Bound: that of lp-da.
    Source: at p = 2, Farina, Kroer and Sandholm 2021.
    """

    name = "lp-omd"
    forgets = True
