"""A linear classifier on frozen networks, on patchlex's splits: networks.py TABLE DATA [RESULTS]

TABLE is accuracy or time, and the rest is as for reproduce.py. Needs torch, timm and transformers.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import patchlex
import timm
import torch
from PIL import Image
from runs import FOLDERS, SHARED, Runner, accuracy
from sklearn.linear_model import RidgeClassifierCV
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import normalize
from timing import header, race, row
from transformers import AutoModel

# The splits do not depend on the pipeline, so the cheapest one lists them.
SPLITS_ONLY = "--coder hard --set sift.step=64 --set codebook.words=2 --set svm.c=0.001"
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
Network = Callable[[Any], Any]


def features(network: Network, paths: list[Path]) -> Any:
    """Of whole images at 224 × 224."""

    def pixels(path: Path) -> Any:
        image = Image.open(path).convert("RGB").resize((224, 224), Image.Resampling.BICUBIC)
        return (np.asarray(image, np.float32) / 255 - MEAN) / DEVIATION

    rows = []
    for first in range(0, len(paths), 8):
        batch = torch.from_numpy(np.stack([pixels(path) for path in paths[first : first + 8]]))
        with torch.inference_mode():
            rows.append(network(batch.permute(0, 3, 1, 2)).numpy())
    return normalize(np.concatenate(rows))


def accuracies(networks: dict[str, Network], runner: Runner) -> None:
    header("Accuracy", "Data", *networks)
    for protocol in SHARED:
        (ours,) = runner.run(protocol, 5, SPLITS_ONLY)
        paths, labels = map(np.array, patchlex.load_dataset(runner.data / FOLDERS[protocol]))
        numbers = {str(path): number for number, path in enumerate(paths)}
        cells = []
        for network in networks.values():
            x, scores = features(network, list(paths)), []
            for training_images in ours["training_images"]:
                train = [numbers[path] for path in training_images]
                test = np.delete(np.arange(len(paths)), train)
                fitted = RidgeClassifierCV(np.logspace(-3, 1, 9)).fit(x[train], labels[train])
                scores.append(balanced_accuracy_score(labels[test], fitted.predict(x[test])))
            cells.append(accuracy({"splits": scores}))
        row(protocol.title(), *cells)


def times(networks: dict[str, Network], runner: Runner) -> None:
    torch.set_num_threads(1)
    header("File to vector on one thread", "Method", "ms")
    sample = patchlex.load_dataset(runner.data / FOLDERS["scene-15"])[0][::140]
    jobs = {name: partial(features, network, sample) for name, network in networks.items()}
    for preset in ("default", "fast"):
        encoder = patchlex.ImageEncoder(preset=preset, verbose=False).fit(sample)
        jobs[f"patchlex `{preset}`"] = partial(encoder.set_params(n_jobs=1).transform, sample)
    for name, timed in zip(jobs, race(list(jobs.values()), 2), strict=True):
        row(name, 1000 * timed.seconds / len(sample))


def main(table: str, *folders: str) -> None:
    runner = Runner.on(*folders)
    dinov2 = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    resnet = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=0).eval()
    networks = {"DINOv2-small": lambda batch: dinov2(batch).pooler_output, "ResNet-18": resnet}
    {"accuracy": accuracies, "time": times}[table](networks, runner)


if __name__ == "__main__":
    main(*sys.argv[1:])
