"""The order that frames are tracked in, which decides the frames that a prompt can affect."""

from collections.abc import Collection, Sequence

from ..mask.prompts import Prompt


def plan_walks(prompts: Sequence[Prompt], needed: Collection[int]) -> list[range]:
    """Return runs of frames, each from a starting prompt to the last needed frame on its way.

    A box starts afresh and runs up to the next box; the first one also runs backwards. Points
    alone correct the walk that passes through their frame. With no box, the first prompt listed
    that includes a point starts.

    >>> boxes = [Prompt(frame=frame, box=(0, 0, 9, 9)) for frame in (2, 6)]
    >>> [list(walk) for walk in plan_walks(boxes, {0, 3, 7})]
    [[2, 1, 0], [2, 3], [6, 7]]
    """
    starts = sorted({prompt.frame for prompt in prompts if prompt.box})
    starts = starts or [next(prompt.frame for prompt in prompts if prompt.include)]
    walks = [range(starts[0], min(needed) - 1, -1)] if min(needed) < starts[0] else []
    for start, stop in zip(starts, [*starts[1:], max(needed) + 1], strict=True):
        if on_the_way := [frame for frame in needed if start <= frame < stop]:
            walks.append(range(start, max(on_the_way) + 1))
    return walks
