import json
import os
import pickle
import signal
import subprocess

import distributed
import numpy as np
import patchlex
import pytest
from conftest import SMALL, SMALL_KEYWORDS, run
from patchlex import _dask
from PIL import Image
from sklearn.base import clone

SMALL_AUTO = {"preset": "fast", "codebook_words": 8, "sample_descriptors": 2000}


@pytest.fixture(scope="module")
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as connected:
        yield connected


@pytest.fixture(scope="module")
def many():
    """Too many items for a Gram matrix in 128 MiB."""
    random = np.random.default_rng(0)
    labels = random.integers(3, size=5000)
    items = [
        ((random.normal(size=(6, 3)) + np.eye(3)[label]).astype(np.float32), None)
        for label in labels
    ]
    return items[:2400], labels[:2400], items[2400:], labels[2400:]


MANY_KEYWORDS = {
    "coder": "vlad",
    "codebook_words": 2,
    "sample_descriptors": 2400,
    "pooling_pyramid": "1x1",
    "svm_c": 1,
}


def model_bytes(estimator):
    return estimator.model_.__getstate__()


@pytest.mark.parametrize("keywords", [SMALL_KEYWORDS, SMALL_AUTO])
def test_a_cluster_gives_the_model_and_the_scores_of_one_machine(client, data, keywords):
    images, labels = patchlex.load_dataset(data)
    alone = patchlex.ImageClassifier(**keywords).fit(images, labels)
    shared = clone(patchlex.ImageClassifier(cluster=client, **keywords)).fit(images, labels)
    assert shared.cluster is client
    assert model_bytes(shared) == model_bytes(alone)
    by_address = pickle.loads(pickle.dumps(shared))
    assert by_address.cluster == client.scheduler.address
    assert np.array_equal(by_address.decision_function(images), alone.decision_function(images))
    with pytest.raises(OSError, match=r"absent\.png"):
        shared.predict([*images, "absent.png"])


def test_streaming_is_as_accurate_and_the_same_on_a_cluster(client, many, capsys):
    train, labels, test, truth = many
    roomy = patchlex.ImageClassifier(**MANY_KEYWORDS).fit(train, labels)
    bounded = patchlex.ImageClassifier(memory="128M", verbose=True, **MANY_KEYWORDS).fit(
        train, labels
    )
    assert "Validating: Training the classifier" in capsys.readouterr().err
    assert bounded.score(test, truth) == pytest.approx(roomy.score(test, truth), abs=0.003)
    assert bounded.estimated_accuracy_ == pytest.approx(bounded.score(test, truth), abs=0.05)
    assert model_bytes(clone(bounded).set_params(cluster=client).fit(train, labels)) == model_bytes(
        bounded
    )


@pytest.mark.parametrize("stage", ["encode", "multiply", "predict"])
def test_a_worker_may_be_killed(client, data, monkeypatch, stage):
    images, labels = patchlex.load_dataset(data)
    expected = (
        patchlex.ImageClassifier(**SMALL_KEYWORDS).fit(images, labels).decision_function(images)
    )
    client.wait_for_workers(2)
    processes = client.run(os.getpid)
    submit, killed = _dask.Scheduler.submit, []

    def submit_and_kill(self, name, task, inputs):
        """The victim holds the stage's first result, and whatever that was made from."""
        future = submit(self, name, task, inputs)
        if name == stage and not killed:
            distributed.wait(future)
            killed.append(processes[client.who_has([future])[future.key][0]])
            os.kill(killed[0], signal.SIGKILL)
        return future

    monkeypatch.setattr(_dask.Scheduler, "submit", submit_and_kill)
    classifier = patchlex.ImageClassifier(cluster=client, **SMALL_KEYWORDS).fit(images, labels)
    assert np.array_equal(classifier.decision_function(images), expected)
    assert killed


def test_runs_share_a_cache_and_a_codebook(data, model, tmp_path):
    cache = ["--cache", tmp_path / "cache"]
    runs = [
        subprocess.Popen(["patchlex", "train", data, "-q", "-o", tmp_path / name, *SMALL, *cache])
        for name in "ab"
    ]
    assert [each.wait() for each in runs] == [0, 0]
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == model.read_bytes()
    again = ["train", data, "-o", tmp_path / "a", "--codebook-from", tmp_path / "a", *cache]
    assert "encoded 0 training images, and took 24" in run(*again, "--set", "svm.c=3").stderr
    assert "sift.step cannot change" in run(*again, "--set", "sift.step=9", status=2).stderr

    images, labels = patchlex.load_dataset(data)
    grown = patchlex.ImageClassifier(svm_c=3, cache=tmp_path / "cache")
    grown.fit(images, labels, codebook_from=patchlex.load(model))
    assert model_bytes(grown) == (tmp_path / "a").read_bytes()


def test_a_file_that_is_decoded_whole_must_fit(model, tmp_path):
    image = Image.new("RGB", (3000, 2400))
    image.save(tmp_path / "plain.jpg")
    image.save(tmp_path / "progressive.jpg", progressive=True)
    image.save(tmp_path / "whole.webp", method=0)
    refused = run("predict", model, tmp_path, "--memory", "80M", status=3).stderr
    assert (refused.count("raise --memory"), "plain" in refused) == (2, False)
    run("predict", model, tmp_path, "--memory", "200M")
    assert "smaller model" in run("predict", model, tmp_path, "--memory", "40M", status=2).stderr


def test_a_long_list_keeps_its_order(model, tmp_path):
    for i in range(4100):
        (tmp_path / f"{i:04}.pgm").write_bytes(b"P5 13 13 255\n" + bytes(169 * (i != 4098)))
    lines = run("predict", model, tmp_path, "--format", "jsonl", status=3).stdout.splitlines()
    assert [json.loads(line)["path"][-8:-4] for line in lines] == [f"{i:04}" for i in range(4100)]
    assert "4098.pgm" in json.loads(lines[4098])["error"]


def test_too_little_memory_is_refused_by_name(data, tmp_path):
    train = ["train", data, "-o", tmp_path / "a"]
    assert "raise --memory" in run(*train, "--memory", "40M", status=2).stderr
    assert "such as 512M" in run(*train, "--memory", "512", status=2).stderr
