"""Activation, pooling and normalization, fused into one sink for rows of responses.

Each row is clipped, raised to the exponent and summed along its windows at once. When a window's last row is in,
the ring of those sums is added up, its root is taken, and the row goes on to be normalized.

High powers leave float32's range on faint maps. So, except for exponents 1 and 2, values are first scaled to put
the largest so far at the top of the range. At exponent 10, what is lost then lies seven decades below it.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from salticid.kernels.buffers import Floats, aligned, padded
from salticid.kernels.compiler import inlined, subroutine
from salticid.kernels.emit import LANES
from salticid.kernels.normalize import Normalization, normalize_row
from salticid.kernels.sink import consumer
from salticid.kernels.vector import (
    Vector,
    absolute,
    largest_lane,
    load,
    maximum,
    minimum,
    power,
    smallest_lane,
    square_root,
    store,
    where_above,
)
from salticid.kernels.windows import add_rows, grouped
from salticid.spec import Layer, Shape

_SMALLEST = 2.0**-125


class Pooling(NamedTuple):
    """A `Sink` that finishes a layer."""

    responses: Floats
    height: int
    period: int
    run: int
    low: float
    high: float
    size: int
    exponent: float
    ceiling: float  # the largest value whose powers can be summed over a window
    floor: float  # the smallest value whose power is a normal float
    scale: NDArray[np.float64]  # one number, which falls as an image's rows come in
    pairs: Floats  # the sum of each pair of neighbours in a row, which overlapping windows share; and its first
    sums: Floats  # a ring of (size, pooled width, padded channels)
    normalization: Normalization

    @classmethod
    def allocate(cls, layer: Layer, source: Shape) -> Self:
        (height, width, count), size, exponent = layer.pooled_shape(source), layer.pool.size, layer.pool.exponent
        low, high = layer.activate.min, layer.activate.max
        # The row is followed by spare columns, for the pair that the last window does not use.
        responses = aligned(1, 2 * width + size, padded(count))[:, : 2 * (width - 1) + size]
        return cls(
            responses=responses,
            height=2 * (height - 1) + size,
            period=1,
            run=1,
            low=-np.inf if low is None else float(low),
            high=np.inf if high is None else float(high),
            size=size,
            exponent=float(exponent),
            ceiling=(2.0**126 / size**2) ** (1 / max(exponent, 2)),
            floor=_SMALLEST ** (1 / max(exponent, 2)),
            scale=np.ones(1),
            pairs=aligned(2, grouped(width) + size // 2 + 1, padded(count)),
            sums=aligned(size, grouped(width), padded(count)),
            normalization=Normalization.allocate(layer.normalize, width, count),
        )


@inlined
def _raise(response: Vector, pooling: Pooling, scale: float, exponent: float) -> Vector:
    value = minimum(maximum(response, pooling.low), pooling.high)
    if exponent == 1:
        return value
    if exponent == 2:
        return value * value
    value = absolute(value) * scale
    if exponent != 10:
        return where_above(value, pooling.floor, power(value, exponent), 0.0)
    value = where_above(value, pooling.floor, value, 0.0)
    square = value * value
    fourth = square * square
    return fourth * fourth * square


@inlined
def _sum_along_row(pooling: Pooling, sums: Floats, exponent: float) -> None:
    """A window of odd size is some pairs and the first of the next pair."""
    row, scale, half = pooling.responses[0], pooling.scale[0], pooling.size // 2
    pairs, firsts, odd = pooling.pairs[0], pooling.pairs[1], np.float32(pooling.size % 2)
    for channel in range(0, row.shape[1], LANES):
        for pair in range(len(row) // 2 + 1):
            first = _raise(load(row, 2 * pair, channel), pooling, scale, exponent)
            second = _raise(load(row, 2 * pair + 1, channel), pooling, scale, exponent)
            store(first + second, pairs, pair, channel)
            store(first * odd, firsts, pair, channel)
    add_rows(sums, firsts[half:], pairs[:half])


@subroutine
def _fit_scale(pooling: Pooling, y: int) -> None:
    """Lower the scale if the new row needs it, and the sums in the ring with it."""
    row = pooling.responses[0]
    least = most = load(row, 0, 0)
    for index in range(0, row.size, LANES):
        least, most = minimum(least, load(row, 0, index)), maximum(most, load(row, 0, index))
    peak = 2.0**-60
    for extreme in (smallest_lane(least), largest_lane(most)):
        peak = max(peak, abs(min(max(extreme, pooling.low), pooling.high)))
    if y == 0 or peak * pooling.scale[0] > pooling.ceiling:
        scale = float(np.float32(pooling.ceiling / (2 * peak)))
        shrink = (scale / pooling.scale[0]) ** pooling.exponent
        for sums in pooling.sums[:y]:
            for x in range(len(sums)):
                for channel in range(sums.shape[1]):
                    sums[x, channel] *= shrink
        pooling.scale[0] = scale


@subroutine
def _sum_down_ring(pooling: Pooling, out: Floats) -> None:
    add_rows(out, pooling.sums[0], pooling.sums[1:])
    inverse, unscale = 1 / pooling.exponent, 1 / pooling.scale[0]
    if pooling.exponent == 2:
        for index in range(0, out.size, LANES):
            store(square_root(load(out, 0, index)), out, 0, index)
    elif pooling.exponent != 1:
        for index in range(0, out.size, LANES):
            total = load(out, 0, index)
            store(where_above(total, _SMALLEST, power(total, inverse) * unscale, 0.0), out, 0, index)


@consumer(Pooling)
@subroutine
def _pool_row(pooling: Pooling, target: Floats, y: int) -> None:
    sums, exponent = pooling.sums[y % pooling.size], pooling.exponent
    if exponent != 1 and exponent != 2:
        _fit_scale(pooling, y)
    # A literal exponent gets a loop of its own, without the branches of `_raise`.
    if exponent == 1:
        _sum_along_row(pooling, sums, 1.0)
    elif exponent == 2:
        _sum_along_row(pooling, sums, 2.0)
    elif exponent == 10:
        _sum_along_row(pooling, sums, 10.0)
    else:
        _sum_along_row(pooling, sums, exponent)
    top = y - pooling.size + 1
    if top >= 0 and top % 2 == 0:
        normalization = pooling.normalization
        _sum_down_ring(pooling, normalization.rows[top // 2 % normalization.size])
        normalize_row(normalization, target, top // 2)
