"""How a score falls when hot or random patches are hidden: deletion.py DATA"""

import sys
from typing import Any

import numpy as np
import patchlex
from scipy import ndimage
from timing import header, row

SHARES = (0.05, 0.1, 0.2, 0.4)
SQUARE = 16  # Pixels.


def hidden(image: Any, ranks: Any, share: float) -> Any:
    """With the squares that rank first blurred away."""
    mask = np.kron(ranks < share * ranks.size, np.ones((SQUARE, SQUARE)))[
        : len(image), : image.shape[1]
    ]
    mask = ndimage.gaussian_filter(mask, 1.5)
    return (image + mask * (ndimage.gaussian_filter(image, 12) - image)).clip(0, 1)


def square_ranks(heat: Any) -> Any:
    for axis in (0, 1):
        heat = np.add.reduceat(heat, np.arange(0, heat.shape[axis], SQUARE), axis)
    return (-heat).argsort(axis=None).argsort().reshape(heat.shape)


def main(data: str) -> None:
    random = np.random.default_rng(0)
    paths, labels = map(np.array, patchlex.load_dataset(data))
    names = np.unique(labels)[:15]
    picks = np.array([random.permutation(np.flatnonzero(labels == name))[:18] for name in names])
    train, test = picks[:, :15].ravel(), picks[:, 15:].ravel()
    images = {i: patchlex.load_image(paths[i], min_side=128) for i in picks.ravel()}
    header(
        "Fall of the score",
        "Coder",
        "Hidden",
        *(f"{share:.0%}" for share in SHARES),
        "Images where it is larger at 20%",
    )
    for coder in ("auto", "llc"):
        classifier = patchlex.ImageClassifier(coder=coder, sample_descriptors=50000, verbose=False)
        classifier.fit([images[i] for i in train], labels[train])
        falls = np.empty((len(test), 2, len(SHARES)))
        for n, i in enumerate(test):
            explanation = classifier.explain(images[i])
            hottest = square_ranks(explanation.heat)
            shuffled = random.permutation(hottest.ravel()).reshape(hottest.shape)
            variants = [
                hidden(images[i], ranks, share) for ranks in (hottest, shuffled) for share in SHARES
            ]
            scores = classifier.decision_function(variants)[
                :, names.tolist().index(explanation.label)
            ]
            falls[n] = explanation.score - scores.reshape(2, -1)
        wins = f"{np.sum(falls[:, 0, 2] > falls[:, 1, 2])} of {len(test)}"
        for kind, means, count in zip(
            ("Hottest", "Random"), falls.mean(axis=0), (wins, ""), strict=True
        ):
            row(f"`{coder}`", kind, *(f"{mean:.2f}" for mean in means), count)


if __name__ == "__main__":
    main(*sys.argv[1:])
