"""Sums and maxima over windows, as reductions of whole rows that are shifted against each other."""

import operator
from collections.abc import Callable

from salticid.kernels.emit import LANES, Pointer, Value, Variable, View, emitted, loop

GROUP = 4
"""Pixels are taken this many at a time, so the width of an output must be a multiple of it."""


@emitted()
def add_rows(out: View, first: View, others: View) -> None:
    """out = first + the sum over i of the (width, channels) block that starts at others[i]."""
    _reduce(operator.add, out, first.data, others)


@emitted()
def max_rows(out: View, first: View, others: View) -> None:
    """The same, with the maximum in place of the sum."""
    _reduce(Value.maximum, out, first.data, others)


def _reduce(combine: Callable[[Value, Value], Value], out: View, first: Pointer, others: View) -> None:
    width, channels = out.shape
    with loop(width * channels // (GROUP * LANES)) as group:
        offsets = [group * (GROUP * LANES) + vector * LANES for vector in range(GROUP)]
        results = [Variable((first + offset).load()) for offset in offsets]
        with loop(others.shape[0]) as row:
            for result, offset in zip(results, offsets, strict=True):
                result.set(combine(result.get(), (others[row] + offset).load()))
        for result, offset in zip(results, offsets, strict=True):
            (out.data + offset).store(result.get())


def grouped(width: int) -> int:
    """The width, rounded up to whole groups."""
    return -(-width // GROUP) * GROUP
