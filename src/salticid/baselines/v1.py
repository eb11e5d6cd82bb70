"""The V1-like model of Pinto, Cox and DiCarlo 2008, "Why is real-world visual object recognition hard?"."""

from functools import cache

import numpy as np
from scipy.ndimage import uniform_filter
from scipy.sparse import csr_array

from salticid.baselines.images import as_float
from salticid.kernels.v1like import SeparableBank, Workspace, pool_responses

LONGEST_SIDE = 150
GABOR_SIZE = 43
ORIENTATIONS = 16
PERIODS = (2, 3, 4, 6, 11, 18)
POOL_SIZE = 17
GRID = 30
FEATURE_COUNT = GRID * GRID * ORIENTATIONS * len(PERIODS)


def v1like(images: np.ndarray) -> np.ndarray:
    """(n, height, width) images -> (n, 86400) features: a 30 x 30 grid of 6 periods x 16 orientations.

    Each image is scaled to a longest side of 150, blurred, z-scored and locally normalized. Its Gabor responses are
    clipped to [0, 1], normalized over 3 x 3 x 96 windows and summed over 17 x 17 ones. As in the authors' released
    code, every step pads with zeros, so objects at the edge are seen too.
    """
    images = as_float(images)
    scale = LONGEST_SIDE / max(images.shape[1:])
    down, across = (_bicubic(side, max(1, round(side * scale))) for side in images.shape[1:])
    rows, columns = (np.linspace(0, axis.shape[0] - 1, GRID).round().astype(np.int64) for axis in (down, across))
    bank = _gabors()
    work = Workspace.allocate(bank, down.shape[0], across.shape[0], GRID)
    features = np.empty((len(images), GRID, GRID, len(bank.parts)), np.float32)
    for image, out in zip(images, features, strict=True):
        pool_responses(_prepare(down @ image @ across.T), bank, rows, columns, POOL_SIZE // 2, work, out)
    return features.reshape(-1, FEATURE_COUNT)


def _bicubic(source: int, target: int) -> csr_array:
    """The (target, source) matrix of Keys's cubic resampling, widened when shrinking so that nothing aliases."""
    step = source / target
    distance = abs(np.arange(source) + 0.5 - step * (np.arange(target)[:, None] + 0.5)) / max(step, 1)
    near, far = np.polyval([1.5, -2.5, 0, 1], distance), np.polyval([-0.5, 2.5, -4, 2], distance)
    weights = np.select([distance < 1, distance < 2], [near, far])
    return csr_array(weights / weights.sum(axis=1, keepdims=True))


def _prepare(image: np.ndarray) -> np.ndarray:
    """Blur, z-score, then centre each pixel on its 3 x 3 window and divide by the window's length if over 1."""

    def local_mean(values: np.ndarray) -> np.ndarray:
        return uniform_filter(values, 3, mode="constant")

    image = local_mean(image)
    image = (image - image.mean()) / (image.std() or 1)
    mean = local_mean(image)
    squared_length = 9 * (local_mean(image**2) - mean**2)
    return np.ascontiguousarray((image - mean) / np.sqrt(np.maximum(squared_length, 1)), np.float32)


@cache
def _gabors() -> SeparableBank:
    """The 96 zero-mean, unit-length Gabors, exactly, from 97 separable terms.

    cos(a + b) = cos a cos b - sin a sin b, and an orientation's mirror image differs only in that sign. So of each
    period's 16 terms, those up to 90 degrees are cosine products and the others sine products. A last, constant term
    takes off the mean.
    """
    offsets = np.arange(GABOR_SIZE) - GABOR_SIZE // 2
    envelope = np.exp(-np.pi * (offsets / offsets[-1]) ** 2)
    vertical, horizontal, parts, signs = [], [], [], []
    for number, period in enumerate(PERIODS):
        first = number * ORIENTATIONS
        for step in range(ORIENTATIONS):
            angle, mirror = np.pi * step / ORIENTATIONS, -step % ORIENTATIONS
            wave = np.cos if step <= mirror else np.sin
            vertical.append(envelope * wave(2 * np.pi * offsets * np.sin(angle) / period))
            horizontal.append(envelope * wave(2 * np.pi * offsets * np.cos(angle) / period))
            parts.append((first + min(step, mirror), first + max(step, mirror), len(PERIODS) * ORIENTATIONS))
            signs.append((1, np.sign(mirror - step), 0))

    factors = np.array([[*vertical, np.ones(GABOR_SIZE)], [*horizontal, np.ones(GABOR_SIZE)]])
    shares = np.array(signs, float)
    gabors = np.einsum("cp,cpy,cpx->cyx", shares, *factors[:, parts])
    shares[:, 2] = -gabors.mean(axis=(1, 2))
    shares /= GABOR_SIZE * gabors.std(axis=(1, 2))[:, None]
    factors = factors.astype(np.float32)
    return SeparableBank(factors[0], factors[1], np.array(parts), shares.astype(np.float32))
