"""Triangle meshes. x is to the right, y is up and z is toward the viewer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Mesh:
    """A surface that is shaded smoothly wherever its triangles share vertices."""

    vertices: np.ndarray
    """(vertices, 3) positions."""
    triangles: np.ndarray
    """(triangles, 3) indices of vertices, anticlockwise from outside. The inside is never drawn."""
    albedo: np.ndarray
    """(triangles, 3) reflectances at the corners."""

    @cached_property
    def normals(self) -> np.ndarray:
        """(3, vertices) unit normals: the area-weighted mean over the triangles at each vertex."""
        a, b, c = self.vertices.take(self.triangles.T, axis=0)
        corners = self.triangles.T.ravel()
        sums = np.array(
            [np.bincount(corners, np.tile(axis, 3), len(self.vertices)) for axis in np.cross(b - a, c - a).T]
        )
        return (sums / np.maximum(np.linalg.norm(sums, axis=0), 1e-30)).astype(np.float32)

    def moved(self, offset: ArrayLike) -> "Mesh":
        return replace(self, vertices=self.vertices + np.asarray(offset))

    def scaled(self, factors: ArrayLike) -> "Mesh":
        """Stretched along the axes. A reflection keeps the outside out."""
        factors = np.broadcast_to(factors, 3)
        stretched = replace(self, vertices=self.vertices * factors)
        return stretched.inverted() if factors.prod() < 0 else stretched

    def inverted(self) -> "Mesh":
        """Turned inside out."""
        return Mesh(self.vertices, self.triangles[:, ::-1], self.albedo[:, ::-1])

    def turned(self, yaw: float = 0, pitch: float = 0, roll: float = 0) -> "Mesh":
        return replace(self, vertices=self.vertices @ rotation(yaw, pitch, roll).T)

    def paired(self) -> "Mesh":
        """This mesh and its mirror image in the plane z = 0."""
        return join([self, self.scaled((1, 1, -1))])

    def normalized(self, radius: float = 1) -> "Mesh":
        """Centred on its bounding box and scaled to fit a sphere, in the types that the rasterizer takes."""
        centred = self.vertices - (self.vertices.min(axis=0) + self.vertices.max(axis=0)) / 2
        return Mesh(
            np.ascontiguousarray(radius * centred / np.linalg.norm(centred, axis=1).max(), np.float32),
            np.ascontiguousarray(self.triangles, np.uint32),
            np.ascontiguousarray(self.albedo, np.float32),
        )


def join(parts: Iterable[Mesh]) -> Mesh:
    """One mesh that holds all the parts."""
    parts = list(parts)
    starts = np.cumsum([0] + [len(part.vertices) for part in parts[:-1]])
    return Mesh(
        np.concatenate([part.vertices for part in parts]),
        np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
        np.concatenate([part.albedo for part in parts]),
    )


def rotation(yaw: float, pitch: float, roll: float) -> np.ndarray:
    """The matrix that turns by `yaw` about y, then `pitch` about x, then `roll` about z, in right-handed degrees.

    Positive angles turn the near side to the right, bring the top nearer, and turn the picture anticlockwise.
    """
    angles = np.radians([yaw, pitch, roll])
    (cos_yaw, cos_pitch, cos_roll), (sin_yaw, sin_pitch, sin_roll) = np.cos(angles), np.sin(angles)
    about_y = np.array([[cos_yaw, 0, sin_yaw], [0, 1, 0], [-sin_yaw, 0, cos_yaw]])
    about_x = np.array([[1, 0, 0], [0, cos_pitch, -sin_pitch], [0, sin_pitch, cos_pitch]])
    about_z = np.array([[cos_roll, -sin_roll, 0], [sin_roll, cos_roll, 0], [0, 0, 1]])
    return about_z @ about_x @ about_y
