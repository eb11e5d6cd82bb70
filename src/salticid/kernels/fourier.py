"""Correlation by overlap-save Fourier transforms.

A pass covers some rows of tiles, of one image or of several. It transforms each row of the maps once. Then, one
horizontal frequency at a time, so that the work stays in cache, it transforms the columns, multiplies by the
filters' spectra and restores the columns. Last it restores each row and hands it to the sink.
"""

from typing import NamedTuple, Self

from salticid.kernels.buffers import Floats, aligned, padded, panel_count
from salticid.kernels.compiler import kernel, subroutine
from salticid.kernels.emit import LANES
from salticid.kernels.fft import CELL, restore_columns, restore_row, transform_columns, transform_row
from salticid.kernels.multiply import multiply_conjugate
from salticid.kernels.sink import Sink, consume
from salticid.kernels.vector import add_product, load, store

_DEPTH_PIECE = 15


class Tiling(NamedTuple):
    """The size of a tile, and how many strips, or rows of tiles, share one pass over the filters' spectra."""

    height: int
    width: int
    strips: int

    def grid(self, size: int, height: int, width: int) -> tuple[int, int]:
        """The tiles (down, across) that give `height` x `width` responses to filters of `size`."""
        return -(-height // (self.height - size + 1)), -(-width // (self.width - size + 1))


class Workspace(NamedTuple):
    """One thread's buffers. Axes of cells have odd lengths, so that a transform's lines fall in different cache sets."""

    size: int
    images: int
    strips: int
    input_rows: Floats  # (horizontal frequency, image and row, tile and panel, CELL)
    input_tiles: Floats  # (vertical frequency, tile and panel, CELL)
    input_terms: Floats  # (3, tile, depth)
    weight_terms: Floats  # (depth, LANES)
    output_tiles: Floats  # like input_tiles
    output_rows: Floats  # like input_rows

    @classmethod
    def allocate(cls, tiling: Tiling, size: int, depth: int, sink: Sink) -> Self:
        """For filters of `size` x `size` x `depth`. A sink takes one image at a time, so a pass never splits two."""
        _, width, channels = sink.responses.shape
        down, across = tiling.grid(size, sink.height, width)
        images, strips = max(1, tiling.strips // down), min(tiling.strips, down)
        rows = strips * (tiling.height - size + 1)
        tiles, inward, outward = images * strips * across, panel_count(depth), panel_count(channels)
        return cls(
            size,
            images,
            strips,
            aligned(tiling.width // 2, images * (rows + size - 1) | 1, across * inward | 1, CELL),
            aligned(tiling.height, tiles * inward | 1, CELL),
            aligned(3, tiles, padded(depth)),
            aligned(depth, LANES),
            aligned(tiling.height, tiles * outward | 1, CELL),
            aligned(tiling.width // 2, images * rows | 1, across * outward | 1, CELL),
        )


def allocate_spectra(tiling: Tiling, size: int, depth: int, count: int) -> tuple[Floats, Floats]:
    """Room for a bank's spectra, and the scratch that `transform_filters` needs."""
    spectra = aligned(tiling.width // 2, tiling.height, panel_count(count) * depth | 1, CELL)
    return spectra, aligned(tiling.width // 2, size, _DEPTH_PIECE, CELL)


@kernel
def transform_filters(panel: Floats, first_cell: int, scratch: Floats, spectra: Floats) -> None:
    """Transform a (size, size, depth x LANES) panel of filters into the cells of `spectra` from `first_cell` on."""
    depth = panel.shape[2] // LANES
    for first in range(0, depth, _DEPTH_PIECE):
        last = min(first + _DEPTH_PIECE, depth)
        for y in range(len(panel)):
            transform_row(panel[y, :, first * LANES : last * LANES], scratch[:, y])
        for frequency in range(len(spectra)):
            transform_columns(scratch[frequency, :, : last - first], spectra[frequency, :, first_cell + first :])


@kernel
def correlate_by_tiles(maps: Floats, spectra: Floats, work: Workspace, sink: Sink, targets: Floats) -> None:
    """Send the sink the filters' responses to (images, height, width, depth) maps, at most `work.images` of them."""
    ring, width, channels = sink.responses.shape
    frequencies, tile_height, _, _ = spectra.shape
    step, outward = 2 * frequencies - work.size + 1, channels // LANES
    pass_rows = work.strips * (tile_height - work.size + 1)
    for top in range(0, sink.height, pass_rows):
        rows = min(pass_rows, sink.height - top)
        _filter_rows(maps[:, top : top + rows + work.size - 1], spectra, work, -(-width // step), outward)
        for image in range(len(maps)):
            for y in range(top, top + rows):
                if y % sink.period >= sink.run:
                    continue
                row = work.output_rows[:, image * rows + y - top]
                for tile, left in enumerate(range(0, width, step)):
                    restore_row(row[:, tile * outward :], sink.responses[y % ring, left : left + step])
                consume(sink, targets[image], y)


@subroutine
def _filter_rows(maps: Floats, spectra: Floats, work: Workspace, across: int, outward: int) -> None:
    """Fill `work.output_rows` with the responses to one pass's rows, still transformed along the horizontal."""
    images, height, _, depth = maps.shape
    frequencies, tile_height, _, _ = spectra.shape
    tile_width, overlap, inward = 2 * frequencies, work.size - 1, -(-depth // LANES)
    rows, step = height - overlap, tile_height - overlap
    strips = -(-rows // step)
    for image in range(images):
        for y in range(height):
            for tile in range(across):
                left = tile * (tile_width - overlap)
                transform_row(
                    maps[image, y, left : left + tile_width], work.input_rows[:, image * height + y, tile * inward :]
                )
    for frequency in range(frequencies):
        for image in range(images):
            columns = work.input_rows[frequency, image * height : (image + 1) * height, : across * inward]
            for strip in range(strips):
                transform_columns(
                    columns[strip * step :], work.input_tiles[:, (image * strips + strip) * across * inward :]
                )
        for vertical in range(tile_height):
            tiles = images * strips * across
            _multiply_spectra(
                work.input_tiles[vertical],
                spectra[frequency, vertical],
                work,
                work.output_tiles[vertical, : tiles * outward],
                tiles,
                1 / (frequencies * tile_height),
            )
        for image in range(images):
            columns = work.output_rows[frequency, image * rows : (image + 1) * rows, : across * outward]
            for strip in range(strips):
                restore_columns(
                    work.output_tiles[:, (image * strips + strip) * across * outward :],
                    columns[strip * step : (strip + 1) * step],
                )


@subroutine
def _multiply_spectra(inputs: Floats, weights: Floats, work: Workspace, out: Floats, tiles: int, scale: float) -> None:
    """At one frequency, out = scale x inputs @ conj(weights)."""
    depth, outward = len(work.weight_terms), len(out) // tiles
    inward, terms = -(-depth // LANES), work.input_terms
    if depth == 1:
        for tile in range(tiles):
            p, q = inputs[tile, 0] * scale, inputs[tile, LANES] * scale
            for panel in range(outward):
                c, d = load(weights, panel, 0), load(weights, panel, LANES)
                store(add_product(c * p, d, q), out, tile * outward + panel, 0)
                store(add_product(c * q, d, -p), out, tile * outward + panel, LANES)
        return
    for tile in range(tiles):
        for panel in range(inward):
            a, b = load(inputs, tile * inward + panel, 0) * scale, load(inputs, tile * inward + panel, LANES) * scale
            store(a, terms, 0, tile, panel * LANES)
            store(a + b, terms, 1, tile, panel * LANES)
            store(b - a, terms, 2, tile, panel * LANES)
    for panel in range(outward):
        cells = weights[panel * depth : (panel + 1) * depth]
        for channel in range(depth):
            store(load(cells, channel, 0) - load(cells, channel, LANES), work.weight_terms, channel, 0)
        multiply_conjugate(out[panel::outward], terms, cells, work.weight_terms)
