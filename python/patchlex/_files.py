"""Models and data sets on disk."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np

from . import _core
from ._api import ImageClassifier, ImageEncoder
from ._settings import apply

_LABEL_PARSERS: dict[str, Callable[[str], object]] = {
    "integer": int,
    "real": float,
    "boolean": "True".__eq__,
}


@overload
def load_dataset(path: str | os.PathLike[str]) -> tuple[list[Path], list[str]]: ...
@overload
def load_dataset(
    path: str | os.PathLike[str], *, return_groups: Literal[True]
) -> tuple[list[Path], list[str], list[int]]: ...
def load_dataset(path: str | os.PathLike[str], *, return_groups: bool = False) -> tuple[Any, ...]:
    """The images and labels of a folder with a subfolder per class, or of a CSV file.

    They come in the command line's order, so that both train the same model. A file with groups
    needs `return_groups`, which adds a group number per image, for `fit` and for splitters.
    """
    images, labels, groups = _core.load_dataset(path)
    if return_groups:
        return images, labels, groups or list(range(len(images)))
    if groups:
        raise ValueError(
            f"{path} has groups: load it with return_groups=True, and pass them to fit"
        )
    return images, labels


def load(path: str | os.PathLike[str]) -> ImageClassifier | ImageEncoder:
    """Opens a model file from Python or the command line. Loading runs no code from the file.

    The estimator's keywords are the model's options, so that a clone trains the same way.
    """
    model = _core.Model.load(path)
    estimator = ImageClassifier() if model.classes else ImageEncoder()
    values = {option.name: option.value for option in model.options.infos()}
    defaults = apply(_core.Options(estimator.preset), {"coder.name": values["coder.name"]})
    changed = {option.name for option in defaults.infos() if option.value != values[option.name]}
    estimator.set_params(
        coder=None if values["coder.name"] == "auto" else values["coder.name"],
        random_state=values["sample.seed"],
        **{
            key: values[name]
            for key, name in estimator._option_of_keyword.items()
            if name in changed
        },
    )
    estimator.model_ = model
    if isinstance(estimator, ImageClassifier):
        parse = _LABEL_PARSERS.get(model.label_type, str)
        estimator.classes_ = np.array([parse(name) for name in model.classes])
    return estimator
