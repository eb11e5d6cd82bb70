"""Four-legged animals facing +x. The trunk runs from x = -0.5 to 0.5 along y = 0."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from salticid.stimuli.mesh import Mesh, join
from salticid.stimuli.objects.solids import DARK, ellipsoid, rod, tube, varied


class Build(NamedTuple):
    """Proportions. Angles are degrees above the horizontal; thicknesses are radii."""

    girth: float
    leg_length: float
    leg_thickness: float
    neck_length: float
    neck_angle: float
    neck_thickness: float
    head_length: float
    head_angle: float
    skull_thickness: float
    muzzle_thickness: float
    ear_length: float
    tail_length: float
    tail_angle: float
    tail_thickness: float


BUILDS = {
    "horse": Build(0.28, 1.0, 0.05, 0.62, 52, 0.12, 0.4, -42, 0.125, 0.07, 0.13, 0.75, -62, 0.075),
    "elephant": Build(0.47, 0.98, 0.14, 0.36, 30, 0.3, 0.2, -50, 0.32, 0.19, 0, 0.6, -75, 0.025),
    "dog": Build(0.24, 0.75, 0.052, 0.4, 52, 0.13, 0.33, -8, 0.165, 0.07, 0.2, 0.5, 55, 0.045),
    "giraffe": Build(0.3, 1.45, 0.052, 1.5, 64, 0.08, 0.36, -22, 0.115, 0.06, 0.16, 0.7, -72, 0.025),
    "cow": Build(0.36, 0.82, 0.065, 0.4, 24, 0.18, 0.33, -38, 0.17, 0.11, 0.14, 0.7, -78, 0.025),
    "deer": Build(0.24, 1.0, 0.036, 0.55, 60, 0.09, 0.28, -18, 0.11, 0.05, 0.19, 0.18, 20, 0.05),
    "camel": Build(0.3, 1.2, 0.052, 0.95, 42, 0.09, 0.32, -6, 0.115, 0.075, 0.08, 0.5, -72, 0.03),
    "cat": Build(0.21, 0.62, 0.055, 0.3, 42, 0.13, 0.1, -15, 0.19, 0.1, 0.16, 0.9, 62, 0.045),
    "pig": Build(0.38, 0.6, 0.065, 0.26, 6, 0.27, 0.32, -16, 0.26, 0.1, 0.17, 0.22, 40, 0.02),
    "zebra": Build(0.29, 0.9, 0.052, 0.55, 46, 0.13, 0.38, -45, 0.13, 0.075, 0.15, 0.6, -68, 0.04),
}


def animal(rng: np.random.Generator, number: int) -> Mesh:
    """An animal of the species that is next in turn, with its own proportions, stride and coat."""
    species = list(BUILDS)[number % len(BUILDS)]
    build = Build(*varied(rng, BUILDS[species], 0.12))
    girth = build.girth
    trunk = [(-0.42, 0.02, 0, 0.85 * girth), (-0.28, 0.01, 0, 1.02 * girth), (0, -0.02, 0, 0.96 * girth)]
    trunk += [(0.26, -0.01, 0, 1.08 * girth), (0.42, 0.02, 0, 0.85 * girth)]
    base = np.array([0.38, 0.15 * girth, 0])
    poll = base + build.neck_length * _heading(build.neck_angle)
    bend = (base + poll) / 2 + ((0.25, -0.3, 0) if species == "camel" else (-0.02, 0.02, 0))
    neck = np.array([(*base, 0.75 * girth), (*bend, 1.15 * build.neck_thickness), (*poll, build.neck_thickness)])
    parts = [tube(trunk, sides=28, smoothing=3).scaled((1, 1, 0.88)), tube(neck, sides=16, smoothing=4), _tail(build)]
    parts += [_leg(rng, build, hind, side) for hind in (False, True) for side in (-1, 1)]
    if species == "camel":
        parts += [ellipsoid((x, 0.7 * girth, 0), (0.22, 0.3, 0.18)) for x in ((-0.22, 0.2), (0,))[rng.integers(2)]]
    if species in ("horse", "zebra", "giraffe"):
        crest = neck[:, :3] + 0.85 * neck[:, 3:] * _heading(build.neck_angle + 90)
        parts.append(tube(np.column_stack([crest, (0.04, 0.075, 0.06)]), 0.18).scaled((1, 1, 0.5)))
    head = _head(species, build).turned(roll=build.head_angle).turned(yaw=rng.uniform(-25, 25)).moved(poll)
    return join([_coated(rng, species, join(parts)), head])


def _leg(rng: np.random.Generator, build: Build, hind: bool, side: int) -> Mesh:
    girth, length, thickness = build[:3]
    x, z = (-0.4 if hind else 0.36), side * 0.48 * girth
    joints = (0, 0.07, -0.12, -0.06, -0.05) if hind else (0, -0.02, 0.03, 0, 0.01)
    drops = np.array([0, 0.34, 0.62, 0.8, 1]) * length
    radii = (
        max(0.56 * girth, thickness),
        (1.9 if hind else 1.5) * thickness**1.2 + 0.05,
        thickness,
        0.9 * thickness,
        thickness,
    )
    path = np.column_stack([x + np.array(joints) + rng.uniform(-0.22, 0.22) * drops, -drops, np.full(5, z), radii])
    foot = ellipsoid(path[-1, :3] + (0.02, -0.02, 0), (1.35 * thickness, 0.05, 1.15 * thickness), 0.3, sides=8)
    return join([tube(path), foot])


def _tail(build: Build) -> Mesh:
    root = np.array([-0.42 - 0.55 * build.girth, 0.5 * build.girth, 0])
    middle = root + build.tail_length * 0.4 * _heading(180 - 0.25 * build.tail_angle)
    tip = middle + build.tail_length * 0.75 * _heading(180 - 1.35 * build.tail_angle)
    return tube(np.column_stack([(root, middle, tip), build.tail_thickness * np.array([0.8, 1.2, 0.7])]), 0.4, sides=8)


def _head(species: str, build: Build) -> Mesh:
    """A head along +x with the middle of the skull at the origin."""
    length, skull, muzzle, ear = build.head_length, build.skull_thickness, build.muzzle_thickness, build.ear_length
    jaw = [(0, 0, 0, 0.9 * skull), (0.3 * length, -0.1 * skull, 0, 0.95 * skull)]
    jaw += [(0.6 * length, -0.25 * skull, 0, 1.1 * muzzle), (length, -0.25 * skull, 0, muzzle)]
    parts = [ellipsoid((0, 0, 0), (1.1 * skull, skull, skull), sides=16), tube(jaw, sides=12)]
    parts.append(ellipsoid((0.55 * skull, 0.4 * skull, 0.72 * skull), 0.018 + 0.06 * skull, DARK, sides=8).paired())
    if species != "elephant":
        parts.append(ellipsoid((length + 0.6 * muzzle, -0.15 * skull, 0), 0.5 * muzzle, 0.15, sides=8))
        ear_path = [(-0.2 * skull, 0.7 * skull, 0.5 * skull, 0.3 * skull)]
        ear_path += [(-0.35 * skull, 0.8 * skull + 0.5 * ear, 0.7 * skull, 0.34 * skull)]
        ear_path += [(-0.4 * skull, 0.8 * skull + ear, 0.85 * skull, 0.008)]
        parts.append(tube(ear_path, 0.42, sides=8).paired())
    if species in _ORNAMENTS:
        parts.append(_ORNAMENTS[species]())
    return join(parts)


def _trunk_tusks_and_ears() -> Mesh:
    trunk = tube([(0.15, 0.04, 0, 0.18), (0.5, 0.1, 0, 0.11), (0.85, -0.15, 0, 0.075), (1.1, -0.05, 0, 0.05)])
    tusk = tube([(0.25, -0.12, 0.14, 0.04), (0.52, -0.04, 0.2, 0.035), (0.62, 0.24, 0.2, 0.01)], 1.3, sides=8)
    ear = ellipsoid((-0.2, -0.06, 0), (0.25, 0.36, 0.03), 0.46, sides=16).turned(yaw=35).moved((0, 0, 0.29))
    return join([trunk, join([tusk, ear.turned(roll=50)]).paired()])


def _antlers() -> Mesh:
    beam = tube([(0, 0.08, 0.04, 0.022), (-0.2, 0.3, 0.2, 0.02), (-0.1, 0.6, 0.24, 0.01)], 0.3, sides=6)
    roots = np.array([(-0.06, 0.15, 0.09), (-0.14, 0.3, 0.17), (-0.14, 0.44, 0.21)])
    return join([beam, *(rod(root, root + np.array([0.17, 0.12, 0]), 0.013, 0.3) for root in roots)]).paired()


def _horns() -> Mesh:
    return tube([(0, 0.12, 0.08, 0.035), (0, 0.17, 0.26, 0.03), (0.02, 0.34, 0.26, 0.008)], 1.2, sides=8).paired()


def _ossicones() -> Mesh:
    return rod((0, 0.08, 0.04), (-0.05, 0.26, 0.05), 0.02, 0.25).paired()


_ORNAMENTS: dict[str, Callable[[], Mesh]] = {
    "elephant": _trunk_tusks_and_ears,
    "deer": _antlers,
    "cow": _horns,
    "giraffe": _ossicones,
}


def _coated(rng: np.random.Generator, species: str, body: Mesh) -> Mesh:
    if species == "zebra":
        x, y, _ = body.vertices.T
        pattern = np.sin(rng.uniform(30, 38) * np.where(y > -0.3, x + 0.6 * x * y, y))
    else:
        frequency = 12 if species == "giraffe" else 4.5
        pattern = np.sin(body.vertices @ rng.normal(0, frequency, (3, 8)) + rng.uniform(0, 7, 8)).sum(axis=1) / 2
    contrast = {"zebra": 0.7, "cow": 0.7, "giraffe": 0.45, "dog": 0.2, "cat": 0.2}.get(species, 0.04)
    return replace(body, albedo=body.albedo * (1 + contrast * np.tanh(4 * pattern))[body.triangles])


def _heading(degrees: float) -> np.ndarray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
