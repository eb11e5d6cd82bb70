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
from salticid.kernels.windows import grouped
from salticid.spec import Normalize


class Normalization(NamedTuple):
    """The parameters of `Normalize`, and one thread's buffers."""

    size: int
    center: bool
    gain: float
    threshold: float
    mask: Floats
    rows: Floats  # a ring of (size, grouped width, padded channels)
    pixels: Floats  # the mean and the variance of each pixel of the newest row; without `center` the mean stays zero
    moments: NDArray[np.float64]  # the mean and the mean square, each a ring of (size, width)
    columns: NDArray[np.float64]  # those two, summed down the ring
    windows: NDArray[np.float64]  # each window's mean, and its sum of mean squares
    factors: Floats  # what each window's centre is multiplied by

    @classmethod
    def allocate(cls, step: Normalize, width: int, channels: int) -> Self:
        return cls(
            size=step.size,
            center=step.center,
            gain=float(step.gain),
            threshold=float(step.threshold),
            mask=lane_mask(channels),
            rows=aligned(step.size, grouped(width), padded(channels)),
            pixels=aligned(2, width),
            moments=np.zeros((2, step.size, width)),
            columns=np.zeros((2, width)),
            windows=np.zeros((2, width - step.size + 1)),
            factors=aligned(width - step.size + 1),
        )


@kernel
def normalize_image(image: Floats, state: Normalization, target: Floats) -> None:
    """Normalize a (height, width) image into a (height, width) map."""
    edge, means = state.size // 2, state.windows[0]
    for y in range(len(image)):
        _measure_windows(state, image[y], state.pixels[1], y, 1)
        if y >= state.size - 1:
            centres, out = image[y - edge, edge:], target[y - 2 * edge]
            for x in range(len(out)):
                out[x] = np.float32(centres[x] - means[x]) * state.factors[x]


@subroutine
def normalize_row(state: Normalization, target: Floats, y: int, noise: float) -> None:
    """Take in row `y`, which is in the ring, and write the row of `target` whose windows it completes.

    A pixel whose channels' root mean square is under `noise` counts as zero.
    """
    _, width, channels = target.shape
    _measure_pixels(state, state.rows[y % state.size], channels, noise)
    _measure_windows(state, state.pixels[0], state.pixels[1], y, channels)
    if y < state.size - 1:
        return
    edge, whole = state.size // 2, channels - channels % LANES
    centres, out = state.rows[(y - edge) % state.size, edge:], target[y - 2 * edge]
    for x in range(width):
        mean, factor = np.float32(state.windows[0, x]), state.factors[x]
        for channel in range(0, whole, LANES):
            store((load(centres, x, channel) - mean) * factor, out, x, channel)
        for channel in range(whole, channels):
            out[x, channel] = (centres[x, channel] - mean) * factor


@subroutine
def _measure_pixels(state: Normalization, row: Floats, channels: int, noise: float) -> None:
    share = np.float32(1 / channels)
    means, variances = state.pixels[0], state.pixels[1]
    if state.center:
        for x in range(len(means)):
            total = broadcast(0.0)
            for channel in range(0, channels, LANES):
                total = add_product(total, load(row, x, channel), load(state.mask, channel))
            means[x] = sum_lanes(total) * share
    for x in range(len(means)):
        total = broadcast(0.0)
        for channel in range(0, channels, LANES):
            deviation = (load(row, x, channel) - means[x]) * load(state.mask, channel)
            total = add_product(total, deviation, deviation)
        variances[x] = sum_lanes(total) * share
        if variances[x] + means[x] * means[x] < noise * noise:
            row[x], means[x], variances[x] = 0, 0, 0


@subroutine
def _measure_windows(state: Normalization, means: Floats, variances: Floats, y: int, channels: int) -> None:
    """Take in the moments of row `y`'s pixels, and work out the windows that end in that row."""
    if y == 0:
        state.moments[:], state.columns[:] = 0, 0
    for moment in range(0 if state.center else 1, 2):
        oldest, columns, windows = state.moments[moment, y % state.size], state.columns[moment], state.windows[moment]
        for x in range(len(columns)):
            mean = np.float64(means[x])
            newest = mean * mean + variances[x] if moment else mean
            columns[x] += newest - oldest[x]
            oldest[x] = newest
        for x in range(len(windows)):
            windows[x] = columns[x]
        for offset in range(1, state.size, 2):
            shifted = columns[offset:]
            for x in range(len(windows)):
                windows[x] += shifted[x] + shifted[x + 1]
    totals, squares, share = state.windows[0], state.windows[1], 1 / state.size**2
    gain, threshold = np.float32(state.gain), np.float32(state.threshold)
    for x in range(len(squares)):
        mean = totals[x] * share
        length = np.sqrt(np.float32(max(squares[x] - totals[x] * mean, 0.0) * channels))
        totals[x], state.factors[x] = mean, gain if gain * length < threshold else np.float32(1) / length
