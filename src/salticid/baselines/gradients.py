"""Histograms of oriented gradients (Dalal and Triggs 2005)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from salticid.baselines.images import as_float

ORIENTATIONS = 9
BLOCK_SIZE = 2
_CLIP = 0.2
_EPSILON = 1e-5


def hog(images: np.ndarray, *, cell_size: int = 8) -> np.ndarray:
    """(n, height, width) images -> (n, features): 9 unsigned orientations a cell, in overlapping 2 x 2 blocks of cells.

    Blocks are L2-Hys normalized: made unit-length, clipped at 0.2 and made unit-length again.
    """
    images = as_float(images, smallest_side=BLOCK_SIZE * cell_size)
    rows, columns = (side // cell_size for side in images.shape[1:])
    cells = np.empty((len(images), rows, columns, ORIENTATIONS), np.float32)
    for image, out in zip(images, cells, strict=True):
        out[:] = _cell_histograms(image, cell_size)
    blocks = np.moveaxis(sliding_window_view(cells, (BLOCK_SIZE, BLOCK_SIZE), axis=(1, 2)), 3, -1)
    blocks = _unit_length(np.minimum(_unit_length(blocks), _CLIP))
    return blocks.reshape(len(images), np.prod(blocks.shape[1:]))


def _cell_histograms(image: np.ndarray, cell_size: int) -> np.ndarray:
    """Each whole cell's mean gradient magnitude by orientation, as (rows, columns, orientations)."""
    down, across = np.zeros((2, *image.shape))
    down[1:-1], across[:, 1:-1] = image[2:] - image[:-2], image[:, 2:] - image[:, :-2]
    rows, columns = (side // cell_size for side in image.shape)
    y, x = np.ogrid[: rows * cell_size, : columns * cell_size]
    down, across = down[: y.size, : x.size], across[: y.size, : x.size]
    orientation = np.floor(np.arctan2(down, across) / np.pi * ORIENTATIONS).astype(np.intp) % ORIENTATIONS
    bins = (y // cell_size * columns + x // cell_size) * ORIENTATIONS + orientation
    totals = np.bincount(bins.ravel(), np.sqrt(down**2 + across**2).ravel(), rows * columns * ORIENTATIONS)
    return totals.reshape(rows, columns, ORIENTATIONS) / cell_size**2


def _unit_length(blocks: np.ndarray) -> np.ndarray:
    return blocks / np.sqrt(np.square(blocks).sum(axis=(3, 4, 5), keepdims=True) + _EPSILON**2)
