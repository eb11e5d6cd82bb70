"""The V1-like model's filter, clip, normalize and pool, streamed row by row so that no whole map is ever stored.

Rows are (channels, width), which makes every inner loop a plain run along the width for the compiler to vectorize.
Everything outside the image counts as zero.
"""

import numpy as np
from numba import njit
from numba.np.unsafe.ndarray import to_fixed_tuple

TAP_GROUP = 11  # As many weights as stay in AVX2's registers beside the sums. Filters are zero-padded to a multiple.
_LANES = 32  # Rows are padded to a multiple of this, so that no vector loop ends in a scalar one.

_kernel = njit(nogil=True, cache=True, fastmath={"contract", "nnan", "nsz"}, error_model="numpy")


@_kernel
def pooled_responses(
    image: np.ndarray,
    vertical: np.ndarray,
    horizontal: np.ndarray,
    parts: np.ndarray,
    shares: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    pool_size: int,
) -> np.ndarray:
    """Box sums of an image's clipped and normalized responses, centred on `rows` x `columns`.

    Term t is outer(`vertical[t]`, `horizontal[t]`), centred on tap (taps - 1) // 2. Filter c is the sum of the three
    terms `parts[c]`, weighted by `shares[c]`. The result is (rows, columns, channels).
    """
    height, width = image.shape
    span, channels, reach = -(-width // _LANES) * _LANES, len(parts), pool_size // 2
    term_count, taps = vertical.shape
    margin = (taps - 1) // 2
    padded = np.zeros((height + taps, span), np.float32)
    for y in range(height):
        _accumulate(padded[margin + y], image[y])
    lines, terms = np.zeros((term_count, span + taps), np.float32), np.empty((term_count, span), np.float32)
    # Normalizing a row needs the next one, so two are alive at a time.
    responses = np.empty((2, channels, span), np.float32)
    sums, squares = np.zeros((height + 2, width + 2)), np.zeros((height + 2, width + 2))
    bands = np.zeros((len(rows), channels, span), np.float32)

    for y in range(height + 1):
        if y < height:
            _correlate(padded[y : y + taps].reshape(1, -1), span, vertical, lines, margin, span)
            _correlate(lines, 1, horizontal, terms, 0, span)
            _mix_and_clip(terms, parts, shares, responses[y % 2])
            _total_channels(responses[y % 2], sums[y + 1, 1:-1], squares[y + 1, 1:-1])
        if y > 0:
            ready = responses[(y - 1) % 2]
            _normalize(ready, sums[y - 1 : y + 2], squares[y - 1 : y + 2])
            for band in range(len(rows)):
                if abs(y - 1 - rows[band]) <= reach:
                    _accumulate(bands[band].reshape(-1), ready.reshape(-1))
    return _sum_across(bands, columns, reach, width)


@_kernel
def _correlate(sources: np.ndarray, step: int, weights: np.ndarray, out: np.ndarray, start: int, span: int) -> None:
    """Fill `span` values of each row of `out`, from `start`, with its weights' correlation with values `step` apart.

    `sources` has a row for each row of `out`, or one for all.
    """
    for term in range(len(out)):
        source, target = sources[term % len(sources)], out[term, start : start + span]
        target[:] = 0
        for first in range(0, weights.shape[1], TAP_GROUP):
            group = to_fixed_tuple(weights[term, first:], TAP_GROUP)
            for x in range(span):
                total = target[x]
                for tap in range(TAP_GROUP):
                    # An unsigned index spares the test for a negative one, which would stop vectorization.
                    total += group[tap] * source[np.uint64(x + (first + tap) * step)]
                target[x] = total


@_kernel
def _mix_and_clip(terms: np.ndarray, parts: np.ndarray, shares: np.ndarray, responses: np.ndarray) -> None:
    for channel in range(len(responses)):
        first, second, third = to_fixed_tuple(parts[channel], 3)
        share = to_fixed_tuple(shares[channel], 3)
        for x in range(responses.shape[1]):
            response = share[0] * terms[first, x] + share[1] * terms[second, x] + share[2] * terms[third, x]
            responses[channel, x] = min(max(response, np.float32(0)), np.float32(1))


@_kernel
def _accumulate(total: np.ndarray, values: np.ndarray) -> None:
    for x in range(len(values)):
        total[x] += values[x]


@_kernel
def _total_channels(responses: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> None:
    for response in responses:
        for x in range(len(sums)):
            sums[x] += response[x]
            squares[x] += response[x] * response[x]


@_kernel
def _normalize(responses: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> None:
    """Take off the mean of each 3 x 3 x channels window, and divide by the window's length where that is over 1."""
    width, count = sums.shape[1] - 2, 9 * len(responses)
    means, gains = np.empty(width, np.float32), np.empty(width, np.float32)
    for x in range(width):
        total = square = 0.0
        for down in range(3):
            for across in range(3):
                total += sums[down, x + across]
                square += squares[down, x + across]
        means[x] = total / count
        gains[x] = 1 / np.sqrt(max(square - total * total / count, 1.0))
    for response in responses:
        for x in range(width):
            response[x] = (response[x] - means[x]) * gains[x]


@_kernel
def _sum_across(bands: np.ndarray, columns: np.ndarray, reach: int, width: int) -> np.ndarray:
    pooled = np.empty((len(bands), len(columns), bands.shape[1]), np.float32)
    running = np.zeros(width + 1)
    for row, band in enumerate(bands):
        for channel, values in enumerate(band):
            for x in range(width):
                running[x + 1] = running[x] + values[x]
            for column, centre in enumerate(columns):
                pooled[row, column, channel] = running[min(centre + reach + 1, width)] - running[max(centre - reach, 0)]
    return pooled
