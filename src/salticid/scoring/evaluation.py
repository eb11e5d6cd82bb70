"""Accuracy and its uncertainty, from the predictions made for each image."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from salticid.scoring.splits import groups_per_class

UNTESTED = -1
CONFIDENCE = 0.95
RESAMPLES = 2000
_UPPER_TAIL = (1 + CONFIDENCE) / 2


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What one representation predicted on one task.

    `predictions` is (splits, images): a class, or `UNTESTED` where a split did not test the image.
    `labels` and `groups` are (images,). Intervals cover the sampling of test groups, given the training images.
    """

    predictions: np.ndarray
    labels: np.ndarray
    groups: np.ndarray

    @cached_property
    def tested(self) -> np.ndarray:
        """The indices of the images that any split tested."""
        return np.flatnonzero((self.predictions != UNTESTED).any(axis=0))

    @cached_property
    def votes(self) -> np.ndarray:
        """(images, classes): the share of an image's tests that gave each class. Untested images have zeros."""
        counts = np.zeros((len(self.labels), self.labels.max() + 1))
        splits, images = np.nonzero(self.predictions != UNTESTED)
        np.add.at(counts, (images, self.predictions[splits, images]), 1)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    @cached_property
    def confusion(self) -> np.ndarray:
        """(true class, predicted class) shares. Rows sum to 1, and the diagonal's mean is the accuracy."""
        totals = np.zeros((self.votes.shape[1],) * 2)
        np.add.at(totals, self.labels, self.votes)
        return totals / totals.sum(axis=1, keepdims=True)

    @cached_property
    def accuracy(self) -> Estimate:
        """Balanced accuracy, with Wilson's interval at the sample size that the cluster bootstrap finds it is worth.

        Unlike percentiles of the resamples, this (Korn and Graubard's method) keeps its width near 100%.
        """
        value, margin = self._mean_and_margin(self._correct)
        z = ndtri(_UPPER_TAIL)
        if margin > 1e-9:
            size = min(value * (1 - value) * (z / margin) ** 2, len(self.tested) * len(self.predictions))
        else:
            size = len(self._groups_per_class) ** 2 / np.sum(1 / self._groups_per_class)
        centre = (value + z**2 / (2 * size)) / (1 + z**2 / size)
        half = z * np.sqrt(value * (1 - value) / size + z**2 / (4 * size**2)) / (1 + z**2 / size)
        return Estimate(value, float(np.clip(centre - half, 0, value)), float(np.clip(centre + half, value, 1)))

    def minus(self, other: "Evaluation") -> Estimate:
        """This accuracy less `other`'s, with a paired interval: both are resampled on the same groups."""
        same_tests = np.array_equal(self.predictions == UNTESTED, other.predictions == UNTESTED)
        if not (same_tests and np.array_equal(self.labels, other.labels)):
            raise ValueError("only evaluations on the same images and splits can be paired")
        value, margin = self._mean_and_margin(self._correct - other._correct)
        return Estimate(value, max(value - margin, -1), min(value + margin, 1))

    @property
    def _correct(self) -> np.ndarray:
        return self.votes[self.tested, self.labels[self.tested]]

    @cached_property
    def _groups_per_class(self) -> np.ndarray:
        return groups_per_class(self.labels[self.tested], self.groups[self.tested])

    def _mean_and_margin(self, values: np.ndarray) -> tuple[float, float]:
        """The mean over classes of the tested images' `values`, and Student's t times its bootstrap standard error."""
        labels, counts = self.labels[self.tested], self._groups_per_class
        groups = np.unique(self.groups[self.tested], return_inverse=True)[1]
        sums, sizes = (csr_array((terms, (groups, labels))) for terms in (values, np.ones(len(values))))
        means = sums.sum(axis=0) / sizes.sum(axis=0)

        # Rubin's Bayesian bootstrap reweights whole groups and drops none, so no resample loses a class.
        weights = np.random.default_rng(0).exponential(size=(RESAMPLES, groups.max() + 1))
        # Over g groups its variance is too small by (g - 1) / (g + 1).
        deviations = ((weights @ sums) / (weights @ sizes) - means) * np.sqrt((counts + 1) / (counts - 1))
        # Satterthwaite's degrees of freedom, for classes whose groups vary alike.
        freedom = min(np.sum(1 / counts) ** 2 / np.sum(1 / (counts**2 * (counts - 1))), groups.max())
        return float(means.mean()), float(stdtrit(freedom, _UPPER_TAIL) * deviations.mean(axis=1).std())
