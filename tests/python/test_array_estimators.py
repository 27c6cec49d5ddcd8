import pickle

import numpy as np
import patchlex
import pytest
from conftest import TEXTURES
from patchlex import _inputs
from scipy.sparse import issparse
from sklearn.utils.estimator_checks import parametrize_with_checks
from test_image_estimators import layouts

CODERS = [getattr(patchlex, name) for name in dir(patchlex) if name.endswith("Coder")]
CODEBOOKS = [getattr(patchlex, name) for name in dir(patchlex) if name.endswith("Codebook")]
JOINT = "A code depends on the rows beside it, by the method's definition."


def small(estimator):
    """The checks fit on as few as ten rows."""
    wanted = {"words": 3, "neighbors": 2, "candidates": 3, "min_neighbors": 1, "max_neighbors": 3}
    return estimator.set_params(**{k: v for k, v in wanted.items() if k in estimator.get_params()})


def checks_that_cannot_apply(estimator):
    if isinstance(estimator, patchlex.LrscCoder | patchlex.LcsrcCoder):
        return {
            "check_methods_subset_invariance": JOINT,
            "check_methods_sample_order_invariance": JOINT,
        }
    return {}


@parametrize_with_checks(
    [small(kind()) for kind in CODERS + CODEBOOKS], expected_failed_checks=checks_that_cannot_apply
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", CODERS)
def test_every_type_and_layout_gives_the_same_codes(kind):
    x = np.random.default_rng(0).integers(0, 256, (60, 5))
    coder = kind(words=20).fit(x)
    expected = coder.transform(x)
    assert issparse(expected) == (kind not in (patchlex.SoftCoder, patchlex.LlcExactCoder))
    assert expected.shape == (60, 20)
    for dtype in (np.uint8, np.uint16, np.float32, np.float64):
        for view in layouts(x.astype(dtype)):
            assert (coder.transform(view) != expected).sum() == 0
    with pytest.raises(ValueError, match="NaN"):
        coder.transform(x * np.nan)


def test_contiguous_float32_is_not_copied():
    x = np.random.default_rng(0).random((50, 20), dtype=np.float32)
    x.flags.writeable = False
    assert np.shares_memory(_inputs.as_input(x), x)
    assert np.shares_memory(_inputs.as_input((x, None))[0], x)
    assert np.shares_memory(patchlex.HardCoder(words=2).fit(x)._descriptors(x, None, None)[0], x)


def test_lrsc_takes_a_dictionary_and_groups_and_reports():
    rng = np.random.default_rng(0)
    x, words = rng.normal(size=(30, 8)), rng.normal(size=(12, 8)) / 3
    groups = np.tile(["a", "b", "c"], 10)
    coder = patchlex.LrscCoder(dictionary=words, scaling="none", lambda1=0.5, tolerance=1e-4).fit(x)
    np.testing.assert_array_equal(coder.words_, words.astype(np.float32))
    codes, summaries = coder.solve(x, groups=groups)
    assert (coder.transform(x, groups=groups) != codes).sum() == 0
    for name, summary in zip("abc", pickle.loads(pickle.dumps(summaries)), strict=True):
        z = codes[groups == name].toarray()
        objective = (
            np.sum((x[groups == name] - z @ words) ** 2) / 2
            + 0.5 * np.linalg.norm(z, "nuc")
            + 0.2 * z.sum()
        )
        assert summary.objective == pytest.approx(objective, rel=1e-4)
        assert summary.converged
    assert not coder.set_params(max_iterations=1).fit(x).solve(x, groups=groups)[1][0].converged


def test_the_stages_compose():
    image = TEXTURES / "tee" / "00.png"
    values, positions = patchlex.dense_sift(image)
    assert (values.shape, positions.shape) == ((29 * 29, 128), (29 * 29, 2))
    words = patchlex.KMeansCodebook(words=30).fit(values).words_
    coder = patchlex.LlcCoder(dictionary=words).fit(values)
    pooled = patchlex.pool(coder.transform(values), positions, pyramid="1x1,3x1")
    np.testing.assert_array_equal(pooled, coder.pool(values, positions, pyramid="1x1,3x1"))
    assert pooled.shape == (4 * 30,)


def test_fisher_pools_by_its_own_defaults():
    x = np.random.default_rng(0).normal(size=(200, 6))
    vector = patchlex.FisherCoder(words=4).fit(x).pool(x[:50])
    assert vector.shape == (2 * 4 * 6,)
    assert np.linalg.norm(vector) == pytest.approx(1)


def test_a_codebook_predicts_the_nearest_word():
    x = np.random.default_rng(0).normal(size=(200, 6))
    codebook = patchlex.KMeansCodebook(words=9, refinement_iterations=3).fit(x)
    distances = np.linalg.norm(x[:, None] - codebook.words_, axis=2)
    np.testing.assert_array_equal(codebook.predict(x), distances.argmin(axis=1))
