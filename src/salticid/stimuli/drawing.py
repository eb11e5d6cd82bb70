"""Drawing one lit object over a picture, in orthographic projection."""

import numpy as np

from salticid.kernels.raster import rasterize
from salticid.stimuli.latents import Latents
from salticid.stimuli.mesh import Mesh, rotation

AMBIENT, DIFFUSE, SPECULAR, SHININESS = 0.22, 0.78, 0.5, 16


def draw(canvas: np.ndarray, mesh: Mesh, latents: Latents) -> None:
    """Draw a normalized mesh over a square float32 `canvas` of greys in [0, 1], in place."""
    size = len(canvas)
    turn = rotation(latents.yaw, latents.pitch, latents.roll)
    to_pixels = (turn * [[1], [-1], [1]] * latents.scale * size / 2).astype(np.float32)
    points = to_pixels @ mesh.vertices.T
    points[0] += size * (0.5 + latents.x)
    points[1] += size * (0.5 - latents.y)
    left, top = np.clip(np.floor(points[:2].min(axis=1)), 0, size).astype(int)
    right, bottom = np.clip(np.ceil(points[:2].max(axis=1)), 0, size).astype(int)
    points[0] -= int(left)
    points[1] -= int(top)
    lighting = _lighting(mesh.normals, turn, latents)
    shade, coverage = rasterize(points.T, mesh.triangles, mesh.albedo, lighting, bottom - top, right - left)
    if coverage.any():
        window = canvas[top:bottom, left:right]
        window += coverage * (_exposed(shade, coverage, latents.brightness) - window)


def to_bytes(canvas: np.ndarray) -> np.ndarray:
    """Greys in [0, 1] as the nearest 8-bit values."""
    return (canvas * 255 + 0.5).astype(np.uint8)


def _lighting(normals: np.ndarray, turn: np.ndarray, latents: Latents) -> np.ndarray:
    """The Blinn-Phong light at each vertex."""
    azimuth, elevation = np.radians([latents.light_azimuth, latents.light_elevation])
    light = np.array([np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)])
    viewer = np.array([0, 0, 1])
    halfway = (light + viewer) / np.linalg.norm(light + viewer)
    cosines = (np.array([light, halfway, viewer]) @ turn).astype(np.float32) @ normals
    to_light, to_halfway, to_viewer = np.maximum(cosines, 0)
    # Ambient light comes partly from the viewer, so that shape still shows on the unlit side. The floor under the
    # highlight keeps its power out of the slow subnormal range.
    return AMBIENT * (0.5 + 0.5 * to_viewer) + DIFFUSE * to_light + SPECULAR * np.maximum(to_halfway, 0.1) ** SHININESS


def _exposed(shade: np.ndarray, coverage: np.ndarray, brightness: float) -> np.ndarray:
    """`shade` through a film's response, 1 - exp(-gain * shade), with the gain that makes its mean `brightness`.

    An object's mean grey then tells nothing of its paint, its pose or its class.
    """
    weights = coverage.ravel() / coverage.sum()
    weighted = weights * shade.ravel()
    # The response is concave, so this first guess is low and Newton's method climbs steadily from it.
    gain = float(-np.log1p(-brightness) / weighted.sum())
    for _ in range(3):
        unexposed = np.exp(-gain * shade.ravel())
        gain += float((brightness - 1 + weights @ unexposed) / (weighted @ unexposed))
    return 1 - np.exp(-gain * shade)
