"""Boats and ships, two units long, facing +x, with the deck amidships at y = 0."""

import numpy as np

from salticid.stimuli.mesh import Mesh, join
from salticid.stimuli.objects.solids import DARK, GLASS, PAINT, WHITE, box, lathe, points, rod, skin, varied


def boat(rng: np.random.Generator, number: int) -> Mesh:
    """A boat of the kind that is next in turn, with its own proportions and superstructure."""
    kinds = (_sloop, _trawler, _liner, _motor_yacht, _tall_ship, _freighter)
    return join(kinds[number % len(kinds)](rng))


def _sloop(rng: np.random.Generator) -> list[Mesh]:
    mast, height, boom = varied(rng, (0.15, 1.65, 0.95), 0.15)
    swing = rng.uniform(-0.25, 0.25)
    head, tack, clew = (mast, height, 0), (mast, 0.2, 0), (mast - boom, 0.22, swing)
    stay, bow = (mast + 0.03, 0.9 * height, 0), (0.98, 0.14, 0)
    return [
        _hull(rng, 0.29, 0.22, 0.1),
        _deckhouse(-0.4, 0.3, 0, 0.11, 0.16),
        rod((mast, 0, 0), (mast, height + 0.08, 0), 0.016, 0.2),
        rod(tack, clew, 0.014, 0.2),
        _sail([head, head, tack, clew], (0, 0, 0.14)),
        _sail([stay, stay, bow, (mast + 0.08, 0.18, swing)], (0, 0, 0.12)),
    ]


def _tall_ship(rng: np.random.Generator) -> list[Mesh]:
    parts = [_hull(rng, 0.27, 0.28, 0.14), _deckhouse(-0.92, -0.55, 0, 0.17, 0.17, 0.4)]
    parts.append(rod((0.85, 0.08, 0), (1.3, 0.27, 0), 0.014, 0.2))
    brace = rng.uniform(40, 60)
    for x in ((-0.52, 0, 0.5), (-0.35, 0.35))[rng.integers(2)]:
        height = rng.uniform(1.15, 1.35) - 0.4 * abs(x)
        parts.append(rod((x, 0, 0), (x, height + 0.14, 0), 0.016, 0.2))
        for low, high, half in ((0.2, 0.5, 0.33), (0.54, 0.78, 0.27), (0.82, 1, 0.2)):
            top = [(0.03, high * height, side * 0.85 * half) for side in (-1, 1)]
            foot = [(0.03, low * height, side * half) for side in (-1, 1)]
            yard = join([_sail([*top, *foot], (0.09, 0, 0)), rod(top[0], top[1], 0.011, 0.2)])
            parts.append(yard.turned(yaw=-brace).moved((x, 0, 0)))
    parts.append(_sail([(0.58, 0.9, 0), (0.58, 0.9, 0), (1.27, 0.28, 0), (0.82, 0.24, 0)], (0, 0, 0.06)))
    return parts


def _trawler(rng: np.random.Generator) -> list[Mesh]:
    front, height, mast = varied(rng, (0.32, 0.22, 0.9), 0.2)
    return [
        _hull(rng, 0.34, 0.3, 0.2),
        _deckhouse(-0.42, front + 0.08, 0, height, 0.21),
        _deckhouse(-0.05, front, height, height, 0.17),
        _funnel(-0.24, height, 0.32, 0.075),
        rod((0.58, 0, 0), (0.58, mast, 0), 0.015, 0.25),
        rod((0.58, 0.75 * mast, -0.15), (0.58, 0.75 * mast, 0.15), 0.01, 0.25),
        rod((0.58, 0.95 * mast, 0), (0.98, 0.2, 0), 0.005, DARK),
        rod((-0.5, 0, 0), (-0.92, 0.6 * mast, 0), 0.014, 0.25),
    ]


def _liner(rng: np.random.Generator) -> list[Mesh]:
    decks, funnels = rng.integers(2, 4), rng.integers(2, 5)
    parts = [_hull(rng, 0.2, 0.22, 0.06)]
    parts += [_deckhouse(-0.78 + 0.09 * n, 0.58 - 0.06 * n, 0.08 * n, 0.08, 0.15 - 0.015 * n) for n in range(decks)]
    parts += [_funnel(x, 0.08 * decks, 0.24, 0.055) for x in np.linspace(-0.4, 0.26, 2 * funnels + 1)[1::2] * 1.3]
    return [*parts, *(rod((x, 0, 0), (x - 0.04, 0.55, 0), 0.008, 0.25) for x in (-0.85, 0.72))]


def _motor_yacht(rng: np.random.Generator) -> list[Mesh]:
    front, height, rake = varied(rng, (0.5, 0.17, 1.3), 0.2)
    return [
        _hull(rng, 0.3, 0.25, 0.12),
        _deckhouse(-0.62, front, 0, height, 0.21, rake=rake),
        _deckhouse(-0.45, front - 0.34, height, 0.9 * height, 0.17, rake=rake),
        rod((-0.25, 1.9 * height, 0), (-0.34, 1.9 * height + 0.24, 0), 0.012, 0.3),
        box((-0.29, 1.9 * height + 0.11, 0), (0.025, 0.01, 0.11), WHITE),
        rod((0.3, 0.13, 0.25), (0.99, 0.21, 0), 0.006, WHITE).paired(),
    ]


def _freighter(rng: np.random.Generator) -> list[Mesh]:
    parts = [_hull(rng, 0.22, 0.22, 0.08), _funnel(-0.85, 0, 0.46, 0.05), rod((0.8, 0, 0), (0.8, 0.38, 0), 0.01, 0.3)]
    parts += [_deckhouse(-0.78, -0.54, 0.1 * deck, 0.1, 0.16) for deck in range(4)]
    for x in np.linspace(-0.38, 0.46, 5):
        for tier in range(rng.integers(1, 4)):
            parts += [
                box((x, 0.04 + 0.08 * tier, z), (0.096, 0.038, 0.07), rng.uniform(0.2, 0.9)) for z in (-0.073, 0.073)
            ]
    return parts


def _hull(rng: np.random.Generator, half_beam: float, depth: float, sheer: float) -> Mesh:
    half_beam, depth, sheer, rake, stern = varied(rng, (half_beam, depth, sheer, 0.26, 0.68), 0.18)
    along = np.concatenate([[-1, -1], np.linspace(-1, 1, 21)])[:, None]
    width = half_beam * np.where(along > 0, 1 - np.abs(along) ** 2.6, 1 - (1 - stern) * along**2)
    width[0] = 0
    # Half a section from the middle of the deck to the keel, as (across, down). Repeated points are creases.
    half = np.array(
        [(0, 0.05), (0.9, 0.05), (1, 0), (1, 0), (0.98, 0.16), (0.9, 0.5), (0.76, 0.75), (0.45, 0.95), (0, 1)]
    )
    across, down = np.concatenate([half, half[:0:-1] * (-1, 1)]).T
    x = along - down * np.where(along > 0, rake, 0.4 * rake) * along**3
    y = sheer * np.where(along > 0, 1, 0.35) * along**2 * (1 - down) - depth * down
    side, stripe = rng.permutation([rng.uniform(0.15, 0.35), rng.uniform(0.7, WHITE)])
    bands = [0.5, stripe, stripe, stripe, side, side, 0.3, 0.3]
    return skin(points(x, y, width * across), [*bands, 0.3, *bands[::-1]])


def _deckhouse(
    back: float, front: float, floor: float, height: float, half_width: float, albedo: float = WHITE, rake: float = 0
) -> Mesh:
    """A cabin with windows all round, whose front leans back by `rake` times its height."""
    middle, half_length = (front + back) / 2, (front - back) / 2
    count = max(2, round(2 * half_length / (0.9 * height)))
    parts = [box((0, height / 2, 0), (half_length, height / 2, half_width), albedo)]
    parts.append(box((0, 0.62 * height, 0), (half_length + 0.003, 0.17 * height, 0.8 * half_width), GLASS))
    pane = (0.62 * half_length / count, 0.17 * height, half_width + 0.003)
    parts += [
        box((x, 0.62 * height, 0), pane, GLASS) for x in np.linspace(-0.95, 0.95, 2 * count + 1)[1::2] * half_length
    ]
    house = join(parts)
    x, y, _ = house.vertices.T
    return house.moved(points(middle - rake * y * (x / half_length + 1) / 2, floor, 0))


def _funnel(x: float, floor: float, height: float, radius: float) -> Mesh:
    profile = [(-0.02, radius), (0.75 * height, radius), (height, radius), (height, radius), (height, 0)]
    return lathe(profile, np.array([PAINT, DARK, DARK, DARK])[:, None], sides=12).turned(roll=96).moved((x, floor, 0))


def _sail(corners: list[tuple[float, float, float]], belly: tuple[float, float, float]) -> Mesh:
    """Cloth between two upper and two lower corners, blown out by `belly` at its middle."""
    down, across = np.linspace(0, 1, 9)[:, None, None], np.linspace(0, 1, 7)[:, None]
    a, b, c, d = np.array(corners)
    cloth = (1 - down) * (a + across * (b - a)) + down * (c + across * (d - c))
    cloth = cloth + np.sin(np.pi * across) * np.sin(2.4 * down) * belly
    # Each ring runs out along one side of the cloth and back along the other.
    return skin(np.concatenate([cloth, cloth[:, ::-1]], axis=1), np.where(np.arange(8) % 2, WHITE, 0.88)[:, None])
