"""Competitive learning, as a sink: each row of tiles competes as soon as its responses are in.

The correlation works from its own copy of the filters, so responses are those of the frame's start.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from salticid.kernels.buffers import Floats, aligned, lane_mask, padded
from salticid.kernels.compiler import inlined, subroutine
from salticid.kernels.emit import LANES, Value, Variable, View, emitted, loop, zeros
from salticid.kernels.sink import consumer
from salticid.kernels.vector import (
    broadcast,
    largest_lane,
    load,
    max_along,
    maximum,
    minimum,
    smallest_lane,
    store,
    where_above,
    where_equal,
)
from salticid.spec import Learn, Shape

FLAT = 1e-6
"""A patch whose values span less than this is flat."""

NO_WINNER = -1


class Competition(NamedTuple):
    """A `Sink` that moves each tile's winning filter toward its patch."""

    responses: Floats
    height: int
    period: int
    run: int
    stride: int
    rate: float
    unit_patches: bool
    advantage: float
    units: Floats  # the filters' numbers, padded with infinity
    column_peaks: Floats  # (width, padded filters): the largest response down the ring
    span: int  # size x depth: the values in one row of a filter
    mask: Floats
    bank: Floats  # (count, size, padded span)
    sums: Floats  # what `_measure` finds
    moments: NDArray[np.float64]  # each filter's mean, and its squared length about that mean
    last_winners: NDArray[np.int32]
    wins: NDArray[np.int64]

    @classmethod
    def allocate(cls, rule: Learn, bank: Floats, responses: Shape) -> Self:
        count, filter_size, _, depth = bank.shape
        size, stride, span = min(rule.competition_size, *responses[:2]), rule.competition_stride, filter_size * depth
        down, across = ((side - size) // stride + 1 for side in responses[:2])
        width = (across - 1) * stride + size
        units, rows = aligned(padded(count)), aligned(count, filter_size, padded(span))
        units[:count], units[count:] = np.arange(count), np.inf
        rows[:, :, :span] = bank.reshape(count, filter_size, span)
        weights = bank.reshape(count, -1)
        moments = [weights.mean(axis=1, dtype=np.float64), weights.var(axis=1, dtype=np.float64) * weights.shape[1]]
        return cls(
            responses=aligned(size, width, padded(count)),
            height=(down - 1) * stride + size,
            period=stride if stride > size else 1,
            run=size if stride > size else 1,
            stride=stride,
            rate=float(rule.rate),
            unit_patches=rule.unit_patches,
            advantage=float(rule.temporal_advantage),
            units=units,
            column_peaks=aligned(width, padded(count)),
            span=span,
            mask=lane_mask(span),
            bank=rows,
            sums=aligned(3),
            moments=np.stack(moments, axis=1),
            last_winners=np.full((down, across), NO_WINNER, np.int32),
            wins=np.zeros(count, np.int64),
        )


@inlined
def _find_column_peaks(state: Competition) -> None:
    _, width, channels = state.responses.shape
    for first in range(0, width, state.period):
        for x in range(first, first + state.run):
            for channel in range(0, channels, LANES):
                store(max_along(state.responses[:, x, channel:]), state.column_peaks, x, channel)


@inlined
def _find_winner(state: Competition, peaks: Floats, last_winner: int) -> int:
    """The first filter with the best score in a tile, given the tile's column peaks."""
    best, leaders = broadcast(-np.inf), broadcast(0.0)
    for channel in range(0, peaks.shape[1], LANES):
        scores, units = max_along(peaks[:, channel:]), load(state.units, channel)
        scores = where_equal(units, float(last_winner), scores * state.advantage, scores)
        scores = where_equal(units, np.inf, best, scores)
        best, leaders = maximum(best, scores), where_above(scores, best, units, leaders)
    return int(smallest_lane(where_equal(best, largest_lane(best), leaders, float(len(state.bank) - 1))))


@inlined
def _find_patch(state: Competition, first_slot: int, left: int, winner: int) -> tuple[int, int]:
    """The first (row, column) of a tile at which the winner responds most."""
    size = len(state.responses)
    peak = state.column_peaks[left, winner]
    for x in range(left + 1, left + size):
        peak = max(peak, state.column_peaks[x, winner])
    down, across = size - 1, size - 1
    for column in range(size - 1, -1, -1):
        if state.column_peaks[left + column, winner] == peak:
            for row in range(down + 1):
                slot = first_slot + row
                if state.responses[slot - size if slot >= size else slot, left + column, winner] == peak:
                    down, across = row, column
                    break
    return down, across


@inlined
def _is_flat(state: Competition, patch: Floats) -> bool:
    least = most = broadcast(patch[0, 0, 0])
    for row in range(state.bank.shape[1]):
        for index in range(0, state.span, LANES):
            values = where_above(load(state.mask, index), 0.0, load(patch, row, 0, index), least)
            least, most = minimum(least, values), maximum(most, values)
    return largest_lane(most) - smallest_lane(least) < FLAT


@emitted()
def _measure(patch: View, weights: View, mask: View, out: View) -> None:
    """out = the patch's sum, its sum of squares, and its dot product with the weights."""
    sums = [Variable(zeros(out.data.builder)) for _ in range(3)]
    with loop(weights.shape[0]) as row, loop(weights.shape[1] // LANES) as vector:
        index = vector * LANES
        values = patch[row, 0, index].load() * mask[index].load()
        for total, term in zip(sums, (values, values * values, values * weights[row, index].load()), strict=True):
            total.set(total.get() + term)
    for position, total in enumerate(sums):
        out[position].store(total.get().reduce(Value.__add__))


@emitted()
def _blend(patch: View, weights: View, mask: View, step: Value, growth: Value, shift: Value) -> None:
    """weights += step x patch + growth x weights + shift. The change is formed first, to round a weight only once."""
    with loop(weights.shape[0]) as row, loop(weights.shape[1] // LANES) as vector:
        index = vector * LANES
        old = weights[row, index].load()
        change = patch[row, 0, index].load() * step + shift + old * growth
        weights[row, index].store(old + change * mask[index].load())


@inlined
def _move_toward(state: Competition, winner: int, patch: Floats) -> bool:
    """Update the winner with the patch at the top left of a map, unless it is flat. Returns whether it did."""
    weights, mask = state.bank[winner], state.mask
    _measure(patch, weights, mask, state.sums)
    total, square, count = float(state.sums[0]), float(state.sums[1]), len(weights) * state.span
    mean = total * (1 / count)
    spread = square - total * mean
    if spread <= 1e-3 * square + count * FLAT**2 and _is_flat(state, patch):  # A clear spread needs no closer look.
        return False

    # The length of keep x weights + step x patch, less its mean, follows from the sums above.
    offset, length_squared = state.moments[winner, 0], state.moments[winner, 1]
    keep, step = 1 - state.rate, state.rate / np.sqrt(square) if state.unit_patches else state.rate
    product = state.sums[2] - offset * total
    shrink = 1 / np.sqrt(keep * keep * length_squared + 2 * keep * step * product + step * step * spread)
    keep, step = keep * shrink, step * shrink
    _blend(patch, weights, mask, step, keep - 1, -step * mean - keep * offset)
    state.moments[winner, 0], state.moments[winner, 1] = 0, 1
    return True


@consumer(Competition)
@subroutine
def _compete(state: Competition, source: Floats, _: Floats, y: int) -> None:
    size = len(state.responses)
    top = y - size + 1
    if top < 0 or top % state.stride:
        return
    _find_column_peaks(state)
    winners = state.last_winners[top // state.stride]
    for tile in range(len(winners)):
        left = tile * state.stride
        winners[tile] = _find_winner(state, state.column_peaks[left : left + size], winners[tile])
    for tile in range(len(winners)):
        left, winner = tile * state.stride, winners[tile]
        down, across = _find_patch(state, top % size, left, winner)
        if _move_toward(state, winner, source[top + down :, left + across :]):
            state.wins[winner] += 1
        else:
            winners[tile] = NO_WINNER
