"""Dask as the scheduler of the C++ library's tasks: see include/patchlex/cluster.h."""

import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _core


def _run(task: bytes, *inputs: _core.Parcel) -> _core.Parcel:
    return _core.run_task(task, inputs)


class Scheduler:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._name = self._group = ""
        self._serial = 0

    def submit(self, name: str, task: bytes, inputs: list[Any]) -> Any:
        # Dask deals the tasks of one group to idle workers, rather than to the one with the model.
        if name != self._name:
            self._name, self._group = name, f"patchlex_{name}-{uuid.uuid4().hex}"
        self._serial += 1
        with warnings.catch_warnings():
            # Dask would have large data scattered, but then it dies with its worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(_run, task, *inputs, key=(self._group, self._serial))

    def wait(self, future: Any) -> bool:
        import distributed

        try:
            error = None if future.status == "finished" else future.exception(timeout=0.2)
        except distributed.TimeoutError:
            return False
        if error is not None:
            raise error
        return True

    def fetch(self, future: Any) -> _core.Parcel:
        return future.result()


@contextmanager
def connect(cluster: Any) -> Iterator[Scheduler | None]:
    """Takes None, a client, or a scheduler's address, to which it connects for the while."""
    if isinstance(cluster, str):
        try:
            import distributed
        except ImportError as error:
            raise ImportError("cluster needs Dask: pip install 'patchlex[dask]'") from error
        with distributed.Client(cluster, set_as_default=False) as client:
            yield Scheduler(client)
    elif cluster is None or hasattr(cluster, "submit"):
        yield None if cluster is None else Scheduler(cluster)
    else:
        raise ValueError(f"cluster must be a Dask client or a scheduler's address, got {cluster!r}")
