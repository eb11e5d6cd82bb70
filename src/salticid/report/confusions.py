"""Which classes a model mistakes for which, and on what images."""

from typing import NamedTuple

import numpy as np

from salticid.scoring import Evaluation


class Confusion(NamedTuple):
    """A `share` of class `true` was called `predicted`. `images` index the set, most often mistaken first."""

    true: int
    predicted: int
    share: float
    images: list[int]


def commonest_confusions(evaluation: Evaluation, most: int) -> list[Confusion]:
    """Up to `most` pairs of classes, by the share of the first that was taken for the second."""
    mistakes = evaluation.confusion * (1 - np.eye(len(evaluation.confusion)))
    worst = np.argsort(-mistakes, axis=None, kind="stable")[: min(most, np.count_nonzero(mistakes))]
    confusions = []
    for true, predicted in (divmod(cell, len(mistakes)) for cell in worst.tolist()):
        votes = evaluation.votes[:, predicted] * (evaluation.labels == true)
        images = np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]
        confusions.append(Confusion(true, predicted, float(mistakes[true, predicted]), images.tolist()))
    return confusions
