"""Correlation by its definition: best for shallow, small filters, and when few responses are read."""

import numpy as np
from numpy.typing import NDArray

from salticid.kernels.buffers import Floats
from salticid.kernels.compiler import kernel
from salticid.kernels.emit import LANES
from salticid.kernels.multiply import multiply_patches
from salticid.kernels.sink import Sink, consume


@kernel
def interleave(bank: Floats, changed: NDArray[np.bool_], panels: Floats) -> None:
    """Copy the changed filters of a (count, size, at least span) bank into (panels, size, span, LANES)."""
    _, size, span, _ = panels.shape
    for panel in range(len(panels)):
        for row in range(size):
            for first in range(0, span, 256):  # A piece of the panel that stays in the first-level cache.
                piece = panels[panel, row, first : first + 256]
                for unit in range(panel * LANES, min((panel + 1) * LANES, len(bank))):
                    if changed[unit]:
                        weights = bank[unit, row, first:]
                        for index in range(len(piece)):
                            piece[index, unit % LANES] = weights[index]


@kernel
def correlate_directly(maps: Floats, panels: Floats, sink: Sink, targets: Floats) -> None:
    """Send the sink the responses of interleaved filters to each of (images, height, width, depth) maps."""
    for image in range(len(maps)):
        for y in range(sink.height):
            if y % sink.period >= sink.run:
                continue
            row, source = sink.responses[y % len(sink.responses)], maps[image, y:]
            for panel in range(len(panels)):
                for x in range(sink.run):
                    columns = slice(x, None, sink.period)
                    multiply_patches(row[columns, panel * LANES :], source[:, columns], panels[panel])
            consume(sink, maps[image], targets[image], y)
