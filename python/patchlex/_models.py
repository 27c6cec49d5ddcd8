"""The estimators that take images."""

import os
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._inputs import Floats, Item, as_inputs
from ._settings import Estimator

_Classifier = TypeVar("_Classifier", bound="ClassifierBase")
_Encoder = TypeVar("_Encoder", bound="EncoderBase")

_LABEL_TYPES = {"i": "integer", "u": "integer", "f": "real", "b": "boolean"}


class ModelBase(Estimator):
    preset: str
    coder: str | None
    model_: _core.Model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, for `patchlex.load` and the command line."""
        check_is_fitted(self)
        self.model_.save(path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags


class ClassifierBase(ClassifierMixin, ModelBase):  # type: ignore[misc]
    """Classifies images, or sets of local descriptors.

    An item is a path, a PIL image, an array of the shape (height, width[, channels]), or a tuple
    (descriptors, positions) with positions from 0 to 1. Items may differ in size.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    estimated_accuracy_ : float or None
        Balanced accuracy, cross-validated on the training items.
    C_ : float
        The SVM's C, as given or as chosen.
    """

    classes_: NDArray[Any]

    def fit(self: _Classifier, X: Iterable[Item], y: ArrayLike) -> _Classifier:
        """Learns the codebook and the classifier."""
        targets = column_or_1d(y, warn=True)
        check_classification_targets(targets)
        classes, labels = np.unique(targets, return_inverse=True)
        self.model_ = _core.Model.train(
            as_inputs(X),
            labels.tolist(),
            [str(name) for name in classes],
            _LABEL_TYPES.get(classes.dtype.kind, "text"),
            self._options(self.preset, self.coder),
            self._job(),
        )
        self.classes_ = classes
        return self

    def predict(self, X: Iterable[Item]) -> NDArray[Any]:
        """Each item's label."""
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Iterable[Item]) -> Floats:
        """A score per item and class. For two classes, one per item: positive for `classes_[1]`."""
        scores = self._scores(X)
        return scores @ np.array([-0.5, 0.5], np.float32) if scores.shape[1] == 2 else scores

    @property
    def estimated_accuracy_(self) -> float | None:
        return self.model_.estimate

    @property
    def C_(self) -> float:
        return self.model_.c

    def _scores(self, X: Iterable[Item]) -> Floats:
        check_is_fitted(self)
        return self.model_.scores(as_inputs(X), self._job())


class EncoderBase(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ModelBase):  # type: ignore[misc]
    """Turns images, or sets of local descriptors, into one vector each.

    It takes the same items as `ImageClassifier`.
    """

    def fit(self: _Encoder, X: Iterable[Item], y: object = None) -> _Encoder:
        """Learns the codebook."""
        options = self._options(self.preset, self.coder)
        self.model_ = _core.Model.train_encoder(as_inputs(X), options, self._job())
        return self

    def transform(self, X: Iterable[Item]) -> Floats:
        """A row per item."""
        check_is_fitted(self)
        return self.model_.encode(as_inputs(X), self._job())

    def fit_transform(self, X: Iterable[Item], y: object = None) -> Any:
        """Learns the codebook, and encodes the same items."""
        items = as_inputs(X)  # X may be an iterator.
        return self.fit(items).transform(items)

    @property
    def _n_features_out(self) -> int:
        return self.model_.vector_size
