"""The choice of how to correlate a layer, from a model of what each way costs.

The choice depends on shapes alone, never on timings or on the number of images, so results are reproducible.
Costs are in multiply-adds of one vector, and were fitted to timings of the paper's models.
"""

from functools import lru_cache
from itertools import product

from salticid.kernels.buffers import panel_count
from salticid.kernels.fft import CELL, LENGTHS
from salticid.kernels.fourier import Tiling
from salticid.spec import Shape

_MAX_SPECTRA_BYTES = 96 << 20
_TILES_A_PASS = (6, 12, 24, 48)


@lru_cache(maxsize=256)
def plan(responses: Shape, size: int, depth: int, *, learning: bool = False, share_read: float = 1) -> Tiling | None:
    """The cheapest tiling for `size` x `size` x `depth` filters, or None if direct correlation is cheaper."""
    panels = panel_count(responses.channels)
    costs: dict[Tiling | None, float] = {
        None: responses.height * responses.width * share_read * panels * (size * size * depth + 3) * 1.1
    }
    for tiling in candidates(responses, size, depth, learning):
        costs[tiling] = sum(
            a * b
            for a, b in zip(
                terms(tiling, responses, size, depth, learning), (1, 8, 10, 10, 10, 6, 20, 0, 0, 0, 0, 0, 0)
            )
        )
    return min(costs, key=costs.__getitem__)


def candidates(responses, size, depth, learning):
    panels = panel_count(responses.channels)
    for height, half_width, tiles in product(LENGTHS, LENGTHS, _TILES_A_PASS):
        if size < min(height, 2 * half_width) and height * half_width * depth * panels * CELL * 4 <= _MAX_SPECTRA_BYTES:
            down, across = Tiling(height, 2 * half_width, 1).grid(size, *responses[:2])
            strips = -(-tiles // across)
            strips = down * (1 if learning else strips // down) if strips >= down else -(-down // -(-down // strips))
            yield Tiling(height, 2 * half_width, strips)


def terms(tiling, responses, size, depth, learning):
    down, across = tiling.grid(size, *responses[:2])
    outward, inward = panel_count(responses.channels), panel_count(depth)
    F = tiling.height * tiling.width // 2
    cells = F * down * across
    W = F * depth * outward
    return (
        cells * outward * 3 * depth * (depth > 1),
        cells * outward * (1 if depth > 1 else 0.4),
        cells * (inward + outward),
        (responses.height + size - 1) * across * tiling.width / 2 * inward,
        responses.height * across * tiling.width / 2 * outward,
        W * down / tiling.strips,
        W * learning,
    )
