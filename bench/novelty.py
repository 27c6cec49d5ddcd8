"""How well images of classes that were left out of training are flagged: novelty.py FOLDER"""

import sys

import numpy as np
import patchlex
from sklearn.metrics import roc_auc_score
from timing import header, row


def main(folder: str) -> None:
    paths, labels = map(np.array, patchlex.load_dataset(folder))
    random = np.random.default_rng(0)
    # Of up to 15 classes, two thirds train on up to 30 images each.
    names = random.permutation(np.unique(labels))[:15]
    members = [random.permutation(paths[labels == name])[:50] for name in names]
    known, left_out = members[: 2 * len(names) // 3], members[2 * len(names) // 3 :]
    train = [path for own in known for path in own[:30]]
    classifier = patchlex.ImageClassifier().fit(train, [path.parent.name for path in train])
    sets = [
        [path for own in known for path in own[30:]],
        [path for own in left_out for path in own[:40]],
    ]
    novelties = [classifier.novelty(images) for images in sets]
    truth = np.repeat([0, 1], list(map(len, sets)))
    header("Novelty", "Known classes flagged", "Left-out classes flagged", "Area under ROC")
    row(
        *(f"{classifier.is_novel(images).mean():.0%}" for images in sets),
        roc_auc_score(truth, np.concatenate(novelties)),
    )


if __name__ == "__main__":
    main(sys.argv[1])
