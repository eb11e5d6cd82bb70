"""Cars, in metres, facing +x."""

from typing import NamedTuple

import numpy as np

from salticid.stimuli.mesh import Mesh, join
from salticid.stimuli.objects.solids import (
    DARK,
    GLASS,
    PAINT,
    WHITE,
    box,
    ellipsoid,
    lathe,
    loft,
    points,
    skin,
    varied,
)


class Build(NamedTuple):
    """Proportions. The ends of the cabin and the roof are fractions of the half length, ahead of the middle."""

    half_length: float
    half_width: float
    waist_height: float
    cabin_height: float
    wheel_radius: float
    cabin_back: float
    roof_back: float
    roof_front: float
    cabin_front: float


BUILDS = {
    "saloon": Build(2.3, 0.88, 0.92, 0.52, 0.35, -0.70, -0.44, 0.14, 0.47),
    "hatchback": Build(1.9, 0.85, 0.92, 0.56, 0.34, -0.92, -0.68, 0.13, 0.54),
    "estate": Build(2.35, 0.88, 0.92, 0.54, 0.35, -0.94, -0.80, 0.14, 0.45),
    "off-roader": Build(2.2, 0.95, 1.2, 0.64, 0.45, -0.93, -0.85, 0.22, 0.42),
    "pickup": Build(2.6, 0.96, 1.15, 0.62, 0.43, -0.25, -0.20, 0.25, 0.47),
    "sports": Build(2.2, 0.93, 0.8, 0.42, 0.35, -0.80, -0.32, 0.03, 0.40),
    "van": Build(2.3, 0.94, 1.12, 0.75, 0.37, -0.94, -0.89, 0.38, 0.68),
    "city": Build(1.6, 0.8, 0.9, 0.6, 0.32, -0.85, -0.56, 0.14, 0.50),
}

# Half of the cabin's outline from above, as (along, across), and whether glass runs on from each point.
_CABIN = np.array([
    (1, 0, 1), (0.98, 0.5, 1), (0.93, 0.88, 0), (0.86, 0.99, 1), (0.5, 1, 1), (0.03, 1, 0), (-0.06, 1, 1),
    (-0.45, 1, 1), (-0.76, 0.99, 0), (-0.94, 0.84, 1), (-0.98, 0.5, 1), (-1, 0, 1),
])  # fmt: skip


def car(rng: np.random.Generator, number: int) -> Mesh:
    """A car of the build that is next in turn, with its own proportions and fittings."""
    name = list(BUILDS)[number % len(BUILDS)]
    build = Build(*varied(rng, BUILDS[name], 0.06))
    length, width, waist, _, radius, *_ = build
    axles = varied(rng, (-0.6 * length, 0.62 * length), 0.06)
    wheel = _wheel(rng, radius)
    parts = [_body(rng, build, axles), _cabin(rng, build), _fittings(rng, build)]
    parts += [wheel.moved((axle, radius, width - 0.1)).paired() for axle in axles]
    if name == "pickup":
        parts.append(box((-0.6 * length, waist - 0.03, 0), (0.3 * length, 0.04, 0.72 * width), 0.2))
    if name == "off-roader":
        parts.append(wheel.turned(yaw=-90).moved((-length - 0.05, 0.8 * waist, 0)))
    if name == "sports":
        parts.append(box((-0.9 * length, waist + 0.14, 0), (0.15, 0.02, 0.88 * width)))
        parts.append(box((-0.9 * length, waist, 0.5 * width), (0.06, 0.14, 0.02), DARK).paired())
    return join(parts)


def _body(rng: np.random.Generator, build: Build, axles: np.ndarray) -> Mesh:
    length, width, waist, _, radius, *_ = build
    along = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 72))
    x = length * along
    bluntness = rng.uniform(6, 14)
    taper = (1 - np.abs(along) ** bluntness) ** (2 / bluntness)
    bonnet = np.clip((along - build.cabin_front) / (1 - build.cabin_front), 0, 1)
    top = waist * (1 - rng.uniform(0.06, 0.22) * bonnet**2 - 0.08 * np.abs(along) ** 16)
    arches = (1.16 * radius) ** 2 - np.abs(x[:, None] - axles).min(axis=1) ** 2
    bottom = np.where(arches > 0, radius + np.sqrt(np.abs(arches)), 0.65 * radius + 0.08 * along**8)
    albedo = np.full((71, 24), PAINT)
    albedo[:, 10:14] = 0.25
    albedo[:, [9, 14]] = rng.choice([PAINT, 0.3])
    sections = points(x, np.minimum(bottom, top - 0.05), top, width * taper)
    return loft(sections, albedo, squareness=rng.uniform(4.5, 8), sides=24)


def _cabin(rng: np.random.Generator, build: Build) -> Mesh:
    along, across, _ = np.concatenate([_CABIN * (1, -1, 1), _CABIN[-2:0:-1]]).T
    glass = np.concatenate([_CABIN[:-1, 2], _CABIN[-2::-1, 2]])
    rise, lean, shrink = np.array(
        [(-0.3, 0, 1), (0.04, 0.04, 1), (0.48, 0.42, 1), (0.86, 0.9, 1), (0.96, 1, 0.96), (1.02, 1, 0.7), (1.04, 1, 0)]
    ).T[..., None]
    back = build.cabin_back + lean * (build.roof_back - build.cabin_back)
    front = build.cabin_front + lean * (build.roof_front - build.cabin_front)
    rings = points(
        build.half_length * ((front + back) / 2 + (front - back) / 2 * shrink * along),
        build.waist_height + build.cabin_height * rise,
        build.half_width * (0.9 - rng.uniform(0.1, 0.2) * lean) * shrink * across,
    )
    albedo = np.full((6, len(glass)), PAINT)
    albedo[1:3] = np.where(glass, GLASS * rng.uniform(0.8, 1.8), PAINT)
    return skin(rings, albedo)


def _wheel(rng: np.random.Generator, radius: float) -> Mesh:
    rim = rng.uniform(0.55, 0.7)
    profile = [(-0.35, 0), (-0.35, 0.9), (-0.25, 1), (0.25, 1), (0.36, 0.88), (0.36, rim)]
    profile += [(0.33, rim - 0.1), (0.33, 0.2), (0.38, 0)]
    albedo = np.full((8, 20), 1.5 * DARK)
    albedo[5:] = WHITE
    albedo[6, :: rng.choice([2, 4])] = rng.choice([DARK, 0.5])
    return lathe(profile, albedo, sides=20).scaled(radius).turned(yaw=-90)


def _fittings(rng: np.random.Generator, build: Build) -> Mesh:
    length, width, waist, _, radius, *_ = build
    bumper = rng.choice([0.2, PAINT, 0.8])
    middle = length * (build.cabin_back + build.cabin_front) / 2
    each_side = [
        ellipsoid((0.965 * length, 0.68 * waist, 0.6 * width), (0.1, 0.085, rng.uniform(0.11, 0.2)), 1.3),
        ellipsoid((-0.965 * length, 0.76 * waist, 0.62 * width), (0.09, 0.08, 0.18), 0.22),
        ellipsoid((build.cabin_front * length - 0.3, waist + 0.08, width + 0.04), (0.06, 0.06, 0.11), sides=8),
        box((middle + 0.2, 0.82 * waist, width - 0.02), (0.08, 0.018, 0.03), 0.2),
        box((middle, 0.6 * waist, width - 0.02), (0.01, 0.26 * waist, 0.022), 0.25),
    ]
    return join([
        join(each_side).paired(),
        box((0, 1.2 * radius, 0), (0.82 * length, 0.55 * radius, width - 0.25), DARK),
        box((length - 0.03, 0.64 * waist, 0), (0.04, rng.uniform(0.05, 0.11), 0.36 * width), DARK),
        *(ellipsoid((end * (length - 0.1), 1.1 * radius, 0), (0.18, 0.1, 0.9 * width), bumper) for end in (-1, 1)),
        box((-length, 0.62 * waist, 0), (0.02, 0.06, 0.24), WHITE),
    ])  # fmt: skip
