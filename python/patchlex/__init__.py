"""Train an accurate image classifier on a small folder of labelled images, on a CPU.

>>> images, labels = patchlex.load_dataset("photos")  # doctest: +SKIP
>>> classifier = patchlex.ImageClassifier().fit(images, labels)  # doctest: +SKIP
>>> classifier.predict(["new.jpg"])  # doctest: +SKIP
"""

from . import _core
from ._api import *  # noqa: F403
from ._core import SolveSummary as SolveSummary
from ._explanation import Explanation as Explanation
from ._files import load as load
from ._files import load_dataset as load_dataset
from ._stages import regions_at as regions_at

__version__ = _core.version()
