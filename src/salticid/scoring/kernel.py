"""Linear kernels (Gram matrices) of features, and their blend."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from salticid.errors import DataError

_IMAGES_A_BATCH = 200
_VALUES_A_BLOCK = 2**24

Features = Callable[[np.ndarray], np.ndarray]


def linear_kernel(features: np.ndarray) -> np.ndarray:
    """The (n, n) Gram matrix of centred (n, d) features, which may be mapped from a file.

    A linear SVM is unmoved by a shift or a rotation of its inputs. So this kernel predicts what the paper's
    full PCA followed by an SVM does, and the mean that is taken off, to keep float32 precise, leaks nothing.
    """
    count, width = features.shape
    kernel = np.zeros((count, count), np.float32)
    step = max(_VALUES_A_BLOCK // count, 1)
    for start in range(0, width, step):
        block = np.array(features[:, start : start + step], np.float32)
        if not np.isfinite(block).all():
            raise DataError("the features hold NaN or infinity")
        block -= block.mean(axis=0)
        kernel += block @ block.T
    return kernel


def image_kernel(extract: Features, images: np.ndarray, rows: np.ndarray, scratch: Path | None = None) -> np.ndarray:
    """The `linear_kernel` of `extract(images[rows])`. The features wait in a nameless file under `scratch`."""
    with TemporaryFile(dir=scratch) as file:
        for start in range(0, len(rows), _IMAGES_A_BATCH):
            batch = np.ascontiguousarray(extract(images[rows[start : start + _IMAGES_A_BATCH]]), np.float32)
            file.write(batch.data)
        file.flush()
        return linear_kernel(np.memmap(file, np.float32, "r", shape=(len(rows), batch.shape[1])))


def blend(kernels: Sequence[np.ndarray], train: np.ndarray) -> np.ndarray:
    """The sum of kernels, each scaled to their mean variance over the training images, so that none drowns the rest."""
    blocks = (kernel[np.ix_(train, train)] for kernel in kernels)
    variances = np.array([block.diagonal().mean() - block.mean() for block in blocks])
    weights = np.divide(variances.mean(), variances, out=np.zeros_like(variances), where=variances > 0)
    total = np.zeros_like(kernels[0])
    for weight, kernel in zip(weights, kernels, strict=True):
        total += weight * kernel
    return total
