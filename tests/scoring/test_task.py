import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from salticid.errors import DataError
from salticid.scoring import UNTESTED, Task, blend, image_kernel, kernel, linear_kernel, paper_splits


def make_task(sizes, width=200, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.arange(len(labels))
    task = Task.from_splits(labels, rows, paper_splits(labels, rows, rows, rng))
    features = rng.normal(size=(len(labels), width)) + 0.2 * rng.normal(size=(len(sizes), width))[labels]
    return task, features[task.rows].astype(np.float32)


@pytest.mark.parametrize("sizes", [(40, 40), (8, 40, 40)])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.005, 1)])
def test_scoring_is_the_papers_pca_and_svm(sizes, scale, offset):
    task, features = make_task(sizes)
    features = features * np.float32(scale) + np.float32(offset)
    predictions, scores, agreement = task.predict(linear_kernel(features)), [], []
    for predicted, (train, test) in zip(predictions, task.splits, strict=True):
        paper = make_pipeline(PCA(svd_solver="full"), SVC(C=10, kernel="linear", class_weight="balanced"))
        expected = paper.fit(features[train].astype(float), task.labels[train]).predict(features[test].astype(float))
        agreement.extend(predicted[test] == expected)
        scores.append(balanced_accuracy_score(task.labels[test], expected))
        assert (predicted[train] == UNTESTED).all()
    assert np.mean(agreement) > 0.995
    assert task.score(linear_kernel(features)) == pytest.approx(np.mean(scores), abs=0.005)


def test_constant_features_score_chance():
    task, features = make_task((20, 20))
    assert task.score(linear_kernel(np.ones_like(features))) == 0.5


def test_features_that_are_not_finite_are_refused():
    with pytest.raises(DataError, match="NaN"):
        linear_kernel(np.array([[0, np.nan], [1, 2]]))


def test_a_kernel_built_in_batches_and_blocks_is_the_whole_one(monkeypatch):
    monkeypatch.setattr(kernel, "_IMAGES_A_BATCH", 4)
    monkeypatch.setattr(kernel, "_VALUES_A_BLOCK", 70)
    images, rows = np.random.default_rng(0).random((20, 5, 5)), np.arange(1, 20, 2)
    centred = (images[rows] - images[rows].mean(axis=0)).reshape(10, -1)
    built = image_kernel(lambda batch: batch.reshape(len(batch), -1), images, rows)
    np.testing.assert_allclose(built, centred @ centred.T, atol=1e-5)


def test_a_blend_is_the_kernel_of_features_joined_at_equal_variance():
    rng, train = np.random.default_rng(0), np.arange(12)
    parts = [rng.normal(size=(30, 8)), 50 * rng.normal(size=(30, 20))]
    variances = [part[train].var(axis=0).sum() for part in parts]
    joined = np.hstack([part * np.sqrt(np.mean(variances) / v) for part, v in zip(parts, variances, strict=True)])
    np.testing.assert_allclose(blend(list(map(linear_kernel, parts)), train), linear_kernel(joined), rtol=1e-3, atol=1)
