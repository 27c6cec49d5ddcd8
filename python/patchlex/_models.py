"""The estimators that take images."""

import copy
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from . import _core, _dask
from ._explanation import Explanation
from ._inputs import Floats, Item, as_groups, as_input, as_inputs
from ._settings import Estimator, apply

_Classifier = TypeVar("_Classifier", bound="ClassifierBase")
_Encoder = TypeVar("_Encoder", bound="EncoderBase")

_LABEL_TYPES = {"i": "integer", "u": "integer", "f": "real", "b": "boolean"}


class ModelBase(Estimator):
    preset: str
    coder: str | None
    memory: int | str | None
    cache: str | os.PathLike[str] | None
    cluster: Any
    model_: _core.Model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, for `patchlex.load` and the command line."""
        check_is_fitted(self)
        self.model_.save(path)

    @contextmanager
    def _running(self) -> Iterator[_core.Job]:
        memory = _core.parse_memory(self.memory) if isinstance(self.memory, str) else self.memory
        with _dask.connect(self.cluster) as scheduler:
            yield self._job(memory=int(memory or 0), cache=self.cache, scheduler=scheduler)

    def __getstate__(self) -> dict[str, Any]:
        """A client cannot be pickled, so its scheduler's address stands in for it."""
        state = dict(super().__getstate__())
        if hasattr(self.cluster, "scheduler"):
            state["cluster"] = self.cluster.scheduler.address
        return state

    def __sklearn_clone__(self) -> Any:
        clone = super(ModelBase, copy.copy(self)).__sklearn_clone__()
        return clone.set_params(cluster=self.cluster)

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
    estimated_interval_ : tuple of float or None
        Its 95% interval.
    blocks_ : dict
        The weight of each block that training kept.
    C_ : float
        The SVM's C, as given or as chosen.
    """

    keep_duplicates: bool
    classes_: NDArray[Any]

    def fit(
        self: _Classifier,
        X: Iterable[Item],
        y: ArrayLike,
        groups: ArrayLike | None = None,
        codebook_from: ModelBase | None = None,
    ) -> _Classifier:
        """Learns the codebook and the classifier.

        Items of one group, such as a patient or a batch, stay together in the inner folds.
        `codebook_from` is a fitted estimator whose codebook and options to use. Only the `svm_`
        keywords may then differ from its own.
        """
        if codebook_from is None:
            codebook, options = None, self._options(self.preset, self.coder)
        else:
            check_is_fitted(codebook_from)
            codebook = codebook_from.model_
            options = apply(codebook.options, {"coder.name": self.coder, **self._settings()})
        targets = column_or_1d(y, warn=True)
        check_classification_targets(targets)
        classes, labels = np.unique(targets, return_inverse=True)
        with self._running() as job:
            self.model_ = _core.Model.train(
                as_inputs(X),
                labels.tolist(),
                [str(name) for name in classes],
                _LABEL_TYPES.get(classes.dtype.kind, "text"),
                [] if groups is None else as_groups(column_or_1d(groups)).tolist(),
                options,
                bool(self.keep_duplicates),
                codebook,
                job,
            )
        self.classes_ = classes
        return self

    def predict(self, X: Iterable[Item]) -> NDArray[Any]:
        """Each item's label."""
        best = self._predict(X, "scores").argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Iterable[Item]) -> Floats:
        """A score per item and class. For two classes, one per item: positive for `classes_[1]`."""
        scores = self._predict(X, "scores")
        return scores @ np.array([-0.5, 0.5], np.float32) if scores.shape[1] == 2 else scores

    def predict_proba(self, X: Iterable[Item]) -> NDArray[np.float64]:
        """A probability per item and class, calibrated on held-out training items."""
        probabilities = self._predict(X, "probabilities").astype(np.float64)
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def novelty(self, X: Iterable[Item]) -> Floats:
        """By how many standard deviations each item is less like its class than is usual."""
        return np.array([p.novelty for p in self._predictions(X)], np.float32)

    def is_novel(self, X: Iterable[Item]) -> NDArray[np.bool_]:
        """Whether each item is unlike the training items."""
        return np.array([p.is_novel for p in self._predictions(X)], np.bool_)

    def explain(self, item: Item, label: Any = None) -> Explanation:
        """Which patches speak for and against a class: by default, the predicted one."""
        check_is_fitted(self)
        names = dict(zip(self.classes_.tolist(), self.model_.classes, strict=True))
        name = None if label is None else names.get(label, str(label))
        return Explanation(self.model_, as_input(item), name, self.classes_)

    @property
    def estimated_accuracy_(self) -> float | None:
        estimate = self.model_.estimate
        return None if estimate is None else estimate.value

    @property
    def estimated_interval_(self) -> tuple[float, float] | None:
        estimate = self.model_.estimate
        return None if estimate is None else (estimate.low, estimate.high)

    @property
    def blocks_(self) -> dict[str, float]:
        return {block.name: block.weight for block in self.model_.blocks}

    @property
    def C_(self) -> float:
        return self.model_.c

    def _predictions(self, X: Iterable[Item]) -> list[_core.Prediction]:
        check_is_fitted(self)
        with self._running() as job:
            return self.model_.predict(as_inputs(X), job)

    def _predict(self, X: Iterable[Item], field: str) -> Floats:
        rows = [getattr(prediction, field) for prediction in self._predictions(X)]
        return np.array(rows, np.float32).reshape(-1, len(self.classes_))


class EncoderBase(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ModelBase):  # type: ignore[misc]
    """Turns images, or sets of local descriptors, into one vector each.

    It takes the same items as `ImageClassifier`.
    """

    def fit(self: _Encoder, X: Iterable[Item], y: object = None) -> _Encoder:
        """Learns the codebook."""
        options = self._options(self.preset, self.coder)
        with self._running() as job:
            self.model_ = _core.Model.train_encoder(as_inputs(X), options, job)
        return self

    def transform(self, X: Iterable[Item]) -> Floats:
        """A row per item."""
        check_is_fitted(self)
        with self._running() as job:
            return self.model_.encode(as_inputs(X), job)

    def fit_transform(self, X: Iterable[Item], y: object = None) -> Any:
        """Learns the codebook, and encodes the same items."""
        items = as_inputs(X)  # X may be an iterator.
        return self.fit(items).transform(items)

    @property
    def _n_features_out(self) -> int:
        return self.model_.vector_size
