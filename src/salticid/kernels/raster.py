"""Anti-aliased drawing of triangles and ellipses, and resampling of pictures.

Positions are in pixels, x to the right and y down. Pixel (row, column) covers [column, column + 1) x [row, row + 1).
Indices in inner loops are unsigned, which spares Numba's test for negative ones.
"""

import math

import numpy as np
from numba import uint64

from salticid.kernels.compiler import allocating_kernel, inlined

SAMPLES = 3
"""Triangles are sampled on a grid of this many points along each side of a pixel."""

# A sample is one 32-bit number with its depth above its shade, so keeping the nearest surface is taking a maximum.
_DEPTH_LEVELS, _SHADE_LEVELS = 2**20, 2**12

Corner = tuple[float, float, float, float]
"""x, y, depth and shade."""


@allocating_kernel
def rasterize(
    points: np.ndarray, triangles: np.ndarray, albedo: np.ndarray, lighting: np.ndarray, height: int, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Draw triangles through a z-buffer, interpolating the light at their corners (Gouraud shading).

    `points` is (vertices, 3): x, y and nearness to the viewer. `triangles` and the corners' `albedo` are
    (triangles, 3). `lighting` is (vertices,). Only triangles that are seen anticlockwise are drawn.

    Returns two (height, width) arrays: the mean shade of the covered part of each pixel, and the fraction covered.
    """
    buffer = np.zeros((height * SAMPLES, width * SAMPLES), np.uint32)
    farthest = points[:, 2].min()
    depth_scale = (_DEPTH_LEVELS - 4) / max(points[:, 2].max() - farthest, 1e-6)
    shade_scale = (_SHADE_LEVELS - 2) / max(albedo.max() * lighting.max(), 1e-6)
    # In these units the samples lie at whole numbers, and every depth rounds to more than the empty buffer's zero.
    x, y = points[:, 0] * SAMPLES - 0.5, points[:, 1] * SAMPLES - 0.5
    depth = (points[:, 2] - farthest) * depth_scale + 2
    for triangle in range(len(triangles)):
        a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
        if (x[b] - x[a]) * (y[c] - y[a]) < (x[c] - x[a]) * (y[b] - y[a]):
            _fill(
                buffer,
                (x[a], y[a], depth[a], shade_scale * albedo[triangle, 0] * lighting[a] + 0.5),
                (x[b], y[b], depth[b], shade_scale * albedo[triangle, 1] * lighting[b] + 0.5),
                (x[c], y[c], depth[c], shade_scale * albedo[triangle, 2] * lighting[c] + 0.5),
            )

    shade = np.empty((height, width), np.float32)
    coverage = np.empty((height, width), np.float32)
    for row in range(height):
        for column in range(width):
            total, covered = 0, 0
            for down in range(SAMPLES):
                for across in range(SAMPLES):
                    sample = buffer[uint64(row * SAMPLES + down), uint64(column * SAMPLES + across)]
                    total += sample % _SHADE_LEVELS
                    covered += sample > 0
            shade[row, column] = total / (max(covered, 1) * shade_scale)
            coverage[row, column] = covered / SAMPLES**2
    return shade, coverage


@inlined
def _fill(buffer: np.ndarray, a: Corner, b: Corner, c: Corner) -> None:
    """Scan a triangle into the buffer, row by row."""
    if a[1] > b[1]:
        a, b = b, a
    if b[1] > c[1]:
        b, c = c, b
    if a[1] > b[1]:
        a, b = b, a
    (ax, ay, a_depth, a_shade), (bx, by, b_depth, b_shade), (cx, cy, c_depth, c_shade) = a, b, c
    top, bottom = max(math.ceil(ay), 0), min(math.ceil(cy), buffer.shape[0])
    area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
    if top >= bottom or abs(area) < 1e-9:
        return
    long_slope, upper_slope, lower_slope = (cx - ax) / (cy - ay), (bx - ax) / (by - ay), (cx - bx) / (cy - by)
    depth_across = ((b_depth - a_depth) * (cy - ay) - (c_depth - a_depth) * (by - ay)) / area
    shade_across = ((b_shade - a_shade) * (cy - ay) - (c_shade - a_shade) * (by - ay)) / area
    depth_down, shade_down = (c_depth - a_depth) / (cy - ay), (c_shade - a_shade) / (cy - ay)
    for row in range(top, bottom):
        # Each edge is followed from its upper end, so neighbours agree on it to the bit and leave no cracks.
        long = ax + (row - ay) * long_slope
        short = ax + (row - ay) * upper_slope if row < by else bx + (row - by) * lower_slope
        depth, shade = a_depth + (row - ay) * depth_down, a_shade + (row - ay) * shade_down
        column, end = max(math.ceil(min(long, short)), 0), min(math.ceil(max(long, short)), buffer.shape[1])
        while column < end:
            sample = int(depth + (column - long) * depth_across) * _SHADE_LEVELS
            sample += int(shade + (column - long) * shade_across)
            buffer[uint64(row), uint64(column)] = max(buffer[uint64(row), uint64(column)], sample)
            column += 1


@allocating_kernel
def paint_ellipses(canvas: np.ndarray, ellipses: np.ndarray) -> None:
    """Paint opaque ellipses on `canvas` in order, each a little brighter at its top.

    A row of `ellipses` is x, y, the half length, the half width, the angle of the length in radians, and the grey.
    """
    height, width = canvas.shape
    for index in range(len(ellipses)):
        x, y, length, breadth, angle, grey = ellipses[index]
        cosine, sine = math.cos(angle), math.sin(angle)
        reach_x = math.sqrt((length * cosine) ** 2 + (breadth * sine) ** 2) + 0.5
        reach_y = math.sqrt((length * sine) ** 2 + (breadth * cosine) ** 2) + 0.5
        per_length, per_breadth = 1 / (length + 0.5), 1 / (breadth + 0.5)
        sharpness = (min(length, breadth) + 0.5) / 2
        left, right = max(int(x - reach_x), 0), min(int(x + reach_x) + 1, width)
        for row in range(max(int(y - reach_y), 0), min(int(y + reach_y) + 1, height)):
            down = row + 0.5 - y
            shade = grey * (1 - 0.2 * down / reach_y)
            for column in range(left, right):
                across = column + 0.5 - x
                along = (across * cosine + down * sine) * per_length
                aside = (down * cosine - across * sine) * per_breadth
                # Near the outline, (1 - r^2) / 2 times the radius is the distance from it.
                opacity = min(max((1 - along * along - aside * aside) * sharpness, 0.0), 1.0)
                pixel = uint64(row), uint64(column)
                canvas[pixel] += opacity * (shade - canvas[pixel])


@allocating_kernel
def resample(picture: np.ndarray, x: float, y: float, step: float, size: int) -> np.ndarray:
    """A (size, size) bilinear view of `picture` centred on (x, y), `step` source pixels apart. Edges extend outward."""
    height, width = picture.shape
    view = np.empty((size, size), np.float32)
    for row in range(size):
        down = min(max(y + (row + 0.5 - size / 2) * step - 0.5, 0.0), height - 1.0)
        top = min(int(down), height - 2)
        for column in range(size):
            across = min(max(x + (column + 0.5 - size / 2) * step - 0.5, 0.0), width - 1.0)
            left = min(int(across), width - 2)
            upper = picture[top, left] + (across - left) * (picture[top, left + 1] - picture[top, left])
            lower = picture[top + 1, left] + (across - left) * (picture[top + 1, left + 1] - picture[top + 1, left])
            view[row, column] = upper + (down - top) * (lower - upper)
    return view
