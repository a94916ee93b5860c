"""The chains that get a layer, each with the ribbon that it covers in the picture."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..geometry.arrays import Floats, Mask, Points
from ..geometry.distance import distance_to
from ..geometry.easing import smoothstep
from ..model.anatomy import Anatomy
from ..model.skeleton import BoneChain
from .easel import Easel
from .regions import sample, strokes
from .ribbon import ALONG, Ribbon, girths, length_of, tapered, trace_ribbon


@dataclass(frozen=True)
class Proportions:
    """What to expect of a role's radius, as shares of the limb's length."""

    usual: float  # where it never stands clear of the body
    most: float  # a greater girth is not the limb's own
    flare: float  # the top's radius over the slender part's, at most


_PROPORTIONS = {
    "leg": Proportions(0.1, 0.5, 6),
    "arm": Proportions(0.09, 0.6, 1.45),
    "tail": Proportions(0.06, 0.5, 1),
    "head": Proportions(0.48, 0.7, 1),
}
_BLADE = Proportions(0.2, 0.35, 1.2)  # wings, fins and the rest
_UPRIGHT_FLARE = 1.7  # a person's thigh, over the calf
_TAPER = 0.27  # px of radius to a px of length
# A top's radius, at most: of the distance to the outline, and of the limb's length.
_ROOM = {"front": 0.65, "hind": 0.9}
_WIDEST_TOP = {"front": 0.15, "hind": 0.24}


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
    def is_made_arm(self) -> bool:
        return self.chain.made and self.chain.role == "arm"

    @property
    def top(self) -> float:
        """The radius round its first joint."""
        return float(self.ribbon.radii[ALONG < 0.1].mean())

    @property
    def slender(self) -> float:
        """The radius of its outer half."""
        return float(np.median(self.ribbon.radii[ALONG > 0.5]))


def trace_limbs(easel: Easel, anatomy: Anatomy, depths: Mapping[str, float]) -> list[Limb]:
    """Return the limbs of the chains that are named, at these depths."""
    skeleton = anatomy.skeleton
    joints = {chain.name: easel.place(skeleton.joints(chain)) for chain in skeleton.chains}
    spine = strokes(easel.shape, [joints[skeleton.trunk.name]])
    legs = strokes(easel.shape, [joints[chain.name] for chain in skeleton.legs])
    body, body_and_legs = distance_to(spine), distance_to(spine | legs)
    chains = [chain for chain in skeleton.chains if chain.name in depths]
    measured = {
        c: girths(
            easel,
            joints[c.name],
            body_and_legs if c.role in ("arm", "tail") else body,
            joints.get(c.plan.twin or ""),
        )
        for c in chains
    }
    limbs = []
    for chain in chains:
        own = joints[chain.name]
        if chain.plan.twin:
            peers = [c for c in chains if length_of(joints[c.name]) > 0.6 * length_of(own)]
            slender = _slender_radius(anatomy, chain, own, {c: measured[c] for c in peers})
            expected = _taper(easel, anatomy, chain, own, slender)
            # Where it stands clear, its own girth bounds what is above.
            expected = np.minimum(expected, 1.15 * measured[chain].clip(slender))
            expected = gaussian_filter1d(
                tapered(expected, length_of(own), _TAPER), 2, mode="nearest"
            )
        else:
            expected = _untwinned_radii(chain, own, measured[chain])
        rivals = [joints[other.name] for other in chains if other is not chain]
        ribbon = trace_ribbon(easel, own, expected, snug=_is_merged(anatomy, chain), rivals=rivals)
        region = ribbon.region(easel.shape) & easel.solid
        limbs.append(Limb(chain, own, depths[chain.name], ribbon, region))
    return limbs


def _is_merged(anatomy: Anatomy, chain: BoneChain) -> bool:
    return anatomy.roles.get(chain.plan.twin or "") == "merged"


def _slender_radius(
    anatomy: Anatomy, chain: BoneChain, joints: Points, peers: Mapping[BoneChain, Floats]
) -> float:
    """Return the girth that a limb's outer half has where it stands clear, or that its peers have.

    Where two legs overlap the outline is too wide, so the least girth is believed.
    """
    expect, length = _PROPORTIONS.get(chain.role, _BLADE), length_of(joints)
    other_pair = 1.1 if _is_merged(anatomy, chain) else 1.35
    outer = (ALONG > 0.55) & (ALONG < 0.92)
    radii = {
        peer: float(np.quantile(girth[outer], 0.35, method="nearest"))
        * (1 if peer is chain else 1.1 if peer.plan.pair == chain.plan.pair else other_pair)
        for peer, girth in peers.items()
        if peer is chain or (peer.role == chain.role == "leg")
    }
    if min(radii.values()) > expect.most * length:
        return max(expect.usual * length, 1.0)
    # However thin a peer, two limbs are no more than twice as wide as one.
    return max(min(radii.values()), min(radii[chain], expect.usual * length) / 2, 1.0)


def _taper(
    easel: Easel, anatomy: Anatomy, chain: BoneChain, joints: Points, slender: float
) -> Floats:
    """Return radii that fall from what the body has room for at the top to a slender radius."""
    flare = _PROPORTIONS.get(chain.role, _BLADE).flare
    flare = min(flare, _UPRIGHT_FLARE) if anatomy.plan.upright else flare
    room = _ROOM[chain.plan.girdle] * float(sample(easel.inside, joints[:1])[0])
    widest = min(flare * slender, _WIDEST_TOP[chain.plan.girdle] * length_of(joints))
    flared = max(min(room, widest) - slender, 0)
    return slender + flared * (1 - smoothstep(ALONG, -0.1, 0.66))


def _untwinned_radii(chain: BoneChain, joints: Points, own: Floats) -> Floats:
    """A tail may be any shape, but where it meets something it is no thicker than it was."""
    expect, length = _PROPORTIONS.get(chain.role, _BLADE), length_of(joints)
    clear = own < expect.most * length
    if clear.mean() < 0.25:
        return np.full(len(own), max(expect.usual * length, 1))
    usual = np.median(own[clear])
    radii = np.interp(ALONG, ALONG[clear], own[clear]).clip(0.5 * usual, 1.5 * usual)
    return np.maximum(np.polyval(np.polyfit(ALONG, radii, 2), ALONG), max(0.4 * usual, 1))
