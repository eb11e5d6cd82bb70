"""Correlation by overlap-save Fourier transforms.

A pass covers some rows of tiles, of one image or of several. It transforms each row of the maps once. Then, one
horizontal frequency at a time, so that the work stays in cache, it transforms the columns, multiplies by the
filters' spectra and restores the columns. Last it restores each row and hands it to the sink.
"""

from typing import NamedTuple, Self

from salticid.kernels.buffers import Floats, aligned, padded, panel_count
from salticid.kernels.compiler import inlined, kernel, subroutine
from salticid.kernels.emit import LANES
from salticid.kernels.fft import CELL, restore_columns, restore_row, transform_columns, transform_row
from salticid.kernels.multiply import multiply_conjugate
from salticid.kernels.sink import Sink, consume
from salticid.kernels.vector import add_product, load, store

_DEPTH_PIECE = 15  # Filters are transformed this many input channels at a time, to stay in cache.


class Tiling(NamedTuple):
    """The size of a tile, and how many strips, or rows of tiles, share one pass over the filters' spectra."""

    height: int
    width: int
    strips: int

    def grid(self, size: int, height: int, width: int) -> tuple[int, int]:
        """The tiles (down, across) that give `height` x `width` responses to filters of `size`."""
        return -(-height // (self.height - size + 1)), -(-width // (self.width - size + 1))


class Workspace(NamedTuple):
    """One thread's buffers. Odd lengths put the lines of one transform in different cache sets."""

    size: int
    images: int
    strips: int
    input_cells: int  # in one line of a strip's spectrum
    tile_lanes: Floats  # (x within a tile, tile), for maps of one channel
    input_rows: Floats  # (horizontal frequency, image and row, tile and panel, CELL)
    input_tiles: Floats  # (vertical frequency, tile and panel, CELL)
    input_terms: Floats  # (3, tile, padded depth)
    weight_terms: Floats  # (depth, LANES)
    output_tiles: Floats  # like input_tiles
    output_rows: Floats  # like input_rows

    @classmethod
    def allocate(cls, tiling: Tiling, size: int, depth: int, sink: Sink) -> Self:
        """For filters of `size` x `size` x `depth`. A sink takes one image at a time, so a pass never splits two."""
        _, width, channels = sink.responses.shape
        down, across = tiling.grid(size, sink.height, width)
        images, strips = max(1, tiling.strips // down), min(tiling.strips, down)
        rows, frequencies = strips * (tiling.height - size + 1), tiling.width // 2
        input_cells = panel_count(across) if depth == 1 else across * panel_count(depth)
        output_cells = across * panel_count(channels)
        return cls(
            size=size,
            images=images,
            strips=strips,
            input_cells=input_cells,
            tile_lanes=aligned(tiling.width, across),
            input_rows=aligned(frequencies, images * (rows + size - 1) | 1, input_cells | 1, CELL),
            input_tiles=aligned(tiling.height, images * strips * input_cells | 1, CELL),
            input_terms=aligned(3, images * strips * across, padded(depth)),
            weight_terms=aligned(depth, LANES),
            output_tiles=aligned(tiling.height, images * strips * output_cells | 1, CELL),
            output_rows=aligned(frequencies, images * rows | 1, output_cells | 1, CELL),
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
                consume(sink, maps[image], targets[image], y)


@subroutine
def _filter_rows(maps: Floats, spectra: Floats, work: Workspace, across: int, outward: int) -> None:
    """Fill `work.output_rows` with the responses to one pass's rows, still transformed along the horizontal."""
    images, height, _, depth = maps.shape
    frequencies, tile_height, _, _ = spectra.shape
    rows, step, scale = height - work.size + 1, tile_height - work.size + 1, 1 / (frequencies * tile_height)
    strips, input_cells, output_cells = -(-rows // step), work.input_cells, across * outward
    for image in range(images):
        for y in range(height):
            _transform_map_row(maps[image, y], work, across, work.input_rows[:, image * height + y])
    for frequency in range(frequencies):
        for image in range(images):
            columns = work.input_rows[frequency, image * height : (image + 1) * height, :input_cells]
            for strip in range(strips):
                tiles = work.input_tiles[:, (image * strips + strip) * input_cells :]
                transform_columns(columns[strip * step :], tiles)
        for vertical in range(tile_height):
            inputs, weights = work.input_tiles[vertical, : images * strips * input_cells], spectra[frequency, vertical]
            out = work.output_tiles[vertical, : images * strips * output_cells]
            if depth == 1:
                _multiply_one_channel(inputs, weights[:outward], across, scale, out)
            else:
                _multiply_channels(inputs, weights, work, images * strips * across, scale, out)
        for image in range(images):
            columns = work.output_rows[frequency, image * rows : (image + 1) * rows, :output_cells]
            for strip in range(strips):
                tiles = work.output_tiles[:, (image * strips + strip) * output_cells :]
                restore_columns(tiles, columns[strip * step : (strip + 1) * step])


@inlined
def _transform_map_row(row: Floats, work: Workspace, across: int, spectrum: Floats) -> None:
    """Transform each tile's part of a row. With one channel, the tiles fill the lanes that channels would."""
    width, depth = len(work.tile_lanes), row.shape[1]
    step = width - work.size + 1
    if depth > 1:
        for tile in range(across):
            transform_row(row[tile * step : tile * step + width], spectrum[:, tile * -(-depth // LANES) :])
        return
    for tile in range(across):
        part = row[tile * step : tile * step + width]
        for x in range(len(part)):
            work.tile_lanes[x, tile] = part[x, 0]
    transform_row(work.tile_lanes, spectrum)


@inlined
def _multiply_one_channel(inputs: Floats, weights: Floats, across: int, scale: float, out: Floats) -> None:
    """At one frequency, out = scale x inputs x conj(weights), for strips of `across` tiles."""
    outward, cells = len(weights), -(-across // LANES)
    for panel in range(outward):
        c, d, position = load(weights, panel, 0) * scale, load(weights, panel, LANES) * scale, panel
        for first_cell in range(0, len(inputs), cells):
            for tile in range(across):
                cell = inputs[first_cell + tile // LANES]
                a, b = cell[tile % LANES], cell[LANES + tile % LANES]
                store(add_product(c * a, d, b), out, position, 0)
                store(add_product(c * b, d, -a), out, position, LANES)
                position += outward


@inlined
def _multiply_channels(inputs: Floats, weights: Floats, work: Workspace, tiles: int, scale: float, out: Floats) -> None:
    """At one frequency, out = scale x inputs @ conj(weights)."""
    depth, outward, terms = len(work.weight_terms), len(out) // tiles, work.input_terms
    for cell in range(len(inputs)):
        a, b = load(inputs, cell, 0) * scale, load(inputs, cell, LANES) * scale
        store(a, terms, 0, 0, cell * LANES)
        store(a + b, terms, 1, 0, cell * LANES)
        store(b - a, terms, 2, 0, cell * LANES)
    for panel in range(outward):
        cells = weights[panel * depth : (panel + 1) * depth]
        for channel in range(depth):
            store(load(cells, channel, 0) - load(cells, channel, LANES), work.weight_terms, channel, 0)
        multiply_conjugate(out[panel::outward], terms, cells, work.weight_terms)
