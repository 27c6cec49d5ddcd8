"""Training on many crops of a data set: many_images.py DATA FOLDER COUNT MEMORY [FLAG...]

The crops go into FOLDER, where later runs find them. Those for testing are from other images.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import patchlex
from PIL import Image
from timing import run

SIDE = 48
TESTED = 10_000


def make_crops(sources: list[Path], folder: Path, count: int) -> Path:
    """Returns a label file, in which the crops of one image form a group."""
    listing = folder.with_suffix(".csv")
    if not listing.exists():
        random = np.random.default_rng(count)
        folder.mkdir(parents=True, exist_ok=True)
        lines = ["path,label,group"]
        for number, source in enumerate(sources):
            image = Image.open(source).convert("L").reduce(2)
            for i in range(number, count, len(sources)):
                x, y = (int(random.integers(max(side - SIDE, 0) + 1)) for side in image.size)
                image.crop((x, y, x + SIDE, y + SIDE)).save(folder / f"{i}.pgm")
                lines.append(f"{folder.name}/{i}.pgm,{source.parent.name},{number}")
        listing.write_text("\n".join(lines))
    return listing


def measure(*arguments: str | Path) -> tuple[dict[str, float], float, float]:
    """A command's JSON, its seconds, and its peak resident MiB."""
    start = time.perf_counter()
    output, peak = run("patchlex", *arguments, "--json")
    return json.loads(output), time.perf_counter() - start, peak


def main(data: str, work: str, count: str, memory: str, *flags: str) -> None:
    sources, folder = patchlex.load_dataset(data)[0], Path(work)
    train = make_crops(
        [s for i, s in enumerate(sources) if i % 5], folder / f"train-{count}", int(count)
    )
    test = make_crops(sources[::5], folder / "test", TESTED)
    model = folder / "model.plx"
    trained, seconds, peak = measure("train", train, "-o", model, "--memory", memory, *flags)
    tested, _, test_peak = measure("test", model, test, "--memory", memory)
    print(
        f"{count} images in {memory}: {1000 * seconds / int(count):.2f} ms each, {peak:.0f} MiB; "
        f"{trained['vector_size']} values, C = {trained['c']}, {trained['folds']} folds; "
        f"estimated {trained['balanced_accuracy']:.2%}, tested {tested['balanced_accuracy']:.2%} "
        f"in {test_peak:.0f} MiB"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
