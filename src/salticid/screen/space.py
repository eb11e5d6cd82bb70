"""Spaces of models: named parameters, each with its choices."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from salticid.errors import SpecError
from salticid.spec import Spec, as_spec

Value = bool | int | float | None


@dataclass(frozen=True)
class Space:
    """Choices for parameters named by their place in a spec, such as `input.normalize.size` or `layer2.pool.size`."""

    image_size: tuple[int, int]
    choices: Mapping[str, tuple[Value, ...]]

    @property
    def size(self) -> int:
        """The number of points, including those that have no output."""
        return prod(map(len, self.choices.values()))

    def build(self, parameters: Mapping[str, Value]) -> Spec:
        """The model at one point. `parameters_of` is the inverse."""
        parts: dict[str, Any] = {"input": {"size": self.image_size}}
        for name, value in parameters.items():
            part, step, field = name.split(".")
            parts.setdefault(part, {}).setdefault(step, {})[field] = value
        return as_spec({"input": parts.pop("input"), "layers": [parts[f"layer{n + 1}"] for n in range(len(parts))]})

    def draw(self, rng: np.random.Generator) -> Spec:
        """A model drawn uniformly from those that have an output."""
        while True:
            try:
                return self.build({name: values[rng.integers(len(values))] for name, values in self.choices.items()})
            except SpecError:
                continue


def parameters_of(spec: Mapping[str, Any]) -> dict[str, Value]:
    """The parameters of a spec's JSON form, by name. A layer that does not learn has no `learn` parameters."""
    parts = {"input": spec["input"]} | {f"layer{n}": layer for n, layer in enumerate(spec["layers"], start=1)}
    return {
        f"{part}.{step}.{field}": value
        for part, steps in parts.items()
        for step, fields in steps.items()
        if isinstance(fields, Mapping)
        for field, value in fields.items()
    }


def _paper_space() -> Space:
    """The 52 parameters of Pinto, Doukhan, DiCarlo and Cox 2009, Text S1."""
    sizes, decades = (3, 5, 7, 9), (0.1, 1, 10)
    normalize: dict[str, tuple[Value, ...]] = {
        "normalize.size": sizes,
        "normalize.center": (False, True),
        "normalize.gain": decades,
        "normalize.threshold": decades,
    }
    choices = {f"input.{name}": values for name, values in normalize.items()}
    for number, counts in enumerate([(16, 32, 64), (16, 32, 64, 128), (16, 32, 64, 128, 256)], start=1):
        layer: dict[str, tuple[Value, ...]] = {
            "filter.count": counts,
            "filter.size": sizes,
            "activate.min": (None, 0),
            "activate.max": (1, None),
            "pool.size": sizes,
            "pool.exponent": (1, 2, 10),
            **normalize,
            "learn.rate": (1e-4, 1e-3, 1e-2),
            "learn.unit_patches": (False, True),
            "learn.competition_size": (1, *sizes),
            "learn.competition_stride": (1, *sizes),
            "learn.rebalance_below": (0.01, 0.1, 0.5),
            "learn.temporal_advantage": (1, 2, 4),
        }
        choices |= {f"layer{number}.{name}": values for name, values in layer.items()}
    return Space((200, 200), choices)


SPACES = {"paper": _paper_space()}
