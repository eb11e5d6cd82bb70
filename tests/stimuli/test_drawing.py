import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation

from salticid.stimuli.drawing import AMBIENT, DIFFUSE, SHININESS, SPECULAR, draw
from salticid.stimuli.latents import Latents, random_view, reach_at
from salticid.stimuli.mesh import join, rotation
from salticid.stimuli.objects import KINDS, build
from salticid.stimuli.objects.solids import box, ellipsoid

angles = st.floats(-90, 90)
kinds = st.sampled_from(list(KINDS))
numbers = st.integers(0, 10**9)


def over(grey, mesh, latents, size=100):
    canvas = np.full((size, size), grey, np.float32)
    draw(canvas, mesh, latents)
    return canvas


def coverage(mesh, latents, size=100):
    return 1 - (over(1, mesh, latents, size) - over(0, mesh, latents, size))


def high_view(seed):
    return random_view(np.random.default_rng(seed), reach_at("high"))


@given(angles, angles, angles)
def test_rotation_matches_scipy(yaw, pitch, roll):
    expected = Rotation.from_euler("yxz", [yaw, pitch, roll], degrees=True).as_matrix()
    np.testing.assert_allclose(rotation(yaw, pitch, roll), expected, atol=1e-12)


def test_a_turned_sphere_is_shaded_as_the_equations_say():
    latents = Latents(0.1, -0.05, 0.7, 40, -20, 70, light_azimuth=50, light_elevation=20, brightness=0.4)
    down, across = (np.mgrid[:200, :200] + 0.5) / 200
    x, y = (across - 0.6) / 0.35, (0.55 - down) / 0.35
    inside = np.hypot(x, y) < 1
    normals = np.stack([x[inside], y[inside], np.sqrt(1 - x[inside] ** 2 - y[inside] ** 2)], axis=1)
    light = Rotation.from_euler("xy", [-20, 50], degrees=True).apply([0, 0, 1])
    halfway = light + np.array([0, 0, 1])
    shade = AMBIENT * (1 + normals[:, 2]) / 2 + DIFFUSE * np.maximum(normals @ light, 0)
    shade += SPECULAR * np.maximum(normals @ halfway / np.linalg.norm(halfway), 0) ** SHININESS
    gain = brentq(lambda gain: np.mean(1 - np.exp(-gain * shade)) - 0.4, 0, 100)
    picture = over(0, ellipsoid(0, 1, sides=128).normalized(), latents, 200)
    errors = np.abs(picture[inside] - (1 - np.exp(-gain * shade)))
    assert errors[normals[:, 2] > 0.25].max() < 0.02
    assert not picture[np.hypot(x, y) > 1.02].any()


@given(angles, angles, angles)
def test_a_box_covers_its_projected_area(yaw, pitch, roll):
    sides = np.array([3, 2, 1]) / np.sqrt(14) * 80
    facing = np.abs(Rotation.from_euler("yx", [yaw, pitch], degrees=True).as_matrix()[2])
    covered = coverage(box(0, (3, 2, 1)).normalized(), Latents(scale=0.8, yaw=yaw, pitch=pitch, roll=roll))
    assert covered.sum() == pytest.approx(facing @ (sides.prod() / sides), rel=0.025)


def test_an_object_outside_the_frame_draws_nothing():
    assert not over(0, build("car", 0), Latents(x=2)).any()


@given(kinds, numbers)
def test_an_objects_mean_grey_is_its_brightness_whatever_its_class(kind, number):
    mesh, latents = build(kind, number), high_view(number)
    assert over(0, mesh, latents).sum() / coverage(mesh, latents).sum() == pytest.approx(latents.brightness, abs=0.002)


@given(kinds, numbers)
def test_most_of_an_object_is_in_the_frame(kind, number):
    mesh, latents = build(kind, number), high_view(number)
    whole = coverage(mesh, latents._replace(x=0, y=0, scale=latents.scale / 2), 200)
    assert coverage(mesh, latents).sum() > 0.7 * whole.sum()


def test_vehicles_and_animals_cover_the_same_area_on_average():
    areas = [
        np.mean([coverage(build(kind, number), high_view(number), 32).mean() for number in range(60)])
        for kind in ("car", "plane", "boat", "animal")
    ]
    assert max(areas) < 1.2 * min(areas)


@pytest.mark.parametrize("kind", KINDS)
def test_no_part_is_inside_out(kind):
    for number in range(10):
        mesh, latents = build(kind, number).normalized(), high_view(number)
        two_sided = join([mesh, mesh.inverted()]).normalized()
        differs = np.abs(over(0, mesh, latents) - over(0, two_sided, latents)) > 0.05
        assert differs.sum() < 0.01 * coverage(mesh, latents).sum(), number


@pytest.mark.parametrize("kind", KINDS)
def test_every_exemplar_looks_different(kind):
    pictures = np.array([over(0, build(kind, number), Latents(), 100).ravel() for number in range(30)])
    differing_pixels = (np.abs(pictures[:, None] - pictures) > 0.1).sum(axis=-1)
    assert differing_pixels[np.triu_indices(30, 1)].min() > 10
