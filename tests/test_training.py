import numpy as np
import pytest
from foundrig.landmarks.backbone import Backbone
from foundrig.landmarks.crop import cut_patches
from foundrig.landmarks.heads import Heads
from foundrig.landmarks.names import BODIES, JOINTS, PARTS

from training.augment import augment, mirrored
from training.samples import to_sample
from training.synthetic import synthetic_example

SWATCHES = [np.random.default_rng(0).integers(0, 256, (48, 48, 3), np.uint8)]


def example(body, seed):
    return synthetic_example(body, SWATCHES, np.random.default_rng(seed))


@pytest.mark.parametrize("body", BODIES)
def test_labels_follow_the_picture_through_augmentation(body):
    on_part = []
    for seed in range(4):
        changed = augment(example(body, seed), np.random.default_rng(seed), reshape=1)
        for name, (x, y), visible in zip(JOINTS, changed.joints, changed.visible, strict=True):
            if visible == 1 and name.endswith(("_knee", "_ankle", "nose", "tail_tip")):
                part = "head" if name == "nose" else name.rpartition("_")[0]
                around = changed.parts[int(y) - 1 : int(y) + 2, int(x) - 1 : int(x) + 2]
                on_part.append(PARTS.index(part) in around)
    assert np.mean(on_part) > 0.8


def test_from_the_front_near_is_on_the_left_also_in_a_mirror():
    frontal = next(each for seed in range(50) if not (each := example("biped", seed)).sided)
    for each in (frontal, mirrored(frontal)):
        sample = to_sample(each, frontal=True)
        x = dict(zip(np.take(JOINTS, sample["named"]), sample["joints"][:, 0], strict=True))
        assert x["arm_near_top"] < x["arm_far_top"]


def test_training_is_seeded_and_learns_and_numpy_runs_what_it_saves(backbone, sam, tmp_path):
    from foundrig.landmarks.source import REPOSITORY, REVISION
    from transformers import Dinov2Model

    from training.features import gather
    from training.recipe import Recipe
    from training.trainer import Trainer

    recipe = Recipe(taps=(1, 2), width=64, depth=2, steps=25, batch=2, rate=0.02)
    examples = [example("quadruped", 0), example("bird", 0)]
    model = Dinov2Model.from_pretrained(REPOSITORY, revision=REVISION).eval()
    pool = gather(model, [to_sample(each, frontal=False) for each in examples], 2, recipe.taps)

    def losses(count):
        trainer = Trainer(recipe, pool)
        return trainer.network, [
            (trainer.schedule(n), trainer.step().item())[1] for n in range(count)
        ]

    network, history = losses(recipe.steps)
    assert losses(3)[1] == history[:3]
    assert min(history[-5:]) < 0.7 * history[0]

    network.save(tmp_path / "heads.npz")
    patches, _ = cut_patches(examples[0].picture, examples[0].mask)
    features = Backbone(backbone).features(patches, recipe.taps)
    logits = Heads(tmp_path / "heads.npz").logits(features, patches)
    summary, cells = network(
        pool["features"].float(), pool["outline"].float(), pool["around"], pool["angles"]
    )
    joints = (network.joints @ cells[0].T).detach().numpy().reshape(logits.joints.shape)
    assert np.abs(logits.joints - joints).max() < 0.1
    assert logits.bodies == pytest.approx(summary[0, : len(BODIES)].tolist(), abs=0.02)
