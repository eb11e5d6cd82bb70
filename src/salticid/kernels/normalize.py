"""Divisive normalization, a row at a time.

A window's length comes from two moments of each pixel's channels. They are taken about the pixel's own mean and
summed in float64, since in float32 the sum of squares less the squared sum cancels on flat regions.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from salticid.kernels.buffers import Floats, aligned, lane_mask, padded
from salticid.kernels.compiler import kernel, subroutine
from salticid.kernels.emit import LANES
from salticid.kernels.vector import add_product, broadcast, load, store, sum_lanes
from salticid.spec import Normalize


class Normalization(NamedTuple):
    """The parameters of `Normalize`, and one thread's buffers."""

    size: int
    center: bool
    gain: float
    threshold: float
    mask: Floats
    rows: Floats  # a ring of (size, width, padded channels), zero in the padding
    moments: NDArray[np.float64]  # a ring of (mean and mean square, size, width)
    columns: NDArray[np.float64]  # one moment, summed over the ring
    windows: NDArray[np.float64]  # each window's mean, and the factor for its centre

    @classmethod
    def allocate(cls, step: Normalize, width: int, channels: int) -> Self:
        rows, windows = aligned(step.size, width, padded(channels)), np.zeros((2, width - step.size + 1))
        moments = np.zeros((2, step.size, width))
        parameters = step.size, step.center, float(step.gain), float(step.threshold)
        return cls(*parameters, lane_mask(channels), rows, moments, np.zeros(width), windows)


@kernel
def normalize_image(image: Floats, state: Normalization, target: Floats) -> None:
    """Normalize a (height, width) image into a map of one channel."""
    edge, means, factors = state.size // 2, state.windows[0], state.windows[1]
    for y in range(len(image)):
        values, squares = state.moments[0, y % state.size], state.moments[1, y % state.size]
        for x in range(image.shape[1]):
            values[x] = image[y, x]
            squares[x] = values[x] * values[x]
        if y >= state.size - 1:
            _measure_windows(state, 1)
            centres, out = image[y - edge, edge:], target[y - 2 * edge]
            for x in range(len(out)):
                out[x, 0] = (centres[x] - means[x]) * factors[x]


@subroutine
def normalize_row(state: Normalization, target: Floats, y: int) -> None:
    """Take in row `y`, which is in the ring, and write the row of `target` whose windows it completes."""
    _, width, channels = target.shape
    _measure_pixels(state, y % state.size, channels)
    if y < state.size - 1:
        return
    _measure_windows(state, channels)
    edge, whole = state.size // 2, channels - channels % LANES
    centres, out = state.rows[(y - edge) % state.size, edge:], target[y - 2 * edge]
    for x in range(width):
        mean, factor = np.float32(state.windows[0, x]), np.float32(state.windows[1, x])
        for channel in range(0, whole, LANES):
            store((load(centres, x, channel) - mean) * factor, out, x, channel)
        for channel in range(whole, channels):
            out[x, channel] = (centres[x, channel] - mean) * factor


@subroutine
def _measure_pixels(state: Normalization, slot: int, channels: int) -> None:
    row, share = state.rows[slot], 1 / channels
    means, squares = state.moments[0, slot], state.moments[1, slot]
    if state.center:
        for x in range(len(row)):
            total = broadcast(0.0)
            for channel in range(0, channels, LANES):
                total += load(row, x, channel)
            means[x] = np.float32(sum_lanes(total) * share)
    for x in range(len(row)):
        total = broadcast(0.0)
        for channel in range(0, channels, LANES):
            deviation = add_product(load(row, x, channel), load(state.mask, channel), -means[x])
            total = add_product(total, deviation, deviation)
        squares[x] = sum_lanes(total) * share + means[x] * means[x]


@subroutine
def _measure_windows(state: Normalization, channels: int) -> None:
    for moment in range(0 if state.center else 1, 2):
        columns, windows = state.columns, state.windows[moment]
        columns[:] = 0
        windows[:] = 0
        for slot in range(state.size):
            row = state.moments[moment, slot]
            for x in range(len(columns)):
                columns[x] += row[x]
        for offset in range(state.size):
            shifted = columns[offset:]
            for x in range(len(windows)):
                windows[x] += shifted[x]
    means, factors, share = state.windows[0], state.windows[1], 1 / state.size**2
    for x in range(len(means)):
        mean = means[x] * share
        length = np.sqrt(max(factors[x] - means[x] * mean, 0.0) * channels)
        means[x], factors[x] = mean, state.gain if state.gain * length < state.threshold else 1 / length
