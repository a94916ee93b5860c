"""Trains the heads: python -m training DATA"""

import argparse
import multiprocessing
import tempfile
from dataclasses import replace
from pathlib import Path

from foundrig.landmarks.heads import SHIPPED
from foundrig.landmarks.source import REPOSITORY, REVISION
from rich.progress import track
from transformers import Dinov2Model

from .cutouts import creatures, drawings
from .features import gather
from .measure import held_out_samples, measure
from .photographs import list_photographs
from .recipe import SHARES, Recipe
from .samples import Sampler
from .trainer import Trainer

CHUNK = 200  # samples that a worker draws at a time


def train(data: Path, recipe: Recipe, device: str, masks: Path, out: Path) -> None:
    photographs = list_photographs(data, masks)
    taught = [each for each in photographs if not each.held_out]
    sampler = Sampler(taught, creatures(data) + drawings(data), SHARES, recipe.seed)
    model = Dinov2Model.from_pretrained(REPOSITORY, revision=REVISION).to(device).eval()
    with multiprocessing.get_context("spawn").Pool() as workers:
        samples = workers.imap(sampler, range(recipe.pictures), CHUNK)
        pool = gather(
            model, track(samples, "Pictures", recipe.pictures), recipe.pictures, recipe.taps
        )
    trainer = Trainer(recipe, pool)
    for step in track(range(recipe.steps), "Steps"):
        trainer.schedule(step)
        trainer.step()
    trainer.network.save(out)
    for name, held_out in held_out_samples(photographs).items():
        tests = gather(model, held_out, len(held_out), recipe.taps)
        print(name, measure(trainer.network, tests))
        print(name, "from the outline", measure(trainer.network, tests, blind=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds keypoints/, creatures/ and drawings/")
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--device", default="cpu")
    sizes = ("seed", "pictures", "steps")
    for name in sizes:
        parser.add_argument(f"--{name}", type=int, default=getattr(Recipe, name))
    arguments = parser.parse_args()
    recipe = replace(Recipe(), **{name: getattr(arguments, name) for name in sizes})
    with tempfile.TemporaryDirectory() as masks:
        train(arguments.data, recipe, arguments.device, Path(masks), arguments.out)


if __name__ == "__main__":
    main()
