"""The V1-like model's filter, clip, normalize and pool, streamed row by row so that no whole map is ever stored.

Rows are (channels, width), with vectors along the width. Everything outside the image counts as zero.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from salticid.kernels.buffers import Floats, aligned
from salticid.kernels.compiler import kernel, subroutine
from salticid.kernels.emit import LANES
from salticid.kernels.vector import add_product, broadcast, load, maximum, minimum, store

Indices = NDArray[np.int64]
Doubles = NDArray[np.float64]

# Five sums at a time hide the latency of a multiply-add, and two such blocks cover the model's 150 pixels.
_BLOCK = 5 * LANES


class SeparableBank(NamedTuple):
    """Filter c is the sum of the three terms `parts[c]`, weighted by `shares[c]`.

    Term t is the outer product of `vertical[t]` and `horizontal[t]`.
    """

    vertical: Floats
    horizontal: Floats
    parts: Indices
    shares: Floats


class Workspace(NamedTuple):
    """The memory for images of one shape. Every margin stays zero."""

    padded: Floats  # (1, rows x span): the image between margins above and below
    lines: Floats  # (terms, span and margins): a row after the vertical filters
    terms: Floats  # (terms, span): that row after the horizontal ones
    responses: Floats  # (2, channels, span): normalizing a row needs the next one
    totals: Floats  # (2, rows and margins, span and margins): sums over channels of responses and of their squares
    means: Floats  # (span,)
    gains: Floats  # (span,)
    bands: Floats  # (output rows, channels, span): normalized rows, summed over each output row's window
    running: Doubles  # (width + 1,): the cumulative sum along one of those

    @classmethod
    def allocate(cls, bank: SeparableBank, height: int, width: int, output_rows: int) -> Self:
        (terms, taps), channels, span = bank.vertical.shape, len(bank.parts), -(-width // _BLOCK) * _BLOCK
        return cls(
            padded=aligned(1, (height + taps - 1) * span),
            lines=aligned(terms, span + taps - 1),
            terms=aligned(terms, span),
            responses=aligned(2, channels, span),
            totals=aligned(2, height + 2, span + 2),
            means=aligned(span),
            gains=aligned(span),
            bands=aligned(output_rows, channels, span),
            running=np.zeros(width + 1),
        )


@kernel
def pool_responses(
    image: Floats, bank: SeparableBank, rows: Indices, columns: Indices, reach: int, work: Workspace, out: Floats
) -> None:
    """Fill (rows, columns, channels) with the sums of clipped, normalized responses within `reach` of each place."""
    (height, width), span, margin = image.shape, len(work.means), bank.vertical.shape[1] // 2
    for y in range(height):
        for x in range(width):
            work.padded[0, (margin + y) * span + x] = image[y, x]
    for y in range(height + 1):
        if y < height:
            _correlate(work.padded, y * span, span, bank.vertical, work.lines, margin, span)
            _correlate(work.lines, 0, 1, bank.horizontal, work.terms, 0, span)
            _mix_and_clip(work, bank, y)
        if y > 0:
            _measure_windows(work, y - 1, width)
            for band in range(len(rows)):
                if abs(y - 1 - rows[band]) <= reach:
                    _add_normalized(work, y - 1, band)
    _drain_bands(work, columns, reach, out)


@subroutine
def _correlate(sources: Floats, start: int, step: int, weights: Floats, out: Floats, offset: int, span: int) -> None:
    """out[t, offset + x] = sum of weights[t, tap] x sources[t, start + x + tap x step]; one source may serve all."""
    for term in range(len(out)):
        row = term % len(sources)
        for x in range(0, span, _BLOCK):
            a = b = c = d = e = broadcast(np.float32(0))
            for tap in range(weights.shape[1]):
                weight, first = broadcast(weights[term, tap]), start + x + tap * step
                a = add_product(a, weight, load(sources, row, first))
                b = add_product(b, weight, load(sources, row, first + LANES))
                c = add_product(c, weight, load(sources, row, first + 2 * LANES))
                d = add_product(d, weight, load(sources, row, first + 3 * LANES))
                e = add_product(e, weight, load(sources, row, first + 4 * LANES))
            for number, total in enumerate((a, b, c, d, e)):
                store(total, out, term, offset + x + number * LANES)


@subroutine
def _mix_and_clip(work: Workspace, bank: SeparableBank, y: int) -> None:
    """Turn the terms into row y's responses, and total those over channels."""
    zero, one = broadcast(np.float32(0)), broadcast(np.float32(1))
    for x in range(0, len(work.means), LANES):
        total = squares = zero
        for channel in range(len(bank.parts)):
            response = zero
            for part in range(3):
                response += load(work.terms, bank.parts[channel, part], x) * bank.shares[channel, part]
            response = minimum(maximum(response, zero), one)
            store(response, work.responses, y % 2, channel, x)
            total, squares = total + response, add_product(squares, response, response)
        store(total, work.totals, 0, y + 1, x + 1)
        store(squares, work.totals, 1, y + 1, x + 1)


@subroutine
def _measure_windows(work: Workspace, y: int, width: int) -> None:
    """The mean of each 3 x 3 x channels window on row y, and the inverse of its centred length where that is over 1."""
    count = 9 * work.responses.shape[1]
    for x in range(width):
        total = squares = 0.0
        for row in range(y, y + 3):
            # The totals run on past the image's right edge, to the end of the last vector.
            for column in range(x, min(x + 3, width + 1)):
                total += work.totals[0, row, column]
                squares += work.totals[1, row, column]
        work.means[x] = total / count
        work.gains[x] = 1 / np.sqrt(max(squares - total * total / count, 1.0))


@subroutine
def _add_normalized(work: Workspace, y: int, band: int) -> None:
    for channel in range(work.bands.shape[1]):
        for x in range(0, len(work.means), LANES):
            centred = load(work.responses, y % 2, channel, x) - load(work.means, x)
            total = add_product(load(work.bands, band, channel, x), centred, load(work.gains, x))
            store(total, work.bands, band, channel, x)


@subroutine
def _drain_bands(work: Workspace, columns: Indices, reach: int, out: Floats) -> None:
    """Sum each band's windows across, and leave it zero for the next image."""
    running, width = work.running, len(work.running) - 1
    for band in range(len(out)):
        for channel in range(out.shape[2]):
            values, total = work.bands[band, channel], 0.0
            for x in range(width):
                total += values[x]
                running[x + 1], values[x] = total, 0
            for column, centre in enumerate(columns):
                out[band, column, channel] = running[min(centre + reach + 1, width)] - running[max(centre - reach, 0)]
