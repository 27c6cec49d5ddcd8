import csv
import io
import json

import numpy as np
import patchlex
import pytest
from conftest import SMALL_KEYWORDS, run
from PIL import Image


def first_image(data, name):
    return sorted((data / name).iterdir())[0]


def test_the_command_and_python_give_the_same_parts_of_the_score(data, model, tmp_path):
    image = first_image(data, "rails")
    picture = tmp_path / "why.png"
    told = json.loads(
        run("explain", model, image, "--class", "cross", "-o", picture, "--json").stdout
    )
    assert (told["label"], told["predicted"]) == ("cross", "rails")
    classifier = patchlex.load(model)
    explanation = classifier.explain(image, "cross")
    parts = [patch["contribution"] for patch in told["patches"]]
    np.testing.assert_allclose(explanation.patches["contribution"], parts, rtol=1e-6)
    assert told["bias"] + sum(parts) == pytest.approx(
        classifier.decision_function([image])[0, 0], abs=1e-4
    )
    assert np.array_equal(np.asarray(Image.open(picture)), explanation.picture())


def test_labels_keep_their_type(data):
    images, labels = patchlex.load_dataset(data)
    classifier = patchlex.ImageClassifier(**SMALL_KEYWORDS).fit(
        images, [10 * len(name) for name in labels]
    )
    assert classifier.explain(images[-1]).label == 60
    assert classifier.explain(images[-1], 50).score < 0
    with pytest.raises(ValueError, match="no class '7'"):
        classifier.explain(images[0], 7)


def test_a_picture_never_replaces_an_input_or_takes_an_unknown_format(data, model, tmp_path):
    image = first_image(data, "rails")
    assert "also an input" in run("explain", model, image, "-o", image, status=2).stderr
    assert "must end in" in run("explain", model, image, "-o", tmp_path / "a.pdf", status=2).stderr


def test_inspect_draws_the_low_rank_figure(data, model, tmp_path):
    told = json.loads(
        run("inspect", model, data / "rails", "-o", tmp_path / "a.png", "--json").stdout
    )
    assert len(told["image_ranks"]) == 8
    assert len(told["lrsc"]["values"]) == len(told["sparse"]["values"]) > 0
    assert np.asarray(Image.open(tmp_path / "a.png")).std() > 10


@pytest.mark.parametrize(
    ("orientation", "stored"), [(1, None), (3, "ROTATE_180"), (6, "ROTATE_90"), (5, "TRANSPOSE")]
)
@pytest.mark.parametrize("size", [128, 330])
def test_each_window_scores_as_its_own_file_would(data, model, tmp_path, orientation, stored, size):
    tiles = [np.asarray(Image.open(path)) for path in sorted(data.glob("*/*"))[::2]]
    whole = Image.fromarray(np.block([tiles[i : i + 4] for i in (0, 4, 8)])[:370, :500])
    exif = Image.Exif()
    exif[0x0112] = orientation
    (whole.transpose(Image.Transpose[stored]) if stored else whole).save(
        tmp_path / "whole.png", exif=exif
    )
    table = run(
        "predict",
        model,
        tmp_path / "whole.png",
        "--tile",
        str(size),
        "--format",
        "csv",
        "-o",
        tmp_path / "map.png",
    )
    rows = list(csv.DictReader(io.StringIO(table.stdout)))
    corners = [(int(row["x"]), int(row["y"])) for row in rows]
    assert (len(rows), corners[-1]) == ({128: 12, 330: 4}[size], (500 - size, 370 - size))
    crops = [whole.crop((x, y, x + size, y + size)) for x, y in corners]
    scores = patchlex.load(model).decision_function(crops).max(axis=1)
    np.testing.assert_allclose([float(row["score"]) for row in rows], scores, atol=1e-5)
    assert Image.open(tmp_path / "map.png").width > 500
