import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import map_coordinates

from salticid.kernels.raster import SAMPLES, paint_ellipses, rasterize, resample

SIZE = 12
seeds = st.integers(0, 2**32 - 1)


def drawn(points, triangles, albedo, lighting):
    points = np.asfortranarray(points, np.float32)
    return rasterize(points, np.uint32(triangles), np.float32(albedo), np.float32(lighting), SIZE, SIZE)


def ray_cast(points, triangles, albedo, lighting):
    """Solve for where each sample's ray meets each triangle."""
    y, x = (np.mgrid[: SIZE * SAMPLES, : SIZE * SAMPLES] + 0.5) / SAMPLES
    nearest, shade = np.full(x.shape, -np.inf), np.zeros(x.shape)
    for corners, paint in zip(triangles, albedo, strict=True):
        matrix = np.vstack([points[corners, :2].T, np.ones(3)])
        if np.linalg.det(matrix) < 0:
            weights = np.stack([x, y, np.ones_like(x)], axis=-1) @ np.linalg.inv(matrix).T
            near = weights @ points[corners, 2]
            hit = (weights >= 0).all(axis=-1) & (near > nearest)
            nearest[hit], shade[hit] = near[hit], (weights @ (paint * lighting[corners]))[hit]
    return [each.reshape(SIZE, SAMPLES, SIZE, SAMPLES).mean(axis=(1, 3)) for each in (shade, nearest > -np.inf)]


@given(seeds)
def test_crossing_and_overhanging_triangles_match_ray_casting(seed):
    rng = np.random.default_rng(seed)
    scene = rng.uniform(-6, SIZE + 6, (24, 3)), np.arange(24).reshape(8, 3), rng.random((8, 3)), rng.random(24)
    shade, coverage = drawn(*scene)
    expected_shade, expected_coverage = ray_cast(*scene)
    np.testing.assert_allclose(coverage, expected_coverage, atol=1e-6)
    np.testing.assert_allclose(shade * coverage, expected_shade, atol=5e-4)


@given(st.integers(1, 2 * SIZE - 1), st.integers(1, 2 * SIZE - 1))
def test_edges_that_run_through_samples_leave_no_cracks(x, y):
    points = [(0, 0, 0), (0, SIZE, 0), (SIZE, SIZE, 0), (SIZE, 0, 0), (x / 2, y / 2, 0)]
    _, coverage = drawn(points, [(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4)], np.ones((4, 3)), np.ones(5))
    assert (coverage == 1).all()


def test_a_black_surface_still_covers_its_pixels():
    shade, coverage = drawn([(-1, -1, 0), (-1, 99, 0), (99, -1, 0)], [(0, 1, 2)], np.zeros((1, 3)), np.ones(3))
    assert (coverage == 1).all()
    assert not shade.any()


@given(st.floats(0, np.pi))
def test_an_ellipse_has_its_area_and_orientation(angle):
    canvas = np.ones((80, 80), np.float32)
    paint_ellipses(canvas, np.array([[40, 40, 30, 12, angle, 0]], float))
    ink = (1 - canvas).ravel()
    assert ink.sum() == pytest.approx(np.pi * 30 * 12, rel=0.06)
    _, axes = np.linalg.eigh(np.cov(np.mgrid[:80, :80].reshape(2, -1), aweights=ink))
    assert abs(axes[:, 1] @ (np.sin(angle), np.cos(angle))) > 0.9999


@given(st.floats(-5, 25), st.floats(-5, 25), st.floats(0.3, 2))
def test_resampling_matches_scipy(x, y, step):
    picture = np.random.default_rng(0).random((17, 21), np.float32)
    down, across = (np.mgrid[:8, :8] - 3.5) * step - 0.5
    expected = map_coordinates(picture, [y + down, x + across], order=1, mode="nearest")
    np.testing.assert_allclose(resample(picture, x, y, step, 8), expected, atol=1e-6)
