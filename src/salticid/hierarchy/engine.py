"""The forward pass on the CPU: a chain of stages for each thread, over filters that all threads share."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from salticid.hierarchy.correlation import Correlation
from salticid.hierarchy.frames import Images, read_pixels
from salticid.hierarchy.plan import plan
from salticid.kernels.buffers import Floats, aligned
from salticid.kernels.normalize import Normalization, normalize_image
from salticid.kernels.pool import Pooling
from salticid.spec import Input, Layer, Shape, Spec
from salticid.threads import in_flight, in_order


class Stage(NamedTuple):
    """A model up to some layer. `run(images, out)` fills `out` with maps, best in multiples of `batch`."""

    run: Callable[[Images, Floats], None]
    batch: int
    shape: Shape


class Engine:
    """The first `len(filters)` layers of a model, ready to run."""

    def __init__(self, spec: Spec, filters: Sequence[Floats]) -> None:
        self._input = spec.input
        self._layers = [
            (layer, bank, Correlation(bank, plan(layer.filtered_shape(source), layer.filter.size, source.channels)))
            for layer, source, bank in zip(spec.layers, spec.shapes, filters, strict=False)
        ]

    def stream(self, clips: Iterable[Images], threads: int) -> Iterator[Floats]:
        """The maps of the clips' images, in order and in batches. An array is reused once the next is taken."""
        stage = self._chain()
        batches = (clip[first : first + stage.batch] for clip in clips for first in range(0, len(clip), stage.batch))
        # Each batch in flight has its own output, and the one that the caller holds must stay untouched.
        outputs = cycle(aligned(stage.batch, *stage.shape) for _ in range(in_flight(threads)))
        idle: deque[Stage] = deque([stage])

        def compute(images: Images, out: Floats) -> Floats:
            try:
                mine = idle.pop()
            except IndexError:
                mine = self._chain()
            mine.run(images, out[: len(images)])
            idle.append(mine)
            return out[: len(images)]

        return in_order(compute, zip(batches, outputs, strict=False), threads)

    def _chain(self) -> Stage:
        stage = _input_stage(self._input)
        for layer, bank, correlation in self._layers:
            stage = _layer_stage(stage, layer, bank, correlation)
        return stage


def _input_stage(step: Input) -> Stage:
    pixels, state = np.empty(step.size, np.float32), Normalization.allocate(step.normalize, step.size[1], 1)

    def run(images: Images, out: Floats) -> None:
        for image, target in zip(images, out[..., 0], strict=True):
            read_pixels(image, pixels)
            normalize_image(pixels, state, target)

    return Stage(run, 1, step.output_shape)


def _layer_stage(below: Stage, layer: Layer, bank: Floats, correlation: Correlation) -> Stage:
    correlate, batch = correlation.into(Pooling.allocate(layer, below.shape, bank))
    maps = aligned(batch, *below.shape)

    def run(images: Images, out: Floats) -> None:
        for first in range(0, len(images), batch):
            some = images[first : first + batch]
            below.run(some, maps[: len(some)])
            correlate(maps[: len(some)], out[first : first + batch])

    return Stage(run, max(batch, below.batch), layer.output_shape(below.shape))
