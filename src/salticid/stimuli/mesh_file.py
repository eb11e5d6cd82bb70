"""Reading a user's 3D model."""

from pathlib import Path

import numpy as np

from salticid.errors import DataError, MissingExtraError
from salticid.stimuli.mesh import Mesh, join

MESH_SUFFIXES = frozenset({".glb", ".obj", ".ply"})
MAX_BYTES = 100_000_000
CREASE_DEGREES = 40


def read_mesh(path: str | Path) -> Mesh:
    """The shape in an OBJ, GLB or PLY file, in uniform grey and fitted to the unit sphere."""
    try:
        import trimesh
    except ImportError:
        raise MissingExtraError("Reading meshes", "meshes") from None
    path = Path(path)
    if path.suffix.lower() not in MESH_SUFFIXES:
        raise DataError(f"{path}: a mesh must be an OBJ, GLB or PLY file")
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise ValueError(f"{size:,} bytes is over the limit of {MAX_BYTES:,}")
        loaded = trimesh.load_mesh(path, process=False, skip_materials=True)
        if not np.isfinite(loaded.vertices).all():
            raise ValueError("some of its coordinates are not finite")
        if not len(loaded.faces) or not np.ptp(loaded.triangles, axis=1).any():
            raise ValueError("it holds no surface")
        # Welding has an absolute tolerance, so it follows scaling. Files repeat vertices at the seams of textures.
        corners = loaded.triangles.reshape(-1, 3)
        shape = Mesh(corners, np.arange(len(corners)).reshape(-1, 3), np.ones(loaded.faces.shape)).normalized()
        welded = trimesh.Trimesh(shape.vertices, shape.triangles)
        creased = trimesh.graph.smooth_shade(welded, np.radians(CREASE_DEGREES), facet_minarea=None)
    except Exception as error:  # trimesh reports damage by many types of exception.
        raise DataError(f"{path}: cannot be read as a mesh: {getattr(error, 'strerror', None) or error}") from None
    surface = Mesh(np.asarray(creased.vertices), np.asarray(creased.faces), np.ones(creased.faces.shape))
    # Files hold open sheets and triangles wound either way, so both sides are drawn.
    return join([surface, surface.inverted()]).normalized()
