import io
import multiprocessing
import os
import signal
import sys
import threading
import types

import joblib
import numpy as np
import patchlex
import pytest
from conftest import SMALL_KEYWORDS, TEXTURES
from patchlex import _core, _settings
from PIL import Image


def train_and_score(images, labels):
    return (
        patchlex.ImageClassifier(n_jobs=2, **SMALL_KEYWORDS)
        .fit(images, labels)
        .decision_function(images)
    )


def test_forked_children_work_after_the_parent_has(data, tmp_path):
    images, labels = patchlex.load_dataset(data)
    exif = Image.Exif()
    exif[0x0112] = 6
    for i, name in enumerate(
        ["a.jpg", "a.bmp", "a.tif", "a.webp", "a.png", "a.gif", "a.pgm", "b.jpeg"]
    ):
        Image.open(images[i]).resize((1300, 900)).convert("CMYK" if name == "b.jpeg" else "L").save(
            tmp_path / name, exif=exif
        )
        images[i] = tmp_path / name
    expected = train_and_score(images, labels)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results = pool.starmap_async(train_and_score, [(images, labels)] * 2).get(timeout=60)
    for result in [*results, train_and_score(images, labels)]:
        np.testing.assert_array_equal(result, expected)


def threads_of_a_default_job():
    return patchlex.ImageClassifier()._job().threads


@pytest.mark.parametrize("backend", ["loky", "threading", "multiprocessing"])
def test_joblibs_workers_share_the_cores(backend):
    cores = joblib.cpu_count()
    jobs = [joblib.delayed(threads_of_a_default_job)()] * 2
    assert joblib.Parallel(max(cores, 2), backend=backend)(jobs) == [1, 1]
    assert _core.Job(_settings._thread_count(-1), None, False).threads == cores


def slow_fit(**keywords):
    """Would take minutes."""
    patchlex.ImageClassifier(coder="lrsc", coder_tolerance=0, **keywords).fit(
        *patchlex.load_dataset(TEXTURES)
    )


def test_other_threads_run_during_a_fit_and_ctrl_c_ends_it(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.

    def interrupt_once_started():
        while "codebook" not in sys.stderr.getvalue():
            threading.Event().wait(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_started, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        slow_fit(verbose=True)
    assert "Encoding" not in sys.stderr.getvalue()


def test_a_notebook_sees_progress_unasked(monkeypatch):
    class Cell(io.StringIO):
        def write(self, text):
            raise InterruptedError(text)

    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    monkeypatch.setattr(sys, "stderr", Cell())
    with pytest.raises(InterruptedError, match=r"^\r.*: \d+%"):
        slow_fit()
