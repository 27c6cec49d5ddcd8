"""A class's score, taken apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import Floats

# The layout of the C++ struct Evidence.
_PATCH = np.dtype(
    [(name, np.float32) for name in ("x", "y", "size", "contribution")]
    + [(name, np.int32) for name in ("block", "word")]
)


class Explanation:
    """Which patches decided. `bias + patches["contribution"].sum()` is `score`.

    Attributes
    ----------
    label : object
        The class that is explained.
    probability, score, bias : float
        Of that class's machine. For two classes, `decision_function` is half the scores' gap.
    patches : structured ndarray
        Each patch's centre `x` and `y` and its `size`, in pixels of the upright image; its
        `contribution`; its kind of `block`, as an index into `blocks`; and its strongest `word`.
        For an item of descriptors, a row per descriptor, at its own position.
    blocks : list of str
    heat : ndarray
        The contributions spread over their patches, on the image as the model scales it.
    """

    def __init__(
        self, model: _core.Model, item: Any, name: str | None, classes: NDArray[Any]
    ) -> None:
        self._model, self._item = model, item
        self._core = model.explain(item, name)
        self.label = classes[model.classes.index(self._core.label)]
        self.probability = self._core.probability
        self.score = self._core.score
        self.bias = self._core.bias
        self.patches = np.frombuffer(self._core.patches(), _PATCH)
        self.blocks = self._core.kinds
        self.heat: Floats = self._core.heat()

    def picture(self) -> NDArray[np.uint8]:
        """The heat over the image, with a legend, as (height, width, 3)."""
        pixels = self._core.draw(self._model, self._item)
        return pixels.reshape(len(pixels), -1, 3)

    def __repr__(self) -> str:
        return f"Explanation(label={self._core.label!r}, score={self.score:.4g})"
