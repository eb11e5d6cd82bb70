import numpy as np
import pytest

from salticid.report.confusions import commonest_confusions
from salticid.scoring import UNTESTED, Evaluation

LABELS = np.array([0, 0, 0, 1, 1, 2, 2])


def test_ranks_pairs_by_share_and_images_by_how_often_they_are_mistaken():
    predictions = np.array([[0, 2, UNTESTED, 1, 1, 2, 1], [2, 2, UNTESTED, 1, 1, 2, 2]])
    evaluation = Evaluation(predictions, LABELS, np.arange(7))
    assert commonest_confusions(evaluation, 5) == [(0, 2, pytest.approx(0.75), [1, 0]), (2, 1, 0.25, [6])]
    assert len(commonest_confusions(evaluation, 1)) == 1


def test_a_perfect_model_has_none():
    assert commonest_confusions(Evaluation(LABELS[None], LABELS, np.arange(7)), 5) == []
