"""The stages that learn nothing. `_api` gives those with settings their keywords."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix, issparse

from . import _core
from ._inputs import Floats, Image, as_groups, as_input, as_matrix
from ._settings import apply


def _options(settings: Mapping[str, Any]) -> _core.Options:
    return apply(_core.Options("low-rank-paper"), settings)


def load_image(image: Image, settings: Mapping[str, Any]) -> Floats:
    """The image as the other stages see it: upright, grey, shrunk, and from 0 to 1."""
    return _core.load_image(as_input(image), _options(settings))


def dense_sift(image: Image, settings: Mapping[str, Any]) -> tuple[Floats, Floats]:
    """SIFT on a grid: the descriptors (n, 128), and their centres' (x, y) from 0 to 1 (n, 2)."""
    return _core.dense_sift(as_input(image), _options(settings))


def superpixels(image: Image, settings: Mapping[str, Any]) -> NDArray[np.int32]:
    """SLIC superpixels: the region of each pixel of `load_image(image)`, numbered from 0."""
    return _core.superpixels(as_input(image), _options(settings))


def pool(codes: Any, positions: ArrayLike | None, settings: Mapping[str, Any]) -> Floats:
    """Pools one item's codes, sparse or dense, over a spatial pyramid.

    Signs are kept, and the maximum starts from 0: pass `abs(codes)` to pool magnitudes.
    """
    matrix = csr_matrix(codes if issparse(codes) else as_matrix(codes, "codes"), copy=True)
    matrix.sum_duplicates()
    return _core.pool(
        matrix.shape[1],
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data.astype(np.float32),
        None if positions is None else as_matrix(positions, "positions"),
        _options(settings),
    )


def regions_at(region_map: ArrayLike, positions: ArrayLike) -> NDArray[np.int32]:
    """The region under each position: the `groups` of `LrscCoder`. The map may be of any size."""
    if np.ndim(region_map) != 2:
        raise ValueError(f"region_map must have two axes, got the shape {np.shape(region_map)}")
    return _core.regions_at(as_groups(region_map), as_matrix(positions, "positions"))
