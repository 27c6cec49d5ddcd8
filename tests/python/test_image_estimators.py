import inspect
import pickle

import numpy as np
import patchlex
import pytest
from conftest import SMALL_KEYWORDS, run
from PIL import Image
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline


@pytest.fixture(scope="module")
def dataset(data):
    return patchlex.load_dataset(data)


@pytest.fixture(scope="module")
def fitted(dataset):
    return patchlex.ImageClassifier(**SMALL_KEYWORDS).fit(*dataset)


def test_python_and_the_command_line_give_the_same_bytes(fitted, dataset, model, tmp_path):
    fitted.save(tmp_path / "m.plx")
    assert (tmp_path / "m.plx").read_bytes() == model.read_bytes()
    loaded = patchlex.load(model)
    np.testing.assert_array_equal(
        loaded.decision_function(dataset[0]), fitted.decision_function(dataset[0])
    )
    clone(loaded).fit(*dataset).save(tmp_path / "again.plx")
    assert (tmp_path / "again.plx").read_bytes() == model.read_bytes()


def layouts(array):
    read_only = array.copy()
    read_only.flags.writeable = False
    strided = np.repeat(array, 2, axis=1)[:, ::2]
    swapped = array.astype(array.dtype.newbyteorder())
    return [array, np.asfortranarray(array), strided, array[::-1].copy()[::-1], read_only, swapped]


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("size", [(70, 50), (330, 310)])
def test_every_type_and_layout_gives_the_same_result(fitted, tmp_path, channels, size):
    pixels = np.random.default_rng(0).integers(0, 256, (*size, channels), dtype=np.uint8).squeeze()
    Image.fromarray(pixels).save(tmp_path / "a.png")
    typed = [pixels, pixels.astype(np.uint16) * 257, pixels / np.float32(255), pixels / 255]
    items = [tmp_path / "a.png", str(tmp_path / "a.png"), Image.fromarray(pixels)]
    scores = fitted.decision_function(items + [view for array in typed for view in layouts(array)])
    assert (scores == scores[0]).all()


def test_a_range_is_never_guessed_and_nan_is_named(fitted):
    image = np.full((30, 30), 200.0)
    for bad in (image, image.astype(int)):
        with pytest.raises(ValueError, match=r"input 1: .*image\.white_level"):
            fitted.predict([image / 255, bad])
    assert patchlex.load_image(image, white_level=400)[0, 0] == 0.5
    with pytest.raises(ValueError, match="NaN"):
        fitted.predict([image * np.nan])


@pytest.mark.parametrize(
    "names", [[10, 9, -1], [2.0, 1.0, 30.0], [True, False, False], ["007", "é", "7"]]
)
def test_labels_keep_their_type_through_a_file(dataset, tmp_path, names):
    labels = np.repeat(names, 8)
    patchlex.ImageClassifier(**SMALL_KEYWORDS).fit(dataset[0], labels).save(tmp_path / "m")
    loaded = patchlex.load(tmp_path / "m")
    assert loaded.predict(dataset[0]).dtype == labels.dtype
    assert loaded.score(dataset[0], labels) == 1


def test_two_classes_give_one_score(dataset):
    images, labels = (part[:16] for part in dataset)
    classifier = patchlex.ImageClassifier(**SMALL_KEYWORDS).fit(images, labels)
    np.testing.assert_array_equal(
        classifier.decision_function(images) > 0, np.equal(labels, "rails")
    )


def test_the_default_survives_a_file_and_a_clone(dataset, tmp_path):
    classifier = patchlex.ImageClassifier(codebook_words=8, sample_descriptors=2000, sift_step=8)
    classifier.fit(*dataset).save(tmp_path / "m")
    low, high = classifier.estimated_interval_
    assert low <= classifier.estimated_accuracy_ <= high
    assert sum(classifier.blocks_.values()) == pytest.approx(1)
    probabilities = clone(patchlex.load(tmp_path / "m")).fit(*dataset).predict_proba(dataset[0])
    np.testing.assert_array_equal(probabilities, classifier.predict_proba(dataset[0]))
    assert list(classifier.classes_[probabilities.argmax(axis=1)]) == dataset[1]
    assert list(classifier.is_novel([dataset[0][0], np.ones((64, 64))])) == [False, True]


@pytest.mark.filterwarnings("ignore:.*group")
def test_groups_reach_the_folds_and_are_never_dropped_silently(dataset, tmp_path):
    rows = (
        f"{path},{label},{i % 2}\n" for i, (path, label) in enumerate(zip(*dataset, strict=True))
    )
    (tmp_path / "a.csv").write_text("".join(rows))
    with pytest.raises(ValueError, match="return_groups"):
        patchlex.load_dataset(tmp_path / "a.csv")
    grouped = patchlex.load_dataset(tmp_path / "a.csv", return_groups=True)
    patchlex.ImageClassifier(**SMALL_KEYWORDS).fit(*grouped).save(tmp_path / "m")
    assert "in 2 folds" in run("inspect", tmp_path / "m").stdout


def test_pickling_keeps_the_predictions(fitted, dataset):
    copy = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(
        copy.decision_function(dataset[0]), fitted.decision_function(dataset[0])
    )
    assert copy.estimated_accuracy_ == fitted.estimated_accuracy_


def test_the_encoder_works_in_a_pipeline_and_a_grid_search(dataset, tmp_path):
    pipeline = make_pipeline(patchlex.ImageEncoder(**SMALL_KEYWORDS), RidgeClassifier())
    grid = {"imageencoder__pooling_pyramid": ["1x1"], "imageencoder__sift_bin_sizes": [[64], [3]]}
    with pytest.warns(Warning, match="too small|non-finite"):
        search = GridSearchCV(pipeline, grid, cv=2).fit(*dataset)
    assert search.best_params_["imageencoder__sift_bin_sizes"] == [3]

    encoder = search.best_estimator_[0]
    encoder.save(tmp_path / "m")
    assert isinstance(patchlex.load(tmp_path / "m"), patchlex.ImageEncoder)
    run("encode", tmp_path / "m", *dataset[0], "-o", tmp_path / "x.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "x.npy"), encoder.transform(dataset[0]))
    assert "without labels" in run("predict", tmp_path / "m", dataset[0][0], status=1).stderr


def test_the_callers_descriptors_give_what_the_images_give(dataset):
    images, labels = dataset
    keywords = SMALL_KEYWORDS | {"coder": "lrsc"}
    items = []
    for image in images:
        values, positions = patchlex.dense_sift(image)
        items.append(
            (values, positions, patchlex.regions_at(patchlex.superpixels(image), positions))
        )
    from_items = patchlex.ImageClassifier(**keywords).fit(items, labels).decision_function(items)
    from_images = patchlex.ImageClassifier(**keywords).fit(images, labels).decision_function(images)
    np.testing.assert_array_equal(from_items, from_images)


def test_errors_have_pythons_types_and_the_librarys_messages(fitted, dataset, tmp_path):
    with pytest.raises(ValueError, match=r"coder\.lambda1 must be at least 0, got -1"):
        patchlex.ImageClassifier(coder="lrsc", coder_lambda1=-1).fit(*dataset)
    with pytest.raises(ValueError, match="24 inputs but 3 labels"):
        patchlex.ImageClassifier().fit(dataset[0], [0, 1, 2])
    with pytest.raises(ValueError, match="list of images"):
        fitted.predict(dataset[0][0])
    with pytest.raises(OSError, match=r"absent\.png"):
        fitted.predict([tmp_path / "absent.png"])
    with pytest.raises(OSError, match="cannot read the model"):
        patchlex.load(dataset[0][0])
    with pytest.raises(NotFittedError):
        patchlex.ImageClassifier().predict(dataset[0])
    with pytest.raises(TypeError, match="codebook_word"):
        patchlex.ImageClassifier(codebook_word=3)


def test_every_option_is_a_documented_keyword():
    parameters = inspect.signature(patchlex.ImageClassifier).parameters
    listed = {
        line.split("`")[1].split("=")[0]
        for line in run("options").stdout.splitlines()
        if "Takes" in line
    }
    for keyword in (name.replace(".", "_") for name in listed - {"coder.name", "sample.seed"}):
        assert parameters[keyword].kind is inspect.Parameter.KEYWORD_ONLY
        assert f"{keyword} : " in patchlex.ImageClassifier.__doc__
    assert len(listed) > 50
