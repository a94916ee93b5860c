"""Playing a Spine 4.3 skeleton: an animation and a time in; bones and textured triangles out."""

from .draws import Clip, Draw, load_draws, save_draws
from .pose import Pose
from .skeleton import Skeleton, load_skeleton

__all__ = ["Clip", "Draw", "Pose", "Skeleton", "load_draws", "load_skeleton", "save_draws"]
