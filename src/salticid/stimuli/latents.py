"""The values that decide how an object looks in one picture, and how widely they vary."""

from typing import NamedTuple

import numpy as np

from salticid.errors import DataError


class Latents(NamedTuple):
    """One view of an object. The defaults are the view at no variation. Angles are in degrees."""

    x: float = 0
    """The centre's distance to the right of the picture's centre, in picture widths."""
    y: float = 0
    """The centre's distance above the picture's centre, in picture widths."""
    scale: float = 0.92
    """The diameter of the mesh's unit sphere, in picture widths."""
    yaw: float = 0
    """Rotation in depth about the object's vertical axis. Positive turns the near side to the right."""
    pitch: float = 15
    """Rotation in depth about the picture's horizontal axis. Positive shows the top."""
    roll: float = 0
    """Rotation in the picture's plane, anticlockwise."""
    light_azimuth: float = -15
    """The light's direction to the right of the viewer."""
    light_elevation: float = 35
    """The light's direction above the viewer."""
    brightness: float = 0.5
    """The mean grey of the object's pixels."""


REACH = Latents(
    x=0.2, y=0.2, scale=0.26, yaw=90, pitch=45, roll=90, light_azimuth=55, light_elevation=30, brightness=0.23
)
"""How far each value strays to either side of its default at high variation."""

VARIATIONS = {"none": 0, "low": 1 / 3, "medium": 2 / 3, "high": 1}
"""The fraction of that reach at each level."""


def reach_at(variation: str) -> np.ndarray:
    """How far each latent value strays at a named level of variation."""
    if variation not in VARIATIONS:
        raise DataError(f"the variation {variation!r} is not one of {', '.join(VARIATIONS)}")
    return VARIATIONS[variation] * np.array(REACH)


def random_view(rng: np.random.Generator, reach: np.ndarray) -> Latents:
    """Independent uniform values, except that brightness skips the middle half of its range, where objects hide."""
    shares = Latents(*rng.uniform(-1, 1, len(reach)))
    return displaced(reach * shares._replace(brightness=(shares.brightness + np.sign(shares.brightness)) / 2))


def displaced(offsets: np.ndarray, centre: Latents = Latents()) -> Latents:  # noqa: B008 (a tuple cannot change)
    """`centre` plus `offsets`, rounded so that the values written to a table are exactly those drawn."""
    return Latents(*np.round(np.add(centre, offsets), 4).tolist())
