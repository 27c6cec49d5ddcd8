"""Python keywords, as the options and the job that the C++ library takes."""

import os
import sys
from collections.abc import Mapping
from numbers import Integral
from typing import Any, ClassVar, TypeAlias

import joblib
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from . import _core

Seed: TypeAlias = int | np.random.RandomState | None


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(map(str, value))
    return str(value)


def apply(options: _core.Options, settings: Mapping[str, Any]) -> _core.Options:
    """Sets the options whose value is not None, in order."""
    for name, value in settings.items():
        if value is not None:
            options.set(name, _as_text(value))
    return options


def _thread_count(n_jobs: int | None) -> int:
    if n_jobs is None:
        # joblib's default backend shares out the cores through OMP_NUM_THREADS; the others do not.
        is_worker = bool(joblib.parallel.get_active_backend()[0].nesting_level)
        return 1 if is_worker and "OMP_NUM_THREADS" not in os.environ else 0
    if not isinstance(n_jobs, Integral) or not n_jobs:
        raise ValueError(f"n_jobs must be None or a whole number other than 0, got {n_jobs!r}")
    return n_jobs if n_jobs > 0 else max(1, int(joblib.cpu_count()) + 1 + n_jobs)


def _write(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


class Estimator(BaseEstimator):  # type: ignore[misc]
    """The base of the generated classes, whose keywords stand for options."""

    _option_of_keyword: ClassVar[Mapping[str, str]]
    n_jobs: int | None
    random_state: Seed
    verbose: bool | None

    def _options(self, preset: str, coder: str | None) -> _core.Options:
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = int(check_random_state(seed).randint(2**31))
        settings = {"coder.name": coder, "sample.seed": seed, **self._settings()}
        return apply(_core.Options(str(preset)), settings)

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, keyword) for keyword, name in self._option_of_keyword.items()}

    def _job(self, **resources: Any) -> _core.Job:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        is_shown = is_watched if self.verbose is None else self.verbose
        return _core.Job(
            _thread_count(self.n_jobs), _write if is_shown else None, is_watched, **resources
        )
