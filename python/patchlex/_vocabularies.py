"""The estimators that take descriptors, one per row, of any dimension."""

import copy
import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._inputs import Floats, as_descriptors, as_matrix
from ._settings import Estimator, apply

_Vocabulary = TypeVar("_Vocabulary", bound="VocabularyBase")


class VocabularyBase(Estimator):
    _coder: ClassVar[str]
    words: int
    dictionary: ArrayLike | None = None
    tensors_: dict[str, Floats]

    def fit(self: _Vocabulary, X: ArrayLike, y: object = None) -> _Vocabulary:
        """Learns from every row of X."""
        given = None if self.dictionary is None else as_matrix(self.dictionary, "dictionary")
        if given is not None and given.size == 0:
            raise ValueError("dictionary is empty")
        rows = self._rows(X, reset=True, ensure_min_samples=1 + (given is None and self.words != 1))
        options = self._options("low-rank-paper", self._coder)
        self._vocabulary = _core.Vocabulary.learn(rows, given, options, self._job())
        self._fitted_options = options
        self.tensors_ = self._vocabulary.tensors()
        return self

    @property
    def words_(self) -> Floats:
        """The codebook, one word per row."""
        return self.tensors_["words"]

    def _rows(self, X: ArrayLike, **checks: Any) -> Any:
        # The C++ library refuses NaN itself.
        return validate_data(
            self, X, dtype=np.float32, order="C", ensure_all_finite=False, **checks
        )

    def _descriptors(
        self, X: ArrayLike, positions: ArrayLike | None, groups: ArrayLike | None
    ) -> Any:
        check_is_fitted(self)
        return as_descriptors(self._rows(X, reset=False), positions, groups)

    def _encode(self, descriptors: Any, summarises: bool) -> tuple[Any, list[_core.SolveSummary]]:
        arrays, is_dense, summaries = self._vocabulary.encode(descriptors, summarises, self._job())
        codes = csr_matrix(arrays, shape=(len(descriptors[0]), len(self.words_)))
        if codes.nnz == 0:
            message = "every code is zero: lower the coder's sparsity weight, or scale X up"
            warnings.warn(message, stacklevel=3)
        return codes.toarray() if is_dense else codes, summaries

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_vocabulary"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "tensors_" in state:
            self._vocabulary = _core.Vocabulary(self.tensors_, self._fitted_options)


class CodebookBase(VocabularyBase):
    """Pass its `words_` to any coder as the `dictionary`.

    Attributes
    ----------
    words_ : ndarray of shape (words, n_features)
    tensors_ : dict of ndarray
        The words, and whatever else was learnt.
    """

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """The word that weighs most in each row's code."""
        codes = self._encode(self._descriptors(X, None, None), False)[0]
        return np.asarray(abs(codes).argmax(axis=1)).ravel()


class CoderBase(ClassNamePrefixFeaturesOutMixin, TransformerMixin, VocabularyBase):  # type: ignore[misc]
    """`fit` learns the words, unless a `dictionary` gives them, and what else the coder needs.

    Attributes
    ----------
    words_ : ndarray of shape (words, n_features)
    tensors_ : dict of ndarray
        The words, and whatever else was learnt.
    """

    def transform(
        self, X: ArrayLike, positions: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Any:
        """A row of weights on the words for each row of X: a CSR matrix, if the codes are sparse.

        `positions` gives each row's (x, y), from 0 to 1; without it, the rows are a sequence.
        `lrsc` codes rows of equal `groups` together; without them, it makes tiles of 64 or fewer.
        """
        return self._encode(self._descriptors(X, positions, groups), False)[0]

    def fit_transform(
        self,
        X: ArrayLike,
        y: object = None,
        positions: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Any:
        """`fit`, and then `transform`."""
        return self.fit(X).transform(X, positions, groups)

    def solve(
        self, X: ArrayLike, positions: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> tuple[Any, list[_core.SolveSummary]]:
        """The codes of `transform`, and for `lrsc` a report on each group's convergence."""
        return self._encode(self._descriptors(X, positions, groups), True)

    def _pool(
        self,
        X: ArrayLike,
        positions: ArrayLike | None,
        groups: ArrayLike | None,
        settings: Mapping[str, Any],
    ) -> Floats:
        """Codes and pools one item's descriptors into a vector, as a model would.

        This is how `FisherCoder` and `VladCoder` give their vectors.
        """
        descriptors = self._descriptors(X, positions, groups)
        return self._vocabulary.pool(descriptors, apply(copy.copy(self._fitted_options), settings))

    @property
    def _n_features_out(self) -> int:
        return len(self.words_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
