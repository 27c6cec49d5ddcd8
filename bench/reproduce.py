"""Prints one table of docs/papers.md or docs/accuracy.md: reproduce.py TABLE DATA [RESULTS]

DATA holds the folders that runs.FOLDERS names, of which uiuc-sport and caltech256 may be missing.
Finished runs are kept in RESULTS, build/results by default: empty it after a change to the code or
the data.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import patchlex
from matplotlib import pyplot
from PIL import Image
from runs import FOLDERS, SHARED, Runner, accuracy, difference
from timing import header, race, row

PAPER = "--preset low-rank-paper"
SALIENCY = "--preset saliency-paper"


def coders(**published: float) -> tuple[int, str, dict[str, float]]:
    return 3, f"{PAPER} --coder {','.join(published)}", published


# For each protocol: the splits, the flags, and the published figure of each candidate.
CELLS: dict[str, list[tuple[int, str, dict[str, float]]]] = {
    "scene-13": [
        coders(hard=77.20, salient=82.11, lsc=83.33, sparse=83.14),
        (10, f"{PAPER} --coder llc", {"llc": 83.25}),
        (10, PAPER, {"lrsc": 85.13}),
    ],
    "scene-15": [
        (10, "--preset kernel-pyramid", {"kernel-pyramid": 81.40}),
        (3, "--preset kernel-codebook", {"kernel-codebook": 76.67}),
        coders(sparse=80.28, laplacian=89.75),
        (10, SALIENCY, {"alc": 82.55}),
    ],
    "caltech-101": [
        (3, "--preset kernel-pyramid", {"kernel-pyramid": 64.40}),
        coders(hard=69.43, salient=69.55, lsc=72.58, sparse=73.2, lcsrc=73.23),
        (10, f"{PAPER} --coder llc", {"llc": 73.44}),
        (10, SALIENCY, {"alc": 73.96}),
        (10, PAPER, {"lrsc": 75.02}),
    ],
    "uiuc-sport": [
        coders(hard=79.98, salient=85.44, lsc=82.79, sparse=82.74, laplacian=85.31, lcsrc=87.23),
        (3, "--preset intersection-codebook", {"intersection-codebook": 83.54}),
        (10, f"{PAPER} --coder llc", {"llc": 81.77}),
        (10, f"{SALIENCY} --set image.max_side=300", {"alc": 86.0}),  # As in its paper.
        (10, PAPER, {"lrsc": 88.17}),
    ],
    "caltech-256": [
        (splits, f"{PAPER} --coder {coder} --set codebook.words=4096", {coder: figure})
        for splits, coder, figure in (
            (3, "hard", 21.82),
            (3, "salient", 34.60),
            (3, "lsc", 38.15),
            (3, "sparse", 34.02),
            (3, "laplacian", 35.74),
            (10, "llc", 37.41),
            (10, "lrsc", 41.04),
        )
    ],
}


def draw(points: dict[str, list[tuple[str, float, float]]], path: Path) -> None:
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, panels = pyplot.subplots(
        1, len(points), figsize=(3.4 * len(points), 3.2), layout="constrained", squeeze=False
    )
    for axes, (protocol, cells) in zip(panels[0], points.items(), strict=True):
        names, measured, printed = zip(*cells, strict=True)
        axes.hlines(names, printed, measured, color="0.8", zorder=0)
        axes.scatter(printed, names, facecolor="white", edgecolor="#d55e00", label="Published")
        axes.scatter(measured, names, color="#0072b2", label="Measured")
        axes.set(title=protocol.title(), xlabel="Balanced accuracy, %")
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *panels[0, 0].get_legend_handles_labels(),
        loc="outside upper center",
        ncols=2,
        frameon=False,
    )
    figure.savefig(path, metadata={"Date": None})


def published(runner: Runner) -> None:
    header("Published figures", "Data", "Method", "Splits", "Measured", "Published")
    points: dict[str, list[tuple[str, float, float]]] = {}
    for protocol in filter(runner.has, CELLS):
        for splits, flags, figures in CELLS[protocol]:
            results = runner.run(protocol, splits, flags)
            for (name, figure), result in zip(figures.items(), results, strict=True):
                row(protocol.title(), f"`{name}`", splits, accuracy(result), f"{figure:.2f}")
                points.setdefault(protocol, []).append(
                    (name, 100 * result["balanced_accuracy"], figure)
                )
    draw(points, runner.kept / "papers.svg")


def timing(runner: Runner) -> None:
    paths = patchlex.load_dataset(runner.data / FOLDERS["scene-15"])[0]
    images = [
        np.asarray(Image.open(path).resize((400, 300))) for path in paths[:: len(paths) // 12]
    ]
    seconds = {
        "hard": 1.66,
        "salient": 1.73,
        "llc": 1.65,
        "lsc": 1.71,
        "sparse": 8.27,
        "lrsc": 2.33,
    }
    names = [*seconds, "lcsrc", "laplacian"]
    shared: dict[str, Any] = {"image_max_side": 400, "sample_descriptors": 30000, "verbose": False}
    encoders = [
        patchlex.ImageEncoder(coder=name, **shared).fit(images[1::2]).set_params(n_jobs=1)
        for name in names
    ]
    times = race([partial(encoder.transform, images[::2]) for encoder in encoders], 3)
    header("A 300 × 400 image", "Coder", "Measured, ms", "Published, ms")
    for name, timed in zip(names, times, strict=True):
        row(
            f"`{name}`",
            1000 * timed.seconds / len(images[::2]),
            1000 * seconds[name] if name in seconds else "",
        )


ABLATION = "--train-per-class 100 --test-per-class 50"
REGION_SIZES = f"{ABLATION} {PAPER} --sweep regions.size=20,30,40"


def ablations(runner: Runner) -> None:
    header("Region size", "Size", "`lrsc`", "Against 30")
    results = runner.run("scene-15", 3, REGION_SIZES)
    for size, result in zip((20, 30, 40), results, strict=True):
        row(size, accuracy(result), difference(result, results[1]) if size != 30 else "")

    header("Words and neighbours", "k", "k-means words", "Refined words", "Gain")
    for k in (None, 2, 5, 10, 40):
        fixed = f" --set coder.min_neighbors={k} --set coder.max_neighbors={k}" if k else ""
        flags = f"{ABLATION} {SALIENCY} --sweep refinement.iterations=0,5{fixed}"
        plain, refined = runner.run("scene-15", 3, flags)
        row(k or "Adaptive", accuracy(plain), accuracy(refined), difference(refined, plain))


def add_noise(source: Path, target: Path) -> None:
    random = np.random.default_rng(0)
    for path in patchlex.load_dataset(source)[0]:
        pixels = 255 * patchlex.load_image(path)
        noisy = (pixels + random.normal(0, 25, pixels.shape)).clip(0, 255).astype(np.uint8)
        (target / path.parent.name).mkdir(parents=True, exist_ok=True)
        Image.fromarray(noisy).save(target / path.parent.name / f"{path.stem}.pgm")


def low_rank(runner: Runner) -> None:
    def report(case: str, lasso: Any, result: Any) -> None:
        splits = len(lasso["splits"])
        row(case, splits, accuracy(lasso), accuracy(result, splits), difference(result, lasso))

    header("The low-rank term", "Case", "Splits", "λ₁ = 0", "λ₁ > 0", "Gain")
    lasso, both = f"{PAPER} --set coder.lambda1=0", f"{PAPER} --sweep coder.lambda1=0,0.1"
    report(
        "Scene-15, 50 tested per class",
        runner.run("scene-15", 3, f"{ABLATION} {lasso}")[0],
        runner.run("scene-15", 3, REGION_SIZES)[1],
    )
    report(
        "Caltech-101", *runner.run("caltech-101", 3, lasso), *runner.run("caltech-101", 10, PAPER)
    )
    report("KTH-TIPS", *runner.run("kth-tips", 5, both))
    add_noise(runner.data / FOLDERS["kth-tips"], runner.kept / FOLDERS["noisy-kth-tips"])
    noisy = Runner(runner.kept, runner.kept)
    report(
        "KTH-TIPS with noise, σ = 25",
        *noisy.run("noisy-kth-tips", 5, f"--train-per-class 10 {both}"),
    )

    few = partial(runner.run, "scene-15", 4)
    plan = "--train-per-class 10 --test-per-class 20"
    without, plain = few(f"{plan} {both}")
    report("Scene-15, 10 trained and 20 tested per class", without, plain)
    for setting in ("coder.lambda1=0.3", "coder.spared=2"):
        report(f"The same, `{setting}`", without, *few(f"{plan} {PAPER} --set {setting}"))
    for setting in ("coder.rescale=true", "regions.size=15", "regions.intensity_scale=12"):
        report(f"The same, `{setting}`", *few(f"{plan} {both} --set {setting}"))
    report(  # The best of several tries owes some of its gain to luck.
        "`coder.lambda1=0.3` again, on seed 1",
        *runner.run("scene-15", 8, f"{plan} --seed 1 {PAPER} --sweep coder.lambda1=0,0.3"),
    )


def presets(runner: Runner) -> None:
    header(
        "Presets",
        "Data",
        "Preset",
        "Measured",
        "Estimated",
        "Within its interval",
        "Calibration error",
    )
    for protocol in SHARED:
        for preset in ("default", "fast"):
            (result,) = runner.run(protocol, 5, f"--preset {preset}")
            estimates = result["estimates"]
            within = sum(
                e["interval"][0] <= s <= e["interval"][1]
                for e, s in zip(estimates, result["splits"], strict=True)
            )
            estimated = 100 * np.mean([e["balanced_accuracy"] for e in estimates])
            row(
                protocol.title(),
                f"`{preset}`",
                accuracy(result),
                f"{estimated:.1f}",
                f"{within} of 5",
                f"{np.mean(result['calibration_errors']):.3f}",
            )


def few_images(runner: Runner) -> None:
    header("Five images per class", "Data", "Splits", "Fixed recipe", "Chosen", "Gain")
    for protocol, splits, tested in (
        ("scene-15", 5, 30),
        ("caltech-101", 3, 5),
        ("kth-tips", 5, 30),
    ):
        flags = f"--train-per-class 5 --test-per-class {tested} --sweep coder.steps=0,8"
        fixed, chosen = runner.run(protocol, splits, flags)
        row(protocol.title(), splits, accuracy(fixed), accuracy(chosen), difference(chosen, fixed))


TABLES = {
    table.__name__.replace("_", "-"): table
    for table in (published, timing, ablations, low_rank, presets, few_images)
}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in TABLES:
        sys.exit(f"{__doc__}\nTABLE is one of {', '.join(TABLES)}.")
    TABLES[sys.argv[1]](Runner.on(*sys.argv[2:]))
