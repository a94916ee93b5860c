"""The poses that a mesh is reduced for, and that the proof measures it under."""

from .pose import Pose

_QUADRUPED = {
    "head_up": Pose(neck=25, head=15, tail=30),
    "head_down": Pose(neck=-30, head=-10, tail=-20),
    "push": Pose(push=1),
    "crouch": Pose(crouch=0.5),
    "stretch": Pose(swing={"front": 20, "hind": -20}),
    "gather": Pose(swing={"front": -20, "hind": 20}),
    "stride": Pose(swing={"front_near": 15, "front_far": -15, "hind_near": -15, "hind_far": 15}),
    "paws_up": Pose(lift={"all": 0.06}),
}
_BIPED = {
    "lean": Pose(lean=25, neck=-15),
    "reach": Pose(reach=1),
    "sit": Pose(sit=1),
    "stride": Pose(swing={"near": 20, "far": -20}, arms={"near": -20, "far": 20}),
}
_GENERIC = {"sway_forward": Pose(sway=15), "sway_back": Pose(sway=-15)}


def standard_poses(body: str) -> dict[str, Pose]:
    return {"quadruped": _QUADRUPED, "biped": _BIPED, "generic": _GENERIC}[body]
