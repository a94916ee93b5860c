"""The chains that get a layer, each with the ribbon that it covers in the picture."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.easing import lerp, smoothstep
from ..model.anatomy import Anatomy
from ..model.skeleton import BoneChain
from .easel import Easel
from .regions import sample
from .ribbon import ALONG, Ribbon, girths, length_of, trace_ribbon


@dataclass(frozen=True)
class Build:
    """What to expect of a role's radius, as shares of the limb's length."""

    usual: float  # where it never stands clear of the body
    most: float  # a greater girth is not the limb's own
    flare: float  # the top's radius over the slender part's, at most


_BUILDS = {
    "leg": Build(0.1, 0.22, 6),
    "arm": Build(0.08, 0.13, 1.45),
    "tail": Build(0.06, 0.3, 1),
    "head": Build(0.42, 0.6, 1),
}
_BLADE = Build(0.2, 0.35, 1.2)  # wings, fins and the rest
_UPRIGHT_FLARE = 1.7  # a person's thigh, over the calf


@dataclass(frozen=True, eq=False)
class Limb:
    """A chain with a layer of its own. Points and masks are the easel's."""

    chain: BoneChain
    joints: Points
    depth: float
    ribbon: Ribbon
    region: Mask  # the ribbon within the outline, whether seen or hidden

    @property
    def name(self) -> str:
        return self.chain.name

    @property
    def top(self) -> float:
        """The radius round its first joint."""
        return float(self.ribbon.radii[ALONG < 0.1].mean())

    @property
    def slender(self) -> float:
        """The radius of its outer half."""
        return float(np.median(self.ribbon.radii[ALONG > 0.5]))


def trace_limb(easel: Easel, anatomy: Anatomy, chain: BoneChain, depth: float) -> Limb:
    joints = easel.place(anatomy.skeleton.joints(chain))
    ribbon = trace_ribbon(easel, joints, _expected_radii(easel, anatomy, chain))
    return Limb(chain, joints, depth, ribbon, ribbon.region(easel.shape) & easel.solid)


def _expected_radii(easel: Easel, anatomy: Anatomy, chain: BoneChain) -> Floats:
    """Return a taper from the top to the girth that the limb, or its twin, has where it is clear."""
    skeleton, build = anatomy.skeleton, _BUILDS.get(chain.role, _BLADE)
    joints = easel.place(skeleton.joints(chain))
    length = length_of(joints)
    own = girths(easel, joints)
    if not chain.plan.twin:
        clear = own < build.most * length
        if clear.sum() < len(own) / 4:
            return np.full(len(own), max(build.usual * length, 1))
        return _untwinned_radii(own, clear)

    def slender_of(other: BoneChain) -> float:
        outer = girths(easel, easel.place(skeleton.joints(other)))[(ALONG > 0.55) & (ALONG < 0.92)]
        return float(np.quantile(outer.clip(max=1e6), 0.35))

    # Twins are alike, and a body's other legs are not much thinner.
    slender = min(
        slender_of(other)
        * (1 if other is chain else 1.1 if other.plan.pair == chain.plan.pair else 1.35)
        for other in skeleton.with_role(chain.role)
        if other is chain or length_of(easel.place(skeleton.joints(other))) > 0.6 * length
    )
    slender = max(slender if slender < build.most * length else build.usual * length, 1.0)
    room = float(sample(easel.inside, joints[:1])[0])
    flare = min(build.flare, _UPRIGHT_FLARE) if anatomy.plan.upright else build.flare
    share = 0.6 if chain.plan.girdle == "front" else 0.9
    top = max(min(share * room, flare * slender, 0.24 * length), slender)
    return lerp(top, slender, smoothstep(ALONG, -0.1, 0.66))


def _untwinned_radii(own: Floats, clear: Mask) -> Floats:
    """A tail may be any shape, but where it meets something it is no thicker than it was."""
    usual = np.median(own[clear])
    radii = np.interp(ALONG, ALONG[clear], own[clear]).clip(0.5 * usual, 1.5 * usual)
    return np.maximum(np.polyval(np.polyfit(ALONG, radii, 2), ALONG), max(0.4 * usual, 1))
