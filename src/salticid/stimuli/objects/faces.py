"""Human heads facing +z, about two units from chin to crown, with the eyes near y = 0."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from salticid.stimuli.mesh import Mesh, join
from salticid.stimuli.objects.solids import DARK, PAINT, ellipsoid, lathe, points, rounded, skin, varied


class Features(NamedTuple):
    """What sets one face apart. Drops are distances below the eyes; widths are from the midline."""

    eye_spacing: float = 0.29
    eye_width: float = 0.135
    eye_opening: float = 0.052
    brow_height: float = 0.17
    brow_thickness: float = 0.034
    nose_drop: float = 0.36
    nose_width: float = 0.1
    nose_projection: float = 0.23
    lip_height: float = 0.25
    mouth_width: float = 0.23
    lip_thickness: float = 0.052
    cheek: float = 0.05
    chin: float = 0.07


# Level sections of the head from under the chin to the crown: height, half width, front and back.
_SECTIONS = np.array([
    (-1.04, 0, 0.45, 0.45), (-1.04, 0.2, 0.7, 0.15), (-0.8, 0.5, 0.78, -0.3), (-0.4, 0.66, 0.8, -0.66),
    (0.05, 0.72, 0.76, -0.92), (0.5, 0.74, 0.78, -0.95), (0.88, 0.52, 0.52, -0.72), (1.02, 0.2, 0.14, -0.34),
    (1.02, 0, -0.1, -0.1),
])  # fmt: skip

# The height at which hair begins, at angles in radians from the nose to the nape: short, fringed, receding and bobbed.
_HAIRLINE_ANGLES = (0, 0.4, 0.8, 1.2, 1.5, 1.85, 2.3, np.pi)
_HAIRLINES = (
    (0.6, 0.6, 0.56, 0.2, 0.12, 0.1, -0.4, -0.5),
    (0.38, 0.38, 0.36, 0.1, 0.05, 0.05, -0.5, -0.55),
    (0.7, 0.8, 0.78, 0.3, 0.15, 0.1, -0.35, -0.45),
    (0.68, 0.56, 0.3, -0.4, -0.65, -0.7, -0.7, -0.7),
)


def face(rng: np.random.Generator, number: int) -> Mesh:
    """A head with its own skull, features and hair."""
    features = Features(*varied(rng, Features(), 0.22))
    sections = _SECTIONS.copy()
    sections[:, 1] *= np.interp(
        sections[:, 0], (-1, -0.3, 0.5), (rng.uniform(0.8, 1.4), rng.uniform(0.94, 1.06), rng.uniform(0.95, 1.05))
    )
    curve = rounded(sections, 3)
    # Rings and sides crowd together where the features are.
    rows = np.interp(np.linspace(0, 1, 90), (0, 0.12, 0.82, 1), (0, 0.27, 0.6, 1)) * (len(curve) - 1)
    y, half_width, front, back = (np.interp(rows, np.arange(len(curve)), column)[:, None] for column in curve.T)
    turn = np.linspace(-1, 1, 76, endpoint=False)
    angle = np.pi * (0.36 * turn + 0.64 * turn**5)
    x = half_width * np.sin(angle)
    z = (front + back) / 2 + (front - back) / 2 * np.sign(np.cos(angle)) * np.abs(np.cos(angle)) ** 0.8
    frontal = np.clip(3 * np.cos(angle), 0, 1)

    hairline = np.interp(np.abs(angle), _HAIRLINE_ANGLES, _HAIRLINES[number % len(_HAIRLINES)])
    hairline += frontal * (rng.uniform(-0.06, 0.08) + rng.uniform(-0.14, 0.14) * np.sin(angle))
    hair = _step((y - hairline) / 0.05)
    strands = rng.uniform(0.8, 1.2, len(angle))
    rings = points(x, y, z + frontal * _relief(features, np.abs(x), y))
    rings *= 1 + (_step((y - hairline - 0.1) / 0.16) * rng.uniform(0.03, 0.17))[..., None]
    albedo = PAINT + frontal * (_colouring(rng, features, np.abs(x), y) - PAINT)
    albedo += hair * (rng.uniform(0.1, 0.3) * strands - albedo)
    skull = skin(rings)
    skull = replace(skull, albedo=albedo.ravel()[skull.triangles])

    ear = join([ellipsoid(0, (0.045, 0.2, 0.12), 0.55), ellipsoid((0.025, -0.01, 0.02), (0.03, 0.11, 0.06), 0.3)])
    ear = (
        ear.scaled(varied(rng, (1, 1, 1)))
        .turned(yaw=-25)
        .moved((np.interp(-0.14, y[:, 0], half_width[:, 0]) + 0.04, -0.14, -0.06))
    )
    neck = lathe(rounded([(-1.28, 0), (-1.28, 0.56), (-1.05, 0.42), (-0.6, 0.46), (-0.2, 0.6)]), 0.5, sides=20)
    neck = neck.turned(roll=90).moved((0, 0, -0.08))
    head = join([skull, ear, ear.scaled((-1, 1, 1)), neck])
    return head.scaled(varied(rng, (1, 1, 1), 0.08))


def _relief(features: Features, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far the features stand forward of the skull, at distance x from the midline."""
    tip, mouth = -features.nose_drop, -features.nose_drop - features.lip_height
    bridge = np.interp(y, (tip - 0.09, tip - 0.02, tip + 0.04, 0.03, 0.2), (0, 0.9, 1, 0.2, 0))
    return (
        features.nose_projection * bridge * np.exp(-((x / (features.nose_width * (0.55 + 0.4 * bridge))) ** 2))
        + 0.08 * _bump(x - features.nose_width, y - tip, 0.055, 0.06)
        - 0.1 * _bump(x - features.eye_spacing + 0.03, y - 0.01, 0.18, 0.12)
        + 0.05 * _bump(x - features.eye_spacing, y, 0.11, 0.07)
        + 0.03 * _bump(x - 0.25, y - features.brow_height, 0.3, 0.07)
        + features.cheek * _bump(x - 0.4, y + 0.28, 0.18, 0.17)
        + 0.05 * _bump(x, y - mouth, 0.28, 0.17)
        + 0.04 * _bump(x, np.abs(y - mouth) - 0.7 * features.lip_thickness, 0.8 * features.mouth_width, 0.035)
        + features.chin * _bump(x, y + 0.92, 0.2, 0.11)
    )


def _colouring(rng: np.random.Generator, features: Features, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The albedo of the skin, beard, eyes, brows, nostrils and lips."""
    from_eye = x - features.eye_spacing
    lid = features.eye_opening * (1 - (from_eye / features.eye_width) ** 2)
    eye = _step((lid - np.abs(y)) / 0.008)
    from_pupil = np.hypot(from_eye, y - 0.008)
    brow = y - features.brow_height + rng.uniform(0.5, 1.8) * (from_eye - 0.03) ** 2 - rng.uniform(0, 0.15) * from_eye
    from_mouth = y + features.nose_drop + features.lip_height - rng.uniform(-0.1, 0.6) * x**2
    lips = features.lip_thickness * (1 - (x / features.mouth_width) ** 2)
    beard = _step((-features.nose_drop - 0.1 + 0.6 * np.maximum(x - 0.25, 0) - y) / 0.05) * (rng.random() < 0.25)
    layers = [
        (0.25, beard * rng.uniform(0.5, 1)),
        (0.42, 0.7 * _bump(from_eye + 0.03, y - 0.02, 0.19, 0.11)),
        (DARK, _step((lid + 0.014 - np.abs(y - 0.01)) / 0.008)),
        (0.95, eye),
        (rng.uniform(0.12, 0.3), eye * _step((0.058 - from_pupil) / 0.008)),
        (0.03, eye * _step((0.028 - from_pupil) / 0.008)),
        (
            rng.uniform(0.1, 0.28),
            _step((features.brow_thickness * (1 - (from_eye / 0.19) ** 4) - np.abs(brow)) / 0.012),
        ),
        (0.15, _bump(x - 0.65 * features.nose_width, y + features.nose_drop + 0.05, 0.042, 0.022)),
        (rng.uniform(0.32, 0.45), _step((lips - np.abs(from_mouth)) / 0.012)),
        (0.1, np.exp(-((from_mouth / 0.014) ** 2)) * _step((features.mouth_width - x) / 0.03)),
    ]
    albedo = np.full(x.shape, PAINT)
    for grey, opacity in layers:
        albedo += opacity * (grey - albedo)
    return albedo


def _bump(x: np.ndarray, y: np.ndarray, width: float, height: float) -> np.ndarray:
    return np.exp(-np.minimum((x / width) ** 2 + (y / height) ** 2, 30))


def _step(distance: np.ndarray) -> np.ndarray:
    return np.clip(0.5 + distance / 2, 0, 1)
