"""What the benchmarks share."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Timed(NamedTuple):
    seconds: float
    result: Any


def race(contenders: Sequence[Callable[[], Any]], rounds: int = 5) -> list[Timed]:
    """Each one's best time. They take turns, so that a drifting machine treats them alike."""
    best = [Timed(float("inf"), None)] * len(contenders)
    for _ in range(rounds):
        for i, contender in enumerate(contenders):
            start = time.perf_counter()
            result = contender()
            best[i] = Timed(min(best[i].seconds, time.perf_counter() - start), result)
    return best


def run(*command: str | Path) -> tuple[str, float]:
    """A command's output, and its peak memory in MiB."""
    done = subprocess.run(
        ["time", "-f", "%M", *command], capture_output=True, text=True, check=True
    )
    return done.stdout, int(done.stderr.splitlines()[-1]) / 1024


def write_labels(path: Path, images: Iterable[Path]) -> Path:
    """A label file for images that lie in their classes' folders."""
    path.write_text("".join(f'"{os.path.abspath(i)}","{i.parent.name}"\n' for i in images))
    return path


def header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*("---" for _ in columns))


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(
            f"{c:.3g}"
            if isinstance(c, float) and c < 1000
            else f"{c:.0f}"
            if isinstance(c, float)
            else str(c)
            for c in cells
        ),
        "|",
        flush=True,
    )
