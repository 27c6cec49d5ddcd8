"""The pipeline as one would assemble it from VLFeat, faiss, NumPy and scikit-learn."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeAlias

import _native
import faiss
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

Array: TypeAlias = NDArray[Any]


def read_grey(path: Path) -> Array:
    with Image.open(path) as file:
        file.draft("L", (600, 600))  # Lets JPEG decode at a smaller size.
        grey = file.convert("L")
    grey.thumbnail((300, 300), Image.Resampling.BILINEAR)
    return np.asarray(grey, np.float32) / 255


def learn_words(sample: Array, count: int) -> Array:
    kmeans = faiss.Kmeans(sample.shape[1], count, niter=25, max_points_per_centroid=len(sample))
    kmeans.train(sample)
    return np.asarray(kmeans.centroids)


class LlcEncoder:
    """LLC on five words, max-pooled over 1×1, 2×2 and 4×4 cells."""

    def __init__(self, words: Array) -> None:
        self.words = words
        self.index = faiss.IndexFlatL2(words.shape[1])
        self.index.add(words)

    def nearest(self, descriptors: Array) -> Array:
        return np.asarray(self.index.search(descriptors, 5)[1])

    def __call__(self, path: Path) -> Array:
        descriptors, positions = _native.vlfeat_sift(read_grey(path), 4)
        nearest = self.nearest(descriptors)
        local = self.words[nearest]
        local -= descriptors[:, np.newaxis]
        systems = local @ local.mT
        diagonals = np.einsum("nii->ni", systems)
        diagonals += 0.01 * diagonals.sum(axis=1, keepdims=True) + 1e-12
        weights = np.linalg.solve(systems, np.ones(5, np.float32))
        weights /= weights.sum(axis=1, keepdims=True)

        count = len(self.words)
        column, row = (4 * positions.T).astype(int)
        cells = np.zeros((4, 4, count), np.float32)
        slots = nearest + (count * (4 * row + column))[:, np.newaxis]
        np.maximum.at(cells.reshape(-1), slots.reshape(-1), weights.reshape(-1))
        quarters = cells.reshape(2, 2, 2, 2, count).max(axis=(1, 3))
        vector = np.concatenate([quarters.max(axis=(0, 1)), quarters, cells], axis=None)
        return np.asarray(vector / np.linalg.norm(vector))


class FisherEncoder:
    """The improved Fisher vector by two matrix products, which beats VLFeat's own."""

    def __init__(self, means: Array, variances: Array, priors: Array) -> None:
        self.means, self.variances, self.priors = means, variances, priors.reshape(-1, 1)
        self.slopes = np.concatenate([means / variances, -1 / (2 * variances)], axis=1).T.copy()
        self.offsets = np.log(priors) - np.sum(means**2 / variances + np.log(variances), axis=1) / 2

    def __call__(self, descriptors: Array) -> Array:
        powers = np.concatenate([descriptors, np.square(descriptors)], axis=1)
        posteriors = powers @ self.slopes
        posteriors += self.offsets
        posteriors -= posteriors.max(axis=1, keepdims=True)
        np.exp(posteriors.clip(-30, None, out=posteriors), out=posteriors)  # No denormals.
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        mass = posteriors.sum(axis=0).reshape(-1, 1)
        linear, quadratic = np.hsplit(posteriors.T @ powers, 2)
        first = linear - mass * self.means
        second = (quadratic - self.means * (linear + first)) / self.variances - mass
        blocks = np.hstack([first / np.sqrt(self.variances), second / 2**0.5]) / np.sqrt(
            self.priors
        )
        vector = np.copysign(np.sqrt(np.abs(blocks)), blocks).ravel()
        return np.asarray(vector / np.linalg.norm(vector))


def four_scales(path: Path) -> tuple[Array, Array]:
    """RootSIFT, damped as the SIFT was, and its positions."""
    grey = read_grey(path)
    scales = [_native.vlfeat_sift(grey, size) for size in (4, 6, 8, 10)]
    values, positions = (np.concatenate(part) for part in zip(*scales, strict=True))
    factors = np.einsum("ij,ij->i", values, values) / (values.sum(axis=1) + 1e-12)
    values *= factors[:, np.newaxis]
    return np.sqrt(values, out=values), positions


def _map(function: Callable[[Path], Array], paths: Sequence[Path], threads: int) -> list[Array]:
    """One image per thread, which is faster than threads inside each call."""
    alone = ThreadPoolExecutor(threads, initializer=faiss.omp_set_num_threads, initargs=(1,))
    with threadpool_limits(1), alone:
        return list(alone.map(function, paths))


def whole_job(
    train: Sequence[Path], labels: Sequence[str], test: Sequence[Path], threads: int
) -> Array:
    """Trains LLC with a linear SVM at C = 10, and predicts."""

    def some_descriptors(path: Path) -> Array:
        descriptors = _native.vlfeat_sift(read_grey(path), 4)[0]
        return np.random.default_rng(0).choice(descriptors, 500, replace=len(descriptors) < 500)

    spread = [train[i] for i in np.linspace(0, len(train) - 1, 400, dtype=int)]
    sample = np.concatenate(_map(some_descriptors, spread, threads))
    with threadpool_limits(threads):
        encoder = LlcEncoder(learn_words(sample, 1024))
    svm = LinearSVC(C=10).fit(np.array(_map(encoder, train, threads)), labels)
    return np.asarray(svm.predict(np.array(_map(encoder, test, threads))))
