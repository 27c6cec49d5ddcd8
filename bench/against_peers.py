"""Times each stage and the whole job beside its fastest peer: against_peers.py DATA [CHART.svg]"""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import _native
import numpy as np
import patchlex
import peers
import spams
from fast_slic.avx2 import SlicAvx2
from peers import Array
from safetensors.numpy import load_file
from sklearn.metrics import balanced_accuracy_score, pairwise_distances_argmin_min
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_info, threadpool_limits
from timing import Timed, header, race, row, run, write_labels

IMAGES = 40
ratios: dict[str, float] = {}


def over(function: Callable[[Any], Any], items: Sequence[Any]) -> Callable[[], list[Any]]:
    """Keeps only some results: holding them all would time the allocator."""

    def work() -> list[Any]:
        return [result for i, result in enumerate(map(function, items)) if i % 8 == 0]

    return work


def report(
    work: str, peer: str, ours: Timed, theirs: Timed, check: str, count: int = IMAGES
) -> None:
    ratios[work] = theirs.seconds / ours.seconds
    row(work, 1000 * ours.seconds / count, peer, 1000 * theirs.seconds / count, ratios[work], check)


def least_cosine(ours: Sequence[Array], theirs: Sequence[Array]) -> str:
    cosines = [
        np.vdot(a, b) / np.linalg.norm(a) / np.linalg.norm(b)
        for a, b in zip(ours, theirs, strict=True)
    ]
    return f"cosine {min(cosines):.5f}"


def sift(images: list[Array]) -> None:
    ours, theirs = race(
        [
            over(lambda i: patchlex.dense_sift(i)[0], images),
            over(lambda i: _native.vlfeat_sift(i, 4)[0], images),
        ]
    )
    report("Dense SIFT", "VLFeat", ours, theirs, least_cosine(ours.result, theirs.result))


def superpixels(images: list[Array]) -> None:
    def fast_slic(rgb: Array) -> Array:
        slic = SlicAvx2(
            num_components=rgb.size // (3 * 30**2), min_size_factor=1 / 9, num_threads=1
        )
        return np.asarray(slic.iterate(rgb))

    def explained(maps: list[Array]) -> str:
        shares = []
        for image, labels in zip(images[::8], maps, strict=True):
            _, flat, sizes = np.unique(labels.ravel(), return_inverse=True, return_counts=True)
            shares.append((np.bincount(flat, image.ravel()) / sizes)[flat].var() / image.var())
        return f"{np.mean(shares):.0%}"

    colour = [np.dstack([(255 * image).astype(np.uint8)] * 3) for image in images]
    ours, fast = race([over(patchlex.superpixels, images), over(fast_slic, colour)])
    (vlfeat,) = race([over(lambda image: _native.vlfeat_slic(4 * image, 1), images)], 1)
    name, theirs = min(("fast-slic", fast), ("VLFeat", vlfeat), key=lambda peer: peer[1].seconds)
    report(
        "Superpixels",
        name,
        ours,
        theirs,
        f"variance explained {explained(ours.result)}, against {explained(theirs.result)}",
    )


def kmeans(sample: Array) -> Array:
    codebook = patchlex.KMeansCodebook(n_jobs=1, verbose=False)
    ours, theirs = race(
        [lambda: codebook.fit(sample).words_, lambda: peers.learn_words(sample, 1024)], 2
    )
    inertias = [
        np.sum(pairwise_distances_argmin_min(sample, t.result)[1] ** 2) for t in (ours, theirs)
    ]
    report("k-means", "faiss", ours, theirs, f"inertia {inertias[0] / inertias[1] - 1:+.2%}", 1)
    return np.asarray(ours.result)


def search(descriptors: list[Array], words: Array) -> None:
    index = _native.Search(words)
    ours, theirs = race(
        [
            over(lambda x: index.find(x, 5), descriptors),
            over(peers.LlcEncoder(words).nearest, descriptors),
        ]
    )
    found, true = np.concatenate(ours.result), np.concatenate(theirs.result)
    recall = (found[:, :, np.newaxis] == true[:, np.newaxis]).any(axis=1).mean()
    report("Five nearest words", "faiss", ours, theirs, f"recall {recall:.2%}")


def lasso(descriptors: list[Array], sample: Array) -> None:
    coder = patchlex.SparseCoder(dictionary_iterations=3, n_jobs=1, verbose=False).fit(sample[::4])
    words, few = coder.words_, descriptors[::5]
    ours, theirs = race(
        [
            over(coder.transform, few),
            over(lambda x: spams.lasso(x.T, D=words.T, lambda1=0.15, numThreads=1).T, few),
        ],
        3,
    )
    objectives = [
        np.sum((few[0] - t.result[0] @ words) ** 2, dtype=float) / 2 + 0.15 * abs(t.result[0]).sum()
        for t in (ours, theirs)
    ]
    report(
        "Lasso codes",
        "SPAMS",
        ours,
        theirs,
        f"objective {objectives[0] / objectives[1] - 1:+.4%}",
        len(few),
    )


def fisher(paths: list[Path]) -> Callable[[Path], Array]:
    """Returns the peers' way from a file to its Fisher vector."""
    described = [peers.four_scales(path) for path in paths]
    axes = np.linalg.eigh(np.cov(np.concatenate([x[::10] for x, _ in described]).T))[1][:, -80:]
    axes = axes.astype(np.float32)
    items = [np.hstack([x @ axes, positions]) for x, positions in described]
    coder = patchlex.FisherCoder(verbose=False).fit(np.concatenate([x[::3] for x in items]))
    peer = peers.FisherEncoder(*(coder.tensors_[name] for name in ("words", "variances", "priors")))
    ours, theirs = race([over(coder.pool, items), over(peer, items)])
    report("Fisher coding", "NumPy", ours, theirs, least_cosine(ours.result, theirs.result))

    def from_file(path: Path) -> Array:
        values, positions = peers.four_scales(path)
        return peer(np.hstack([values @ axes, positions]))

    return from_file


def presets(paths: list[Path], peer: Callable[[Path], Array]) -> None:
    """An encoder keeps every block, so a classifier takes this long at most."""
    names = ["default", "fast"]
    encoders = [
        patchlex.ImageEncoder(preset=name, verbose=False).fit(paths).set_params(n_jobs=1)
        for name in names
    ]
    theirs, *ours = race([over(peer, paths), *(over(e.transform, [paths]) for e in encoders)], 3)
    for name, timed in zip(names, ours, strict=True):
        report(f"File to vector, {name}", "its Fisher", timed, theirs, "every block kept")


def lrsc_gap(images: list[Array], words: Array, sample: Array) -> str:
    objectives = np.zeros(2)
    for i, keywords in enumerate(list[dict[str, Any]]([{}, {"tolerance": 1e-3}])):
        coder = patchlex.LrscCoder(dictionary=words, verbose=False, **keywords).fit(sample)
        for image in images[::4]:
            values, positions = patchlex.dense_sift(image)
            groups = patchlex.regions_at(patchlex.superpixels(image), positions)
            objectives[i] += sum(s.objective for s in coder.solve(values, groups=groups)[1])
    return f"objective {objectives[0] / objectives[1] - 1:+.2%} from the optimum"


def file_to_vector(paths: list[Path], lrsc_check: str) -> Any:
    coders = ["llc", "lrsc", "hard", "lsc", "salient", "alc"]
    encoders = [
        patchlex.ImageEncoder(preset="low-rank-paper", coder=coder, n_jobs=1, verbose=False).fit(
            paths
        )
        for coder in coders
    ]
    with tempfile.TemporaryDirectory() as folder:
        encoders[0].save(f"{folder}/model")
        peer = peers.LlcEncoder(load_file(f"{folder}/model")["block0.codebook.words"])
    theirs, llc, *others = race(
        [over(peer, paths), *(over(encoder.transform, [paths]) for encoder in encoders)], 7
    )
    report(
        "File to vector, llc",
        "its llc",
        llc,
        theirs,
        least_cosine(llc.result[0][::8], theirs.result),
    )
    for coder, ours in zip(coders[1:], others, strict=True):
        check = (
            lrsc_check
            if coder == "lrsc"
            else f"{ours.seconds / llc.seconds:.2f}× the time of our llc"
        )
        report(f"File to vector, {coder}", "its llc", ours, theirs, check)
    return encoders[0]


def svm(vectors: Array, names: list[str]) -> None:
    labels = np.unique(names, return_inverse=True)[1]
    signs = np.where(labels[:, np.newaxis] == np.arange(labels.max() + 1), 1, -1)

    def liblinear() -> tuple[Array, Array]:
        fitted = LinearSVC(C=10, tol=1e-3).fit(vectors, labels)  # Our own tolerance.
        return fitted.coef_, fitted.intercept_

    def objective(w: Array, b: Array) -> float:
        slack = np.maximum(1 - signs * (vectors @ w.T + b), 0)
        return float(np.sum(w**2) + np.sum(b**2)) / 2 + 10 * float(np.sum(slack**2))

    ours, theirs = race([lambda: _native.svm(vectors, labels.tolist(), 10), liblinear], 2)
    report(
        "SVM",
        "LIBLINEAR",
        ours,
        theirs,
        f"objective {objective(*ours.result) / objective(*theirs.result) - 1:+.4%}",
        1,
    )


def whole_job(train: list[Path], test: list[Path]) -> None:
    def patchlex_job() -> tuple[float, float]:
        model, flags = f"{folder}/model", ["--threads=2", "--json"]
        _, training_peak = run(
            "patchlex",
            "train",
            train_file,
            "-o",
            model,
            "--preset=low-rank-paper",
            "--coder=llc",
            *flags,
        )
        output, testing_peak = run("patchlex", "test", model, test_file, *flags)
        return json.loads(output)["balanced_accuracy"], max(training_peak, testing_peak)

    with tempfile.TemporaryDirectory() as folder:
        train_file, test_file = (
            write_labels(Path(folder, "train.csv"), train),
            write_labels(Path(folder, "test.csv"), test),
        )
        ours, theirs = race(
            [patchlex_job, lambda: peers.whole_job(train, [p.parent.name for p in train], test, 2)],
            1,
        )
    accuracy = balanced_accuracy_score([path.parent.name for path in test], theirs.result)
    check = f"accuracy {ours.result[0]:.1%}, against {accuracy:.1%}; {ours.result[1]:.0f} MiB"
    report("Whole job, 2 threads", "all of them", ours, theirs, check, 1)


def draw(path: str) -> None:
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    axes.bar_label(
        axes.barh(list(ratios), list(ratios.values()), color="#0072b2"), fmt="%.1f×", padding=3
    )
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Times as fast as the fastest peer")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


def main(data: str, chart: str | None = None) -> None:
    paths, labels = patchlex.load_dataset(data)
    rng = np.random.default_rng(0)
    classes = [
        rng.permutation(np.flatnonzero(np.equal(labels, name))) for name in sorted(set(labels))
    ]
    count = min(100, min(map(len, classes)) // 2)
    train, test = (
        [paths[i] for own in classes for i in own[part]]
        for part in (slice(count), slice(count, None))
    )
    few = test[:: len(test) // IMAGES][:IMAGES]
    images = [peers.read_grey(path) for path in few]
    descriptors = [patchlex.dense_sift(image)[0] for image in images]
    sample = np.concatenate(
        [
            rng.permutation(patchlex.dense_sift(path)[0])[: -(-200_000 // len(train))]
            for path in train
        ]
    )

    print(
        "BLAS kernels:",
        *{
            f"{Path(i['filepath']).parent.name}={i['architecture']}"
            for i in threadpool_info()
            if "architecture" in i
        },
    )
    header("Against the peers", "Work", "patchlex, ms", "Peer", "Peer, ms", "Ratio", "Check")
    with threadpool_limits(1):
        sift(images)
        superpixels(images)
        words = kmeans(sample)
        search(descriptors, words)
        lasso(descriptors, sample)
        presets(few, fisher(few))
        encoder = file_to_vector(few, lrsc_gap(images, words, sample))
        svm(encoder.transform(train), [path.parent.name for path in train])
    whole_job(train, test)
    if chart:
        draw(chart)


if __name__ == "__main__":
    main(*sys.argv[1:])
