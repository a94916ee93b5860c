"""Fit the weights of the handles stage's cues, and score each source with the others' weights.

`python -m tests.benchmarks.handles_cues DATA` rewrites stages/handles/cues.json.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from foundrig.handles import cues
from foundrig.handles.biped import read_person
from foundrig.handles.facing import facing_cues, facing_odds
from foundrig.handles.head import SKULL, find_head, head_cues, nose_cues
from foundrig.handles.quadruped import read_side
from foundrig.handles.sides import side_cues
from foundrig.plumbing.files import write_json
from scipy.optimize import minimize

from tests.cue_examples import axis_of, examples, source_of
from tests.silhouettes import near_legs

SHRINKAGE = {"head": 0.004, "head_end": 0.006, "nose": 0.002, "facing": 0.004, "side": 0.03}


@dataclass(frozen=True)
class Question:
    source: str
    cues: dict  # an array for each cue, with a value for each candidate
    right: np.ndarray  # which candidates are right


def head_branches(example):
    """Return which branches pass through the head."""
    axis = example.forwards
    radius, to_nose = axis.figure.radius, axis.route_to(example.nose)
    forks = np.array([to_nose.along[to_nose.fork(branch)] for branch in axis.branches])
    gaps = example.miss(
        np.array([each.points[each.gate(SKULL * radius)] for each in axis.branches])
    )
    return (gaps <= gaps[np.argmax(forks)] + 0.06) & (forks >= forks.max() - 0.7 * radius)


def ask_head(example):
    return Question(example.source, head_cues(example.forwards), head_branches(example))


def ask_head_end(example):
    """Branches of the mirror image are wrong answers too, so this merit tells facing."""
    ahead, behind = head_cues(example.forwards), head_cues(example.backwards)
    both = {name: np.concatenate([ahead[name], behind[name]]) for name in ahead}
    right = np.pad(head_branches(example), (0, len(example.backwards.branches)))
    return Question(example.source, both, right)


def ask_nose(example):
    axis = example.forwards
    # Any branch through the head may be the one chosen, so take them in turn.
    carriers = np.flatnonzero(head_branches(example))
    places, measured = nose_cues(axis, axis.branches[carriers[len(axis.branches) % len(carriers)]])
    gaps = example.miss(places)
    return Question(example.source, measured, gaps < max(0.03, gaps.min() + 0.01))


def readings(example):
    return [read_side(axis, None) for axis in (example.forwards, example.backwards)]


def ask_facing(example):
    ahead, behind = map(facing_cues, readings(example))
    both = {name: np.array([ahead[name], behind[name]]) for name in ahead}
    return Question(example.source, both, np.array([True, False]))


def ask_sides(data):
    for still, facing, pair, near_is_ahead in near_legs(data):
        axis = axis_of(still.mask, still.picture, facing == "left")
        limbs = (read_person if pair == "leg" else read_side)(axis, None).limbs
        legs = [route for name, route in limbs.items() if name.startswith(pair)]
        if len(legs) == 2:
            near, far = sorted(legs, key=lambda leg: leg.tip[0], reverse=near_is_ahead)
            measured = side_cues(axis.figure, near, far)
            both = {name: np.array([value, 0]) for name, value in measured.items()}
            yield Question(source_of(still), both, np.array([True, False]))


def fit(topic, questions):
    """Maximise the likelihood of a right candidate. A source counts as the root of its size."""
    names = list(questions[0].cues)
    tables = [np.column_stack([each.cues[name] for name in names]) for each in questions]
    sources = [each.source for each in questions]
    shares = np.array([sources.count(source) ** -0.5 for source in sources])

    def loss(weights):
        value, slope = SHRINKAGE[topic] * weights @ weights, 2 * SHRINKAGE[topic] * weights
        for table, question, share in zip(tables, questions, shares / shares.sum(), strict=True):
            for sign, rows in ((share, table), (-share, table[question.right])):
                merits = rows @ weights
                total = np.logaddexp.reduce(merits)
                value += sign * total
                slope += sign * np.exp(merits - total) @ rows
        return value, slope

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    cues.weights()[topic] = dict(zip(names, best.round(2).tolist(), strict=True))


def ask_all(everything, data):
    with_nose = [example for example in everything if example.nose is not None]
    asks = {"head": ask_head, "head_end": ask_head_end, "nose": ask_nose}
    questions = {topic: [ask(example) for example in with_nose] for topic, ask in asks.items()}
    for topic, asked in questions.items():
        fit(topic, asked)
    return questions | {"side": list(ask_sides(data))}


def fit_all(questions, everything, without=None):
    """Facing comes last, as its cues are read from the parts that the other weights find."""
    for topic, asked in questions.items():
        fit(topic, [each for each in asked if each.source != without])
    fit("facing", [ask_facing(each) for each in everything if each.source != without])


def run(data: Path) -> Iterator[str]:
    everything = list(examples(data))
    questions = ask_all(everything, data)
    yield "Each source, scored with weights fitted to the others alone:"
    for source in sorted({each.source for each in everything if each.counted}):
        fit_all(questions, everything, without=source)
        held = [each for each in everything if each.source == source and each.counted]
        facings = [facing_odds(*readings(each)) > 0 for each in held]
        noses = [each.miss(find_head(each.forwards).tip) <= 0.1 for each in held]
        yield f"  {source}: facing {sum(facings)}/{len(facings)}, nose {sum(noses)}/{len(noses)}"
    sides = questions["side"]
    for source in sorted({each.source for each in sides}):
        fit("side", [each for each in sides if each.source != source])
        nears = [cues.weigh("side", each.cues)[0] > 0 for each in sides if each.source == source]
        yield f"  {source}: near leg {sum(nears)}/{len(nears)}"
    cues.weights.cache_clear()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    chosen = list(examples(folder))
    fit_all(ask_all(chosen, folder), chosen)
    write_json(cues.WEIGHTS_PATH, cues.weights())
