"""Generated backgrounds with the statistics of natural scenes. Each takes a generator and a size in pixels."""

from functools import lru_cache

import numpy as np
from scipy import fft

from salticid.kernels.raster import paint_ellipses


def landscape(rng: np.random.Generator, size: int) -> np.ndarray:
    """Clouds, ranges of hills, a plain strewn with stones and grass, and trees."""
    texture = _pink_noise(rng, size, 1.1)
    down = np.linspace(0, 1, size, dtype=np.float32)[:, None]
    horizon = rng.uniform(0.3, 0.7)
    canvas = rng.uniform(0.6, 0.8) + 0.15 * down + 0.05 * texture[::-1]
    for rise, grey in ((0.22, 0.58), (0.1, 0.42), (0, rng.uniform(0.35, 0.6))):
        ridge = np.cumsum(rng.standard_normal(size, np.float32)) / size**0.5
        skyline = horizon - rise * rng.uniform(0.3, 1.3) + (0.03 + 0.6 * rise) * (ridge - ridge.mean())
        top = max(int(skyline.min() * size) - 1, 0)
        land = grey + (0.075 - 0.15 * rise) * texture[top:]
        canvas[top:] += np.clip((down[top:] - skyline) * size, 0, 1) * (land - canvas[top:])

    nearness = np.sort(rng.random(500) ** 1.5)
    length = (0.003 + 0.02 * nearness) * rng.lognormal(0, 0.5, 500)
    grass = rng.random(500) < rng.random()
    litter = np.column_stack([
        rng.random(500),
        horizon + 0.02 + (1 - horizon) * nearness,
        length * np.where(grass, 1.5, 1),
        length * np.where(grass, 0.1, 0.45),
        rng.normal(np.pi / 2 * grass, 0.25),
        rng.uniform(0.15, 0.75, 500),
    ])  # fmt: skip
    trees = [_tree(rng, horizon, nearness) for nearness in np.sort(rng.random(rng.integers(1, 7)) ** 2)]
    _paint(canvas, np.concatenate([litter, *trees]))
    return canvas


def dead_leaves(rng: np.random.Generator, size: int) -> np.ndarray:
    """Overlapping leaves whose radii have density 1 / r^3, which makes the picture look alike at every scale."""
    count, smallest, largest = 1500, 0.011, 0.2
    radii = rng.uniform(largest**-2, smallest**-2, count) ** -0.5
    x, y = rng.uniform(-0.05, 1.05, (2, count))
    angles = rng.normal(rng.uniform(0, np.pi), rng.uniform(0.3, 2), count)
    slenderness = rng.uniform(1.1, 1.9)
    texture = _pink_noise(rng, size, 1.2)
    canvas = 0.4 + 0.1 * texture.T.copy()
    _paint(
        canvas, np.column_stack([x, y, radii * slenderness, radii / slenderness, angles, rng.uniform(0.2, 0.8, count)])
    )
    return canvas + 0.08 * texture


def fractal(rng: np.random.Generator, size: int) -> np.ndarray:
    """1/f noise, like cloud, partly folded into creases, like rock."""
    noise = _pink_noise(rng, size, rng.choice([1.0, 1.2, 1.4]))
    return noise + rng.choice([-0.6, 0, 0.6, 3]).item() * np.abs(noise - rng.normal(0, 0.5))


def _tree(rng: np.random.Generator, horizon: float, nearness: float) -> np.ndarray:
    x, foot = rng.random(), horizon + 0.02 + 0.8 * (1 - horizon) * nearness
    height = (0.12 + 0.5 * nearness) * rng.uniform(0.7, 1.3)
    count = 140
    up, angles = rng.random(count), rng.uniform(0, np.pi, count)
    spread = 0.22 * (1 - up) if rng.random() < 0.4 else 0.7 * np.sqrt(up * (1 - up))
    radii = height * rng.uniform(0.025, 0.06, count)
    greys = rng.uniform(0.15, 0.4) * rng.uniform(0.5, 1.3, count) + 0.15 * up
    leaves = [x + height * spread * rng.uniform(-1, 1, count), foot - height * (0.28 + 0.72 * up), radii, radii / 2]
    trunk = (x, foot - 0.3 * height, 0.33 * height, 0.025 * height, np.pi / 2, 0.18)
    return np.vstack([trunk, np.column_stack([*leaves, angles, greys])])


def _paint(canvas: np.ndarray, ellipses: np.ndarray) -> None:
    """Paint ellipses whose positions and sizes are in picture widths."""
    ellipses[:, :4] *= len(canvas)
    paint_ellipses(canvas, ellipses)


def _pink_noise(rng: np.random.Generator, size: int, slope: float) -> np.ndarray:
    """Noise of zero mean and about unit variance, whose amplitude spectrum falls as 1 / f^slope."""
    amplitudes = _amplitudes(size, slope)
    coefficients = (rng.random((size, 2 * amplitudes.shape[1]), np.float32) - 0.5).view(np.complex64)
    return fft.irfft2(coefficients * amplitudes, (size, size), norm="forward")


@lru_cache(16)
def _amplitudes(size: int, slope: float) -> np.ndarray:
    cycles = size * np.hypot(fft.fftfreq(size)[:, None], fft.rfftfreq(size))
    # The floor keeps the longest waves from swamping the rest.
    amplitudes = np.maximum(cycles, 2) ** -slope * (cycles > 0)
    # Each coefficient has variance 1/6, and appears twice in the full spectrum.
    return (amplitudes * np.sqrt(3 / np.sum(amplitudes**2))).astype(np.float32)
