import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, confusion_matrix

from salticid.scoring import UNTESTED, Evaluation


def evaluation(correct, labels, groups=None):
    """Of two classes, from whether each image was labelled rightly."""
    groups = np.arange(len(labels)) if groups is None else groups
    return Evaluation(np.atleast_2d(np.where(correct, labels, 1 - labels)), labels, groups)


def test_accuracy_and_confusion_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    labels, predictions = np.repeat([0, 1, 2], [10, 30, 60]), rng.integers(3, size=(4, 100))
    predictions[:, :3] = UNTESTED
    found = Evaluation(predictions, labels, np.arange(100))
    pooled = np.tile(labels[3:], 4), predictions[:, 3:].ravel()
    assert found.accuracy.value == pytest.approx(balanced_accuracy_score(*pooled))
    np.testing.assert_allclose(found.confusion, confusion_matrix(*pooled, normalize="true"))


@pytest.mark.parametrize("right", [50, 80, 100])
def test_independent_images_get_wilsons_interval(right):
    found = evaluation(np.tile(np.arange(100) < right, 2), np.repeat([0, 1], 100)).accuracy
    expected = stats.binomtest(2 * right, 200).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx((expected.low, expected.high), abs=0.004)


def test_copies_within_a_group_do_not_narrow_the_interval():
    correct, labels = np.arange(40) % 4 > 0, np.repeat([0, 1], 20)
    copied = evaluation(correct.repeat(25), labels.repeat(25), np.arange(40).repeat(25))
    assert copied.accuracy == pytest.approx(evaluation(correct, labels).accuracy)


def test_a_difference_gets_the_paired_t_interval():
    rng = np.random.default_rng(0)
    labels, first = np.tile([0, 1], 150), rng.random(300) < 0.7
    second = first ^ (rng.random(300) < 0.1)
    found = evaluation(first, labels).minus(evaluation(second, labels))
    expected = stats.ttest_rel(first.astype(float), second.astype(float)).confidence_interval()
    assert (found.low, found.high) == pytest.approx((expected.low, expected.high), abs=0.002)


@pytest.mark.parametrize(("count", "is_clear"), [(2, False), (50, True)])
def test_unanimous_groups_show_a_difference_only_if_there_are_enough(count, is_clear):
    labels = np.tile([0, 1], count)
    lead = evaluation(np.ones(2 * count), labels).minus(evaluation(labels == 0, labels))
    assert lead.low < lead.value == 0.5 < lead.high
    assert (lead.low > 0) == is_clear


def test_evaluations_on_other_splits_cannot_be_paired():
    labels = np.tile([0, 1], 5)
    with pytest.raises(ValueError, match="same images and splits"):
        evaluation(np.ones(10), labels).minus(evaluation(np.ones((2, 10)), labels))


@pytest.mark.parametrize("spanning", [False, True])
def test_intervals_cover_the_truth_with_three_groups_a_class(spanning):
    rng = np.random.default_rng(0)
    labels, groups = np.repeat([0, 1], 60), np.arange(6).repeat(20) % (3 if spanning else 6)
    covered = []
    for _ in range(200):
        first, second = (evaluation(rng.random(120) < rng.beta(7, 3, 6)[groups], labels, groups) for _ in range(2))
        lead = first.minus(second)
        covered.append((first.accuracy.low <= 0.7 <= first.accuracy.high, lead.low <= 0 <= lead.high))
    assert (np.mean(covered, axis=0) > 0.9).all()
