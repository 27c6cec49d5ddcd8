import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TEXTURES = ROOT / "build" / "textures"  # `make test` generates them.


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """Three classes of eight images."""
    folder = tmp_path_factory.mktemp("data")
    for name in ("cross", "rails", "square"):
        (folder / name).mkdir()
        for image in sorted((TEXTURES / name).iterdir())[:8]:
            shutil.copy(image, folder / name)
    return folder


def run(*arguments, status=0):
    result = subprocess.run(
        ["patchlex", *map(os.fspath, arguments)], capture_output=True, text=True, errors="replace"
    )
    assert result.returncode == status, result.stderr
    return result


SMALL = ["--coder", "llc", "--set", "codebook.words=48", "--set", "sample.descriptors=4000"]
SMALL_KEYWORDS = {"coder": "llc", "codebook_words": 48, "sample_descriptors": 4000}


@pytest.fixture(scope="session")
def model(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.plx"
    run("train", data, "-o", path, *SMALL)
    return path
