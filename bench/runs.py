"""Long `patchlex evaluate` and `compare` runs, kept on disk so that a table can be resumed."""

import hashlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

FOLDERS = {
    "scene-13": "scene15",
    "scene-15": "scene15",
    "caltech-101": "caltech101",
    "kth-tips": "kth-tips",
    "noisy-kth-tips": "noisy-kth-tips",
    "uiuc-sport": "uiuc-sport",
    "caltech-256": "caltech256",
}
SHARED = ("scene-15", "caltech-101", "kth-tips")


@dataclass(frozen=True)
class Runner:
    data: Path  # Holds the folders above.
    kept: Path

    @classmethod
    def on(cls, data: str, kept: str = "build/results") -> "Runner":
        runner = cls(Path(data).resolve(), Path(kept))
        if missing := [FOLDERS[protocol] for protocol in SHARED if not runner.has(protocol)]:
            raise SystemExit(f"{data} lacks {', '.join(missing)}")
        return runner

    def has(self, protocol: str) -> bool:
        return (self.data / FOLDERS[protocol]).is_dir()

    def run(self, protocol: str, splits: int, flags: str) -> list[Any]:
        """One result per candidate. A --train-per-class among the flags replaces the protocol's."""
        is_comparison = "--sweep" in flags or "," in flags
        plan = "--keep-duplicates" if "--train-per-class" in flags else f"--protocol {protocol}"
        arguments = f"{plan} --splits {splits} {flags}"
        name = hashlib.sha1(arguments.encode(), usedforsecurity=False).hexdigest()[:10]
        path = self.kept / f"{protocol}-{name}.json"
        if not path.exists():
            command = ["patchlex", "compare" if is_comparison else "evaluate", "--json", "--quiet"]
            output = subprocess.check_output(
                [*command, self.data / FOLDERS[protocol], *arguments.split()]
            )
            self.kept.mkdir(parents=True, exist_ok=True)
            path.write_bytes(output)
        result = json.loads(path.read_text())
        return list(result["candidates"]) if is_comparison else [result]


def accuracy(result: Any, splits: int | None = None) -> str:
    """The mean and deviation of the first `splits` splits, in percent."""
    values = 100 * np.array(result["splits"][:splits])
    return f"{values.mean():.2f} ± {values.std(ddof=1):.2f}"


def difference(result: Any, baseline: Any) -> str:
    """The mean and its standard error, in points, over the splits that both have."""
    gaps = [100 * (a - b) for a, b in zip(result["splits"], baseline["splits"], strict=False)]
    return f"{np.mean(gaps):+.2f} ± {stats.sem(gaps):.2f}"
