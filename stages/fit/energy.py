"""How badly a pose explains one frame, and the Gauss-Newton steps that improve it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from ..geometry.arrays import Floats, Indices
from ..geometry.complex_points import Complex, as_points
from .body import SCALE, Body
from .evidence import Evidence, outward
from .marks import REACH, landmarks_for
from .priors import LIMIT_WEIGHT, joint_springs

# An outline point one working pixel out of place costs 1. The rest are weighed against that.
OUTLINE_SOFTNESS = 2.5  # working pixels, past which a miss costs in proportion, not squared
NORMAL_REACH = 5.0  # working pixels that a match may go further, to find an edge facing its way
COLOUR_WEIGHT, COLOUR_SOFTNESS = 0.004, 14.0  # Lab levels
FLOW_WEIGHT, FLOW_SOFTNESS = 0.25, 1.5
LANDMARK_WEIGHT = 2.0
OVERSHOOT = 1.3
OUTSIDE_SOFTNESS = 3.0
SETTLED = 5.0  # the gain in cost below which a step is the last


@dataclass(frozen=True)
class Tracks:
    """Where some samples should be: by optical flow, or by landmarks."""

    samples: Indices
    targets: Complex
    trust: Floats

    def __add__(self, other: "Tracks") -> "Tracks":
        return Tracks(*map(np.append, vars(self).values(), vars(other).values()))


@dataclass(frozen=True)
class Prior:
    """A pose that the neighbouring frames lead one to expect."""

    pose: Floats
    weights: Floats


class Terms:
    """Robust squared residuals, gathered into a 2x2 system at each sample."""

    def __init__(self, count: int) -> None:
        self.cost = 0.0
        self._sums = np.zeros((5, count))

    def add(self, samples: Indices, slopes: Complex, residuals: Floats, weights: Floats) -> None:
        x, y = slopes.real, slopes.imag
        products = (x * x, x * y, y * y, x * residuals, y * residuals)
        for total, product in zip(self._sums, products, strict=True):
            total += np.bincount(samples, weights * product, len(total))

    def pull(self, squares: Floats, softness: float) -> Floats:
        """Charge for misses that must be mended however large. Returns their weights."""
        root = np.sqrt(1 + squares / softness**2)
        self.cost += 2 * softness**2 * float((root - 1).sum())
        return 1 / root

    def hint(self, squares: Floats, softness: float, weight: float | Floats) -> Floats:
        """Charge for misses that are probably wrong when large. Returns their weights."""
        self.cost += softness**2 * float((weight * np.log1p(squares / softness**2)).sum())
        return weight / (1 + squares / softness**2)

    def normal_equations(self, jacobian: Callable[[Indices], NDArray]) -> tuple[Floats, Floats]:
        used = np.flatnonzero(self._sums[0] + self._sums[2])
        xx, xy, yy, xr, yr = self._sums[:, used].astype(np.float32)
        x, y = jacobian(used).transpose(0, 2, 1)
        hessian = (x * xx + y * xy) @ x.T + (x * xy + y * yy) @ y.T
        return hessian.astype(float), (x @ xr + y @ yr).astype(float)


class Fitter:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.neutral, self.stiffness, self.limits = joint_springs(body)
        self._walls = np.full(body.size, LIMIT_WEIGHT)
        self._walls[body.stretches], self._walls[body.slides] = 4 * LIMIT_WEIGHT, LIMIT_WEIGHT / 100
        # Damping keeps a step small where the frame says nothing, as about a hidden leg.
        self.damping = np.full(body.size, 0.5)
        self.damping[[SCALE, *body.turns, *body.stretches.flat]] = 60

    def refine(
        self,
        pose: Floats,
        evidence: Evidence | None,
        steps: int,
        tracks: Tracks | None = None,
        expected: Prior | None = None,
    ) -> Floats:
        for _ in range(steps):
            hessian, gradient = self.system(pose, evidence, tracks)
            if expected:
                hessian += np.diag(expected.weights)
                gradient += expected.weights * (pose - expected.pose)
            step = np.linalg.solve(hessian + np.diag(self.damping), gradient)
            pose = self.bounded(pose - step)
            if step @ gradient < SETTLED:
                break
        return pose

    def bounded(self, pose: Floats) -> Floats:
        """Return poses (..., size) cut off a little past their limits, which are only springs."""
        return np.clip(pose, *(OVERSHOOT * self.limits.T))

    def system(
        self,
        pose: Floats,
        evidence: Evidence | None,
        tracks: Tracks | None,
    ) -> tuple[Floats, Floats]:
        """Half the Hessian and half the gradient of the cost."""
        points, jacobian = self.body.linearise(pose)
        hessian, gradient = self._terms(points, evidence, tracks).normal_equations(jacobian)
        excess = self._excess(pose)
        hessian += np.diag(self.stiffness + self._walls * (excess != 0))
        return hessian, gradient + self.stiffness * (pose - self.neutral) + self._walls * excess

    def cost(self, pose: Floats, evidence: Evidence, tracks: Tracks | None = None) -> float:
        prior = self.stiffness @ (pose - self.neutral) ** 2
        prior += self._walls @ np.square(self._excess(pose))
        return self._terms(self.body.points(pose), evidence, tracks).cost + float(prior)

    def colour_cost(self, pose: Floats, evidence: Evidence) -> float:
        points = self.body.points(pose)
        terms = Terms(len(points))
        _match_colours(terms, self.body, points, evidence)
        return terms.cost

    def _excess(self, pose: Floats) -> Floats:
        return pose - np.clip(pose, *self.limits.T)

    def _terms(self, points: Complex, evidence: Evidence | None, tracks: Tracks | None) -> Terms:
        terms = Terms(len(points))
        if evidence:
            _stay_inside(terms, points, evidence)
            _reach_outline(terms, self.body, points, evidence)
            _match_colours(terms, self.body, points, evidence)
            _near_landmarks(terms, self.body, points, evidence)
        if tracks:
            _follow(terms, points, tracks)
        return terms


def _stay_inside(terms: Terms, points: Complex, evidence: Evidence) -> None:
    """No sample may leave the mask. Inside it an edge is free: another part may be behind it.

    A sample far outside is let go, as grass, water or a poor mask may hide it.
    """
    distance, slopes = evidence.distance(points)
    outside = np.flatnonzero(distance > 0)
    weights = terms.hint(distance[outside] ** 2, OUTSIDE_SOFTNESS, 1)
    terms.add(outside, slopes[outside], distance[outside], weights)


def _reach_outline(terms: Terms, body: Body, points: Complex, evidence: Evidence) -> None:
    """Every point of the mask's outline needs an edge of a piece that faces the same way."""
    edge, before, after = body.samples.outline
    normals = outward(points[before], points[after])
    tree = cKDTree(_oriented(points[edge], normals), balanced_tree=False, compact_nodes=False)
    matches = edge[tree.query(_oriented(evidence.outline, evidence.normals))[1]]
    miss = (points[matches] - evidence.outline) * evidence.normals.conj()
    # Along the outline, samples are up to half a step apart even when the edges coincide.
    aside = miss.imag - np.clip(miss.imag, -1.5, 1.5)
    weights = terms.pull(miss.real**2 + aside**2, OUTLINE_SOFTNESS)
    terms.add(matches, evidence.normals, miss.real, weights)
    terms.add(matches, 1j * evidence.normals, aside, weights * (aside != 0))


def _oriented(points: Complex, normals: Complex) -> Floats:
    return np.hstack([as_points(points), as_points(NORMAL_REACH * normals)])


def _match_colours(terms: Terms, body: Body, points: Complex, evidence: Evidence) -> None:
    seen = np.flatnonzero(body.visible(points, evidence.shape) & body.pictured)
    if not len(seen):
        return
    colours, slopes = evidence.colours(points[seen])
    miss = colours - body.samples.colours[seen]
    miss -= miss.mean(axis=0)  # flicker
    weights = terms.hint(np.square(miss).sum(axis=1), COLOUR_SOFTNESS, COLOUR_WEIGHT)
    terms.add(np.repeat(seen, 3), slopes.ravel(), miss.ravel(), np.repeat(weights, 3))


def _near_landmarks(terms: Terms, body: Body, points: Complex, evidence: Evidence) -> None:
    """The outline places a joint better than a landmark does, so only a wide miss costs."""
    samples, targets, trust = landmarks_for(body, evidence.window, points)
    miss = points[samples] - targets
    beyond = np.maximum(np.abs(miss) - REACH, 0)
    weights = terms.hint(beyond**2, REACH, LANDMARK_WEIGHT * trust) * (beyond > 0)
    terms.add(samples, np.exp(1j * np.angle(miss)), beyond, weights)


def _follow(terms: Terms, points: Complex, tracks: Tracks) -> None:
    miss = points[tracks.samples] - tracks.targets
    weights = terms.hint(np.abs(miss) ** 2, FLOW_SOFTNESS, FLOW_WEIGHT * tracks.trust)
    terms.add(tracks.samples, np.ones_like(miss), miss.real, weights)
    terms.add(tracks.samples, np.full_like(miss, 1j), miss.imag, weights)
