"""Planning video: which objects each shot shows, and how they and the camera move."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from salticid.stimuli.classes import Exemplar, ObjectClass
from salticid.stimuli.latents import Latents, displaced, random_view

FRAME_RATE = 25
CLIP_FRAMES = 150
SCENE_WIDTH = 1.75
"""The width of a shot's background in frame widths, which leaves room for every pan and zoom."""


class Camera(NamedTuple):
    """The point of the scene at the frame's centre, in frame widths right of and above its centre, and the zoom."""

    pan_x: float
    pan_y: float
    zoom: float


class Actor(NamedTuple):
    """An object and its view in each frame."""

    label: str
    exemplar: Exemplar
    views: list[Latents]


class Shot(NamedTuple):
    """The frames between two cuts. Later actors are in front."""

    cameras: list[Camera]
    actors: list[Actor]


def _tumbling(rng: np.random.Generator, classes: list[ObjectClass], reach: np.ndarray, clip: int) -> Iterator[Shot]:
    """One object wanders through the whole range of its views, while the background drifts."""
    label, exemplars = classes[clip % len(classes)]
    views = [displaced(offsets) for offsets in reach * _wander(rng, CLIP_FRAMES, len(reach), seconds=6)]
    actor = Actor(label, exemplars[clip // len(classes) % len(exemplars)], views)
    yield Shot(_cameras(rng, CLIP_FRAMES, zoom=0), [actor])


def _drama(rng: np.random.Generator, classes: list[ObjectClass], reach: np.ndarray, clip: int) -> Iterator[Shot]:
    """Shots of one to three seconds, in which up to three upright actors share a light and a moving camera."""
    restraint = Latents(0.4, 0.25, 0.15, yaw=0.8, pitch=0.35, roll=0.13, light_azimuth=0, light_elevation=0)
    while True:
        frames = int(rng.integers(FRAME_RATE, 3 * FRAME_RATE + 1))
        cameras = _cameras(rng, frames, zoom=0.15)
        light = random_view(rng, reach)
        cast = int(rng.choice([1, 2, 3], p=[0.5, 0.35, 0.15]))
        actors = []
        for place in rng.permutation(cast):
            label, exemplars = classes[rng.integers(len(classes))]
            mark = Latents(
                x=0.9 * ((place + 0.5) / cast - 0.5),
                y=rng.uniform(-0.15, 0.03),
                scale=rng.uniform(0.85, 1.4) / cast**0.5,
                pitch=5,
                light_azimuth=light.light_azimuth,
                light_elevation=light.light_elevation,
            )
            path = reach * restraint * _wander(rng, frames, len(reach), seconds=5)
            views = [_filmed(displaced(offsets, mark), camera) for offsets, camera in zip(path, cameras, strict=True)]
            actors.append(Actor(label, exemplars[rng.integers(len(exemplars))], views))
        yield Shot(cameras, actors)


STYLES: dict[str, Callable[[np.random.Generator, list[ObjectClass], np.ndarray, int], Iterator[Shot]]] = {
    "tumbling": _tumbling,
    "drama": _drama,
}
"""Each yields at least enough shots to fill a clip."""


def _cameras(rng: np.random.Generator, frames: int, zoom: float) -> list[Camera]:
    path = (0, 0, 1) + np.array([0.25, 0.1, zoom]) * _wander(rng, frames, 3, seconds=10)
    return [Camera(*camera) for camera in path.round(4).tolist()]


def _filmed(view: Latents, camera: Camera) -> Latents:
    """A view in the scene's coordinates, as the camera frames it."""
    x, y, scale = (round(camera.zoom * each, 4) for each in (view.x - camera.pan_x, view.y - camera.pan_y, view.scale))
    return view._replace(x=x, y=y, scale=scale)


def _wander(rng: np.random.Generator, frames: int, count: int, seconds: float) -> np.ndarray:
    """(frames, count) smooth paths within [-1, 1]: a swing that lasts about `seconds`, plus a quicker, smaller one."""
    periods = FRAME_RATE * seconds * rng.uniform(0.7, 1.4, (count, 2)) * (1, 0.45)
    cycles = np.arange(frames)[:, None, None] / periods + rng.random((count, 2))
    return np.sin(2 * np.pi * cycles) @ (0.75, 0.25)
