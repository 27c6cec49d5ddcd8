"""Two one-thread Dask workers against two local threads: cluster.py DATA [IMAGES [PRESET]]"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import distributed
import numpy as np
import patchlex
from timing import header, row


def main(data: str, images: str = "600", preset: str = "default") -> None:
    paths, labels = map(np.array, patchlex.load_dataset(data))
    train, test = np.random.default_rng(0).permutation(len(paths))[: 2 * int(images)].reshape(2, -1)
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        client.run(lambda: patchlex.__version__)  # A worker imports it once in its life.
        seconds, scores = np.empty((2, 2)), []
        for i, where in enumerate((None, client)):
            classifier = patchlex.ImageClassifier(
                preset=preset, n_jobs=2, cluster=where, verbose=False
            )
            steps: tuple[Callable[[], Any], ...] = (
                partial(classifier.fit, paths[train], labels[train]),
                partial(classifier.decision_function, paths[test]),
            )
            for j, step in enumerate(steps):
                start = time.perf_counter()
                result = step()
                seconds[i, j] = time.perf_counter() - start
            scores.append(result)
    header(f"{images} images", "Job", "Threads, s", "Workers, s", "Speed")
    for name, (threads, workers) in zip(
        ("Train", "Predict", "Both"), (*seconds.T, seconds.sum(axis=1)), strict=True
    ):
        row(name, threads, workers, f"{threads / workers:.0%}")
    print("The scores are", "the same." if np.array_equal(*scores) else "DIFFERENT.")


if __name__ == "__main__":
    main(*sys.argv[1:])
