"""Sums over windows, as sums of whole rows that are shifted against each other."""

from salticid.kernels.emit import LANES, Variable, View, emitted, loop

GROUP = 4
"""Pixels are taken this many at a time, so the width of an output must be a multiple of it."""


@emitted()
def add_rows(out: View, first: View, others: View) -> None:
    """out = first + the sum over i of the (width, channels) block that starts at others[i]."""
    width, channels = out.shape
    with loop(width * channels // (GROUP * LANES)) as group:
        offsets = [group * (GROUP * LANES) + vector * LANES for vector in range(GROUP)]
        results = [Variable((first.data + offset).load()) for offset in offsets]
        with loop(others.shape[0]) as row:
            for result, offset in zip(results, offsets, strict=True):
                result.set(result.get() + (others[row] + offset).load())
        for result, offset in zip(results, offsets, strict=True):
            (out.data + offset).store(result.get())


def grouped(width: int) -> int:
    """The width, rounded up to whole groups."""
    return -(-width // GROUP) * GROUP
