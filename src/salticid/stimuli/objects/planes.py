"""Aeroplanes, about two units long, facing +x."""

import numpy as np

from salticid.stimuli.mesh import Mesh, join
from salticid.stimuli.objects.solids import (
    DARK,
    GLASS,
    PAINT,
    blade,
    box,
    ellipsoid,
    lathe,
    loft,
    rod,
    rounded,
    varied,
)


def plane(rng: np.random.Generator, number: int) -> Mesh:
    """A plane of the kind that is next in turn, with its own proportions and markings."""
    kinds = (_airliner, _light_plane, _fighter, _business_jet, _biplane, _transport)
    return join(kinds[number % len(kinds)](rng, rng.uniform(0.12, 0.4))).scaled((1, *rng.uniform((1, 0.9), (1.3, 1.1))))


def _airliner(rng: np.random.Generator, trim: float) -> list[Mesh]:
    radius, span, sweep = varied(rng, (0.14, 0.95, 0.5), 0.15)
    parts = [
        _cabin(radius, trim),
        _wings((0.32, -0.05), span, 0.58, 0.15, sweep, rise=0.11),
        _wings((-0.72, 0.05), 0.38, 0.24, 0.09, 0.22, rise=0.04),
        _fin(rng, 0.46, 0.3, trim),
    ]
    for out in (0.34, 0.6)[: rng.integers(1, 3)]:
        parts.append(_jet(0.065, trim).moved((0.36 - sweep * out, -0.14 + 0.11 * out, out * span)).paired())
    return parts


def _business_jet(rng: np.random.Generator, trim: float) -> list[Mesh]:
    radius, span, sweep, fin = varied(rng, (0.15, 0.9, 0.38, 0.44), 0.15)
    return [
        _cabin(radius, trim),
        _wings((0.22, -0.08), span, 0.46, 0.14, sweep, rise=0.07),
        _wings((-0.86, fin - 0.02), 0.36, 0.2, 0.1, 0.14),
        _fin(rng, fin, 0.3, trim),
        _jet(0.07, trim).moved((-0.45, 0.08, radius + 0.06)).paired(),
    ]


def _transport(rng: np.random.Generator, trim: float) -> list[Mesh]:
    radius, span = varied(rng, (0.165, 1.05), 0.12)
    parts = [
        _cabin(radius, trim),
        _wings((0.3, 0.85 * radius), span, 0.42, 0.22, 0.07, rise=0.02),
        _wings((-0.72, 0.08), 0.42, 0.24, 0.13, 0.07),
        _fin(rng, 0.52, 0.17, trim),
    ]
    for out in (0.36, 0.7)[: rng.integers(1, 3)]:
        engine = join([ellipsoid((-0.2, 0, 0), (0.23, 0.06, 0.06), trim), _propeller(rng, 0.17)])
        parts.append(engine.moved((0.46, 0.65 * radius, out * span)).paired())
    return parts


def _fighter(rng: np.random.Generator, trim: float) -> list[Mesh]:
    radius, span, chord = varied(rng, (0.125, 0.7, 0.85), 0.18)
    profile = [(-0.95, 0), (-0.95, 0.7), (-0.6, 1.1), (0.2, 1.1), (0.7, 0.7), (1.05, 0)]
    fin = _fin(rng, 0.44, 0.32, trim)
    return [
        lathe(rounded(profile) * (1, radius)),
        ellipsoid((0.48, 0.8 * radius, 0), (0.22, 0.08, 0.06), GLASS),
        _wings((0.28, 0), span, chord, 0.14, chord * rng.uniform(0.6, 0.85)),
        _wings((-0.64, 0), 0.4, 0.3, 0.1, 0.27),
        fin if rng.random() < 0.5 else fin.turned(pitch=16).moved((0, 0, 0.06)).paired(),
        _jet(0.06, PAINT).moved((0.14, -0.03, radius + 0.02)).paired(),
        ellipsoid((-0.25, -0.05, 0.65 * span), (0.26, 0.025, 0.025), trim).paired(),
    ]


def _light_plane(rng: np.random.Generator, trim: float) -> list[Mesh]:
    span, chord, tip = varied(rng, (1.08, 0.44, 0.3), 0.14)
    parts = _light_airframe(rng, trim)
    if rng.random() < 0.5:
        parts.append(_wings((0.5, 0.25), span, chord, tip, 0.03, rise=0.03))
        parts.append(rod((0.35, -0.1, 0.1), (0.35, 0.26, 0.55), 0.012, trim).paired())
    else:
        parts.append(_wings((0.52, -0.1), span, 1.15 * chord, tip, 0.08, rise=0.12))
    return parts


def _biplane(rng: np.random.Generator, trim: float) -> list[Mesh]:
    span, chord, gap = varied(rng, (1.0, 0.36, 0.34), 0.12)
    return [
        *_light_airframe(rng, trim),
        _wings((0.62, gap), span, chord, 0.9 * chord, 0.02),
        _wings((0.54, -0.12), 0.92 * span, chord, 0.9 * chord, 0.02),
        *(rod((x - 0.08, -0.12, 0.7 * span), (x, gap, 0.7 * span), 0.012, trim).paired() for x in (0.36, 0.56)),
    ]


def _light_airframe(rng: np.random.Generator, trim: float) -> list[Mesh]:
    sections = [(-1, 0.05, 0.05, 0), (-1, 0.01, 0.09, 0.025), (-0.2, -0.12, 0.14, 0.1), (0.4, -0.18, 0.16, 0.16)]
    sections += [(0.88, -0.12, 0.12, 0.12), (0.92, 0, 0, 0)]
    stripe = np.where(np.isin(np.arange(16), (4, 11)), trim, PAINT)
    return [
        loft(rounded(sections), stripe, squareness=2.6).scaled((1, *varied(rng, (1, 1)))),
        ellipsoid((0.32, 0.13, 0), varied(rng, (0.3, 0.12, 0.115)), GLASS),
        _propeller(rng, 0.32).moved((0.94, 0, 0)),
        _wings((-0.72, 0.06), 0.42, 0.26, 0.16, 0.06),
        _fin(rng, 0.42, 0.18, trim),
        rod((0.48, -0.12, 0.08), (0.54, -0.32, 0.22), 0.015, trim).paired(),
        ellipsoid((0.54, -0.34, 0.23), (0.075, 0.075, 0.03), DARK).paired(),
    ]


def _cabin(radius: float, trim: float) -> Mesh:
    """A pressurized fuselage with a row of windows."""
    sections = [(-1, 0.55, 0.55, 0), (-1, 0.4, 0.7, 0.15), (-0.5, -1, 1, 1), (-0.2, -1, 1, 1), (0.55, -1, 1, 1)]
    sections += [(0.8, -1, 1, 1), (0.98, -0.6, 0.1, 0.35), (1, -0.25, -0.25, 0)]
    belly = np.where(np.abs(np.arange(16) - 7.5) < 3, trim, PAINT)
    windows = [box((x, 0.3, 0.9), (0.014, 0.14, 0.08), DARK) for x in np.linspace(-0.36, 0.6, 13)]
    cockpit = ellipsoid((0.82, 0.36, 0), (0.085, 0.36, 0.66), DARK)
    return join([loft(rounded(sections), belly), join(windows).paired(), cockpit]).scaled((1, radius, radius))


def _wing(
    root: tuple[float, float], span: float, chord: float, tip: float, sweep: float, rise: float, albedo: float
) -> Mesh:
    x, y = root
    end = np.array([x - sweep, y + rise, span, tip])
    rounding = np.array([(0, 0, 0, 0), (-0.2 * tip, 0, 0.025, -0.3 * tip), (-0.55 * tip, 0, 0.035, -tip)])
    start = np.array([x, y, 0, chord])
    sections = [start, 0.15 * start + 0.85 * end, *(end + rounding)]
    panels = np.full((4, 12), albedo)
    panels[:, [0, 11]] *= 0.35  # The leading edge.
    panels[:, 4:8] *= 0.65  # The flaps.
    panels[1:] *= 0.5  # The tip.
    return blade(sections, panels, thickness=min(0.14, 0.06 / chord))


def _wings(root: tuple[float, float], span: float, chord: float, tip: float, sweep: float, rise: float = 0) -> Mesh:
    return _wing(root, span, chord, tip, sweep, rise, PAINT).paired()


def _fin(rng: np.random.Generator, height: float, sweep: float, trim: float) -> Mesh:
    chord, tip = varied(rng, (0.38, 0.16))
    return _wing((-0.58, 0), height - 0.04, chord, tip, sweep, 0, trim).turned(pitch=-90).moved((0, 0.04, 0))


def _jet(radius: float, trim: float) -> Mesh:
    profile = [(-2.6, 0), (-2, 0.55), (-0.6, 1), (1.3, 1.05), (1.9, 0.9), (1.85, 0.75), (1.4, 0)]
    return lathe(profile, np.array([DARK, trim, trim, PAINT, PAINT, DARK])[:, None], sides=12).scaled(radius)


def _propeller(rng: np.random.Generator, radius: float) -> Mesh:
    count, phase = rng.integers(2, 5), rng.uniform(0, 180)
    one = ellipsoid((0, 0.5, 0), (0.04, 0.5, 0.1), 0.2, sides=8)
    blades = [one.turned(pitch=phase + 360 * index / count) for index in range(count)]
    return join([*blades, ellipsoid((0, 0, 0), (0.26, 0.16, 0.16), sides=8)]).scaled(radius)
