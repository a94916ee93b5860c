"""List when each actor's feet land, for the sound."""

from ...plumbing.files import write_json
from ...plumbing.step import Job
from .motion import footfalls
from .resolved import resolved
from .role import Role
from .settings import FootfallSettings


def write_footfalls(job: Job[FootfallSettings | None]) -> None:
    times = {}
    for (name, walks), path in zip(
        resolved(job, FootfallSettings).walks.items(), job.input_list("roles"), strict=True
    ):
        role = Role(path)
        times[name] = sorted(
            time
            for walk in walks
            for time in footfalls(role, walk.play, walk.view)
            if walk.heard[0] <= time < walk.heard[1]
        )
    write_json(job.output("footfalls"), times)
