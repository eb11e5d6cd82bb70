"""The matrix product under both kinds of correlation, with a block of the result held in registers."""

from salticid.kernels.compiler import REGISTER_LANES
from salticid.kernels.emit import Value, Variable, View, cases, emitted, loop, zeros

BLOCK_ROWS = 12 * REGISTER_LANES // 16
"""Twelve registers of sums hide the latency of a multiply-add, and leave room for its operands."""


@emitted()
def multiply(out: View, inputs: View, weights: View, start: View | None) -> None:
    """out = start + inputs @ weights, for (rows, LANES), (rows, depth) and (depth, LANES) arrays."""
    (rows, depth), one = inputs.shape, inputs.strides[1]
    _multiply(out, View(inputs.data, [rows, one, depth], [*inputs.strides, one]), weights, start)


@emitted()
def multiply_patches(out: View, source: View, panel: View) -> None:
    """out[x] = the responses of a (size, span, LANES) panel of filters to the patch that starts at source[0, x]."""
    (size, span, lanes), (down, across, along) = panel.shape, source.strides
    patches = View(source.data, [out.shape[0], size, span], [across, down, along])
    _multiply(out, patches, View(panel.data, [size * span, lanes], panel.strides[1:]), None)


def _multiply(out: View, inputs: View, weights: View, start: View | None) -> None:
    """Each row of `inputs` is some runs of values. Its result does not depend on the other rows, or on their number."""
    rows = out.shape[0]
    blocks = (rows + (BLOCK_ROWS - 1)) // BLOCK_ROWS
    done = Variable(rows.like(0))
    shortest, longer_blocks = rows // blocks.maximum(1), rows % blocks.maximum(1)
    with loop(blocks) as block:
        first, height = done.get(), block.compare("<", longer_blocks).choose(shortest + 1, shortest)
        for count in cases(height, range(1, BLOCK_ROWS + 1)):
            _multiply_block(out, inputs, weights, start, [first + row for row in range(count)])
        done.set(first + height)


def _multiply_block(out: View, inputs: View, weights: View, start: View | None, rows: list[Value]) -> None:
    _, runs, length = inputs.shape
    sums = [Variable(zeros(runs.builder) if start is None else start[row].load()) for row in rows]
    with loop(runs) as run, loop(length) as step:
        weight = weights[run * length + step].load()
        for row, total in zip(rows, sums, strict=True):
            total.set(total.get() + weight * inputs[row, run, step].load_scalar())
    for row, total in zip(rows, sums, strict=True):
        out[row].store(total.get())
